// The program's worker threads, which all pools share.
import { platform } from "#pool";
import { afterIdling } from "./idle.js";
import { WorkerLink } from "./pool-link.js";
import type { Thread } from "./pool-port.js";

/** Each thread costs memory and time to start, so more than this many must be asked for. */
const MOST_DEFAULT_THREADS = 8;
/** Workers are renewed once this many bytes have been shared with them, beside the largest part, which may be in use. */
const MOST_SHARED_BYTES = 2 ** 26;

let workers: WorkerLink[] = [];
let startWorker: (() => Thread) | undefined;
let keepWorkers: (() => void) | undefined;
/** The bytes that have been shared with the workers, and the largest part of them. */
let shared = { all: 0, most: 0 };
/** For each open pool, oldest first, what it does when a worker comes free. */
const watchers = new Set<() => void>();
/** For each `countThreads` under way, the workers that have answered, or been given long work. */
const counts = new Set<Set<WorkerLink>>();

/**
 * Gives pools their way to start a thread whose entry file calls `serve`. Without one, as inside a worker,
 * every pool is the calling thread alone, so workers start no workers.
 */
export function startWorkersWith(start: () => Thread): void {
  startWorker = start;
}

export function defaultThreads(): number {
  return startWorker ? Math.min(platform.cores(), MOST_DEFAULT_THREADS) : 1;
}

/** Whether threads can work on one copy of data. A page needs cross-origin isolation, and a process room to reserve. */
export function canShareMemory(): boolean {
  return (
    startWorker !== undefined && typeof SharedArrayBuffer !== "undefined" && platform.mostThreads === Infinity
  );
}

/**
 * Up to `wanted` workers that are free, the least loaded first. Some may still be starting. Every pool draws on the
 * first workers, so that all pools together use no more than the most `threads` of any.
 */
export function freeWorkers(
  threads: number,
  wanted: number,
  isFree: (worker: WorkerLink) => boolean,
): WorkerLink[] {
  const most = Math.min(threads, platform.mostThreads) - 1;
  // One that failed to start keeps its place, since another would fail too.
  workers = workers.filter(({ state }) => state !== "ended");
  const free = workers
    .slice(0, most)
    .filter(isFree)
    .sort((a, b) => a.load - b.load);
  try {
    while (startWorker && free.length < wanted && workers.length < most) {
      workers.push(new WorkerLink(startWorker(), offerWorkers));
      free.push(workers[workers.length - 1]);
    }
  } catch {
    // A page's security policy or Node's permission model forbids workers. The results are the same without.
    startWorker = undefined;
  }
  return free.slice(0, wanted);
}

export function offerWorkers(): void {
  for (const onFree of watchers) onFree();
}

/** Calls `onFree` whenever a worker may have come free, until the function that it returns is called. */
export function watchWorkers(onFree: () => void): () => void {
  keepWorkers?.();
  watchers.add(onFree);
  return () => {
    watchers.delete(onFree);
    if (watchers.size > 0) offerWorkers();
    else keepWorkers = afterIdling(renewWorkers);
  };
}

/** Counts memory that is about to be shared. */
export function willShare(bytes: number): void {
  if (shared.all + bytes - Math.max(shared.most, bytes) >= MOST_SHARED_BYTES) renewWorkers();
  shared = { all: shared.all + bytes, most: Math.max(shared.most, bytes) };
}

/**
 * Ends each worker once it has finished its work. Shared memory does not bring on a garbage collection, so that is
 * the one sure way to make workers let go of it.
 */
export function renewWorkers(): void {
  for (const worker of workers) worker.retire();
  workers = workers.filter(({ load }) => load > 0);
  shared = { all: 0, most: 0 };
}

/** The result of `work`, and how many threads took part in any pool's work meanwhile, the caller included. */
export async function countThreads<T>(work: () => Promise<T>): Promise<{ result: T; threads: number }> {
  const used = new Set<WorkerLink>();
  counts.add(used);
  try {
    return { result: await work(), threads: 1 + used.size };
  } finally {
    counts.delete(used);
  }
}

export function countWorker(worker: WorkerLink): void {
  for (const used of counts) used.add(worker);
}
