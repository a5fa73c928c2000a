import type { Progress } from "../common/progress.js";
import type { Fold } from "../data/splits.js";
import { canShareMemory, withPool } from "../parallel/pool.js";
import type { Job } from "../tasks/fitter.js";
import type { Task } from "../tasks/tasks.js";
import { canSend, forThreads, needsWorker } from "./fit-aside.js";
import type { FoldResult } from "./fit-fold.js";
import { fitFold } from "./fit-fold.js";
import { foldTask } from "./fold-task.js";

/** Folds go to other threads once one has taken this long, which is about a worker's start-up. */
const WORTH_A_THREAD_MS = 40;
/** Every fit makes its own features. Past this many numbers of data, each uses the threads in turn instead. */
const MOST_NUMBERS = 20_000_000;
const CASES_TO_FILL_THREADS = 2000;

/** Fits and tries each fold. The results do not depend on the number of threads. */
export async function runFolds(job: Job<Task>, folds: readonly Fold[], stage: string): Promise<FoldResult[]> {
  const { signal, onProgress, threads } = job.specification;
  const results: FoldResult[] = [];
  let done = 0;
  const report = ({ fraction }: Pick<Progress, "fraction">): void =>
    onProgress?.({ stage, fraction: (done + fraction) / folds.length });

  const sparesCaller = needsWorker(job);
  const isWorthSharing = canShare(job) && !fillsThreads(job);
  for (let shared = sparesCaller; done < folds.length && !shared; done++) {
    const start = performance.now();
    results.push(
      await fitFold({ ...job, specification: { ...job.specification, onProgress: report } }, folds[done]),
    );
    shared = performance.now() - start > WORTH_A_THREAD_MS && folds.length - done > 2 && isWorthSharing;
  }
  const first = done;
  if (first === folds.length) return results;
  const setup = forThreads(job);
  // A signal cannot be sent to the workers, which the pool stops, but this thread's fold must hear it.
  const task = {
    ...foldTask,
    open: () => foldTask.open({ ...job, specification: { ...setup.specification, signal } }),
  };
  await withPool(
    task,
    setup,
    { threads: canShare(job) ? Math.min(threads, folds.length - first) : 1, signal, sparesCaller },
    (pool) =>
      pool.each(folds.slice(first), (result, k) => {
        results[first + k] = result;
        done++;
        report({ fraction: 0 });
      }),
  );
  return results;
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

export { forThreads };
