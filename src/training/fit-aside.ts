// Keeps the caller's event loop alive during a fit that does not do so itself.
import type { Progress } from "../common/progress.js";
import { readingCount } from "../data/dataset.js";
import { withPool } from "../parallel/pool.js";
import { withPort } from "../parallel/pool-protocol.js";
import type { Fitted, Job } from "../tasks/fitter.js";
import { taskFitter } from "../tasks/fitters.js";
import { ownCodeOf } from "../tasks/specification.js";
import type { Task } from "../tasks/tasks.js";
import { fitTask } from "./fit-task.js";

/** A smaller fit is over in about the time that a worker takes to start. */
const WORTH_A_WORKER = { cases: 1000, readings: 50_000 };

/** Whether other threads are allowed, and can be sent the job. */
export function canSend({ specification }: Job<Task>): boolean {
  return specification.threads > 1 && Object.keys(ownCodeOf(specification)).length === 0;
}

/** The job as each of several threads is given it. */
export function forThreads(job: Job<Task>): Job<Task> {
  return {
    ...job,
    specification: { ...job.specification, signal: undefined, onProgress: undefined, threads: 1 },
  };
}

export function needsWorker(job: Job<Task>): boolean {
  const { task, dataset } = job;
  const isLarge = dataset.size >= WORTH_A_WORKER.cases || readingCount(dataset) >= WORTH_A_WORKER.readings;
  return isLarge && canSend(job) && (taskFitter(task.kind).isSerial?.(job) ?? false);
}

/** Fits the job, on a worker if it needs one and one can start. It follows the signal, and reports progress, as it would here. */
export function fitJob(job: Job<Task>): Promise<Fitted<Task>> {
  const fitHere = (): Promise<Fitted<Task>> => taskFitter(job.task.kind).fit(job);
  if (!needsWorker(job)) return fitHere();
  const { signal, onProgress } = job.specification;
  // The pool gets no signal, since stopping the worker would lose the best model so far.
  return withPool(fitTask, forThreads(job), { threads: 2 }, async (pool) => {
    await pool.started();
    if (pool.claim() === 1) return fitHere();
    signal?.throwIfAborted();
    const { port1: port, port2 } = new MessageChannel();
    const abort = (): void => port.postMessage("abort");
    signal?.addEventListener("abort", abort);
    port.addEventListener("message", (event) => {
      try {
        onProgress?.((event as MessageEvent).data as Progress);
      } catch (error) {
        pool.fail(error);
      }
    });
    port.start();
    try {
      return await pool.run(1, withPort({ port: port2 }));
    } catch (error) {
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", abort);
      port.close();
    }
  });
}
