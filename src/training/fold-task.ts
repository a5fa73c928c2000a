import type { Fold } from "../data/splits.js";
import type { HeldOut } from "../ensemble/calibrate.js";
import type { PoolTask } from "../parallel/pool.js";
import type { Job } from "../tasks/supervised/fit.js";

/** Fits one fold on any thread. A worker loads the training code only if it is given a fold. */
export const foldTask: PoolTask<Job, Fold, HeldOut> = {
  name: "fold",
  open: (job) => async (fold) => (await import("../tasks/supervised/fit.js")).fitFold(job, fold),
};
