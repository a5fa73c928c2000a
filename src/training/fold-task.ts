import type { Fold } from "../data/splits.js";
import type { PoolTask } from "../parallel/pool.js";
import { type Job, withOptions } from "../tasks/fitter.js";
import type { Task } from "../tasks/tasks.js";
import type { FoldResult } from "./fit-fold.js";

/** Fits one fold on any thread. A worker loads the training code only if it is given a fold. */
export const foldTask: PoolTask<Job<Task>, Fold, FoldResult> = {
  name: "fold",
  isLong: true,
  open: (job, signal) => async (fold) =>
    (await import("./fit-fold.js")).fitFold(withOptions(job, { signal }), fold),
};
