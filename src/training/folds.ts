import type { Progress } from "../common/progress.js";
import type { Fold } from "../data/splits.js";
import { withPool } from "../parallel/pool.js";
import { readingsToCopy } from "../parallel/shared-data.js";
import type { Job } from "../tasks/fitter.js";
import { ownCodeOf } from "../tasks/specification.js";
import type { Task } from "../tasks/tasks.js";
import type { FoldResult } from "./fit-fold.js";
import { fitFold } from "./fit-fold.js";
import { foldTask } from "./fold-task.js";

/** Folds go to other threads once one has taken this long, which is about a worker's start-up. */
const WORTH_A_THREAD_MS = 40;
/** Every thread needs its own copy of the data. Past this many numbers, each fit uses the threads instead. */
const MOST_COPIED_NUMBERS = 20_000_000;

/** Fits and tries each fold. The results do not depend on the number of threads. */
export async function runFolds(job: Job<Task>, folds: readonly Fold[], stage: string): Promise<FoldResult[]> {
  const { signal, onProgress, threads } = job.specification;
  const results: FoldResult[] = [];
  let done = 0;
  const report = ({ fraction }: Pick<Progress, "fraction">): void =>
    onProgress?.({ stage, fraction: (done + fraction) / folds.length });

  for (let shared = false; done < folds.length && !shared; done++) {
    const start = performance.now();
    results.push(
      await fitFold({ ...job, specification: { ...job.specification, onProgress: report } }, folds[done]),
    );
    shared = performance.now() - start > WORTH_A_THREAD_MS && folds.length - done > 2 && canShare(job);
  }
  const first = done;
  if (first === folds.length) return results;
  const setup = forThreads(job);
  // A signal cannot be sent to the workers, which the pool stops, but this thread's fold must hear it.
  const task = {
    ...foldTask,
    open: () => foldTask.open({ ...job, specification: { ...setup.specification, signal } }),
  };
  await withPool(task, setup, { threads: Math.min(threads, folds.length - first), signal }, (pool) =>
    pool.each(folds.slice(first), (result, k) => {
      results[first + k] = result;
      done++;
      report({ fraction: 0 });
    }),
  );
  return results;
}

/** Whether the job can be copied to other threads, at a fair cost. */
export function canShare({ dataset, specification }: Job<Task>): boolean {
  const numbers = readingsToCopy(dataset) + dataset.size * dataset.columns.length;
  const hasOwnCode = Object.keys(ownCodeOf(specification)).length > 0;
  return specification.threads > 1 && !hasOwnCode && numbers <= MOST_COPIED_NUMBERS;
}

/** The job as each of several threads is given it. */
export function forThreads(job: Job<Task>): Job<Task> {
  return {
    ...job,
    specification: { ...job.specification, signal: undefined, onProgress: undefined, threads: 1 },
  };
}
