import { availableParallelism } from "node:os";
import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import type { Platform, Port, Thread } from "./pool-port.js";

function portOf(port: MessagePort | Worker): Port {
  return {
    post: (message, transfer) => port.postMessage(message, transfer),
    listen: (onMessage) => port.on("message", onMessage),
  };
}

export function threadOf(worker: Worker): Thread {
  return {
    ...portOf(worker),
    onEnd: (listener) =>
      worker
        .on("error", listener)
        .on("exit", (status) => listener(new Error(`A worker thread exited with status ${status}.`))),
    hold: (held) => (held ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
}

export const platform: Platform = {
  cores: availableParallelism,
  // The caller's flags are left out: loaders slow the start, and --input-type forbids an entry file.
  startThread: () =>
    threadOf(new Worker(new URL("../training/worker.js", import.meta.url), { execArgv: [] })),
  parent: () => portOf(parentPort as MessagePort),
};
