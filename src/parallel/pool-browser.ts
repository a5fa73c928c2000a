import type { Platform, Port, Thread } from "./pool-port.js";

function portOf(port: Worker): Port {
  return {
    post: (message, transfer = []) => port.postMessage(message, transfer),
    listen: (onMessage) => port.addEventListener("message", (event) => onMessage(event.data)),
  };
}

export function threadOf(worker: Worker): Thread {
  return {
    ...portOf(worker),
    onEnd: (listener) =>
      worker.addEventListener("error", (event) => listener(new Error(event.message ?? "A worker failed."))),
    hold: () => {},
    stop: () => worker.terminate(),
  };
}

export const platform: Platform = {
  cores: () => globalThis.navigator?.hardwareConcurrency ?? 1,
  mostThreads: Infinity,
  parent: () => portOf(globalThis as unknown as Worker),
};
