import type { Fold } from "../data/splits.js";
import type { PoolTask } from "../parallel/pool.js";
import type { HeldOut } from "./calibrate.js";
import type { Job } from "./fit-model.js";

/** Fits one fold on any thread. A worker loads the training code only if it is given a fold. */
export const foldTask: PoolTask<Job, Fold, HeldOut> = {
  name: "fold",
  open: (job) => async (fold) => (await import("./fit-model.js")).fitFold(job, fold),
};
