import type { Progress } from "../common/progress.js";
import type { Fold } from "../data/splits.js";
import { withPool } from "../parallel/pool.js";
import { canShareMemory } from "../parallel/workers.js";
import { type Job, withOptions } from "../tasks/fitter.js";
import { ownCodeOf } from "../tasks/specification.js";
import type { Task } from "../tasks/tasks.js";
import type { FoldResult } from "./fit-fold.js";
import { foldTask } from "./fold-task.js";

/** Every fit makes its own features. Past this many numbers of data, each uses the threads in turn instead. */
const MOST_NUMBERS = 20_000_000;
const CASES_TO_FILL_THREADS = 2000;
/** Fewer folds would leave most threads idle. */
const FEWEST_TO_SHARE = 3;

/** Fits and tries each fold. The results do not depend on the number of threads. This one starts `after` its other work. */
export async function runFolds(
  job: Job<Task>,
  folds: readonly Fold[],
  stage: string,
  after?: Promise<unknown>,
): Promise<FoldResult[]> {
  const { signal, onProgress, threads } = job.specification;
  const results: FoldResult[] = [];
  let done = 0;
  // The other work has a stage of its own to report.
  let isBusy = after !== undefined;
  const report = ({ fraction }: Pick<Progress, "fraction">): void => {
    if (!isBusy) onProgress?.({ stage, fraction: (done + fraction) / folds.length });
  };
  const isShared = sharesFolds(job, folds);
  const setup = isShared ? forThreads(job) : withOptions(job, { onProgress: report });
  const keep = (result: FoldResult, k: number): void => {
    results[k] = result;
    done++;
    report({ fraction: 0 });
  };
  await withPool(foldTask, setup, { threads: isShared ? threads : 1, signal }, (pool) =>
    pool.each(
      folds,
      keep,
      after?.then(() => {
        isBusy = false;
        report({ fraction: 0 });
      }),
    ),
  );
  return results;
}

/** Whether threads take whole folds. If not, each fold uses the threads in turn. */
export function sharesFolds(job: Job<Task>, folds: readonly Fold[]): boolean {
  return folds.length >= FEWEST_TO_SHARE && canShare(job) && !fillsThreads(job);
}

/** Whether each of several threads can hold a fit of the job, at a fair cost. */
export function canShare(job: Job<Task>): boolean {
  const { channels, columns, size } = job.dataset;
  const numbers = channels.reduce((sum, { values }) => sum + values.length, size * columns.length);
  return canSend(job) && numbers <= MOST_NUMBERS;
}

/** The default model of many curves keeps all threads busy by itself, in the memory of one fit. */
function fillsThreads({ dataset, specification }: Job<Task>): boolean {
  const isDefault = specification.model.kind === "ensemble" && !specification.chosenBy;
  return (
    isDefault && canShareMemory() && dataset.channels.length > 0 && dataset.size >= CASES_TO_FILL_THREADS
  );
}

/** Whether other threads are allowed, and can be sent the job. */
function canSend({ specification }: Job<Task>): boolean {
  return specification.threads > 1 && Object.keys(ownCodeOf(specification)).length === 0;
}

/** The job as each of several threads is given it. */
export function forThreads(job: Job<Task>): Job<Task> {
  return withOptions(job, { signal: undefined, onProgress: undefined, threads: 1 });
}
