import type { Platform, Port, Thread } from "./pool-port.js";

function portOf(port: Worker): Port {
  return {
    post: (message, transfer = []) => port.postMessage(message, transfer),
    listen: (onMessage) => port.addEventListener("message", (event) => onMessage(event.data)),
  };
}

function startThread(): Thread {
  // Bundlers find the entry file by this exact form.
  const worker = new Worker(new URL("../training/worker.js", import.meta.url), { type: "module" });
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
  startThread,
  parent: () => portOf(globalThis as unknown as Worker),
};
