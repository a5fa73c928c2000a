import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { type MessagePort, parentPort, type ResourceLimits, type Worker } from "node:worker_threads";
import type { Platform, Port, Thread } from "./pool-port.js";

const GIB = 2 ** 30;

function readAddressSpaceLimit(): number {
  try {
    const limits = readFileSync("/proc/self/limits", "utf8");
    return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity);
  } catch {
    // Only Linux has the file, and Node's permission model may hide it.
    return Infinity;
  }
}

/** The bytes that `ulimit -v` allows this process, or Infinity. */
export const addressSpaceLimit: number = readAddressSpaceLimit();

/** By default a worker reserves half a gigabyte for compiled code, and V8 ends the process if it cannot. */
export const resourceLimits: ResourceLimits = addressSpaceLimit < Infinity ? { codeRangeSizeMb: 64 } : {};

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
  // Node itself takes a gigabyte of address space, and each thread is left another.
  mostThreads: Math.max(1, Math.floor(addressSpaceLimit / GIB) - 1),
  parent: () => portOf(parentPort as MessagePort),
};
