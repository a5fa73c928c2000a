import type { Progress } from "../common/progress.js";
import { readingsHeld } from "../data/dataset.js";
import type { Fold } from "../data/splits.js";
import type { HeldOut } from "../ensemble/calibrate.js";
import { withPool } from "../parallel/pool.js";
import { fitFold, type Job } from "../tasks/supervised/fit.js";
import { foldTask } from "./fold-task.js";

/** Folds go to other threads once one has taken this long, which is about a worker's start-up. */
const WORTH_A_THREAD_MS = 40;
/** Every thread needs its own copy of the data. Past this many numbers, each fit uses the threads instead. */
const MOST_COPIED_NUMBERS = 20_000_000;

/** Fits and tries each fold. The results do not depend on the number of threads. */
export async function runFolds(job: Job, folds: readonly Fold[], stage: string): Promise<HeldOut[]> {
  const { signal, onProgress, threads, ...plain } = job.settings;
  const results: HeldOut[] = [];
  let done = 0;
  const report = ({ fraction }: Pick<Progress, "fraction">): void =>
    onProgress?.({ stage, fraction: (done + fraction) / folds.length });

  for (let shared = false; done < folds.length && !shared; done++) {
    const start = performance.now();
    results.push(await fitFold({ ...job, settings: { ...job.settings, onProgress: report } }, folds[done]));
    shared = performance.now() - start > WORTH_A_THREAD_MS && folds.length - done > 2 && canShare(job);
  }
  const first = done;
  if (first === folds.length) return results;
  const setup = { ...job, settings: { ...plain, threads: 1 } };
  // A signal cannot be sent to the workers, which the pool stops, but this thread's fold must hear it.
  const task = {
    ...foldTask,
    open: () => foldTask.open({ ...job, settings: { ...setup.settings, signal } }),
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
export function canShare({ dataset, settings: { threads, loss, trainer } }: Job): boolean {
  const ownCode = typeof loss === "function" || (trainer !== undefined && typeof trainer !== "string");
  const readings = readingsHeld(dataset);
  return threads > 1 && !ownCode && readings + dataset.size * dataset.columns.length <= MOST_COPIED_NUMBERS;
}
