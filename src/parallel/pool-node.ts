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

/**
 * A worker's events are passed on in order, in the event loop's check phase. Work that resumed in the poll phase
 * would reach the end of its next pause before any timer had run, and so stall for twice as long.
 */
export function threadOf(worker: Worker): Thread {
  const { post, listen } = portOf(worker);
  return {
    post,
    listen: (onMessage) => listen((message) => setImmediate(onMessage, message)),
    onEnd: (listener) =>
      worker
        .on("error", (error) => setImmediate(listener, error))
        .on("exit", (status) =>
          setImmediate(listener, new Error(`A worker thread exited with status ${status}.`)),
        ),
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
