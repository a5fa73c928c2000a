import { yieldToEventLoop } from "../../common/pauses.js";
import { take } from "../../data/dataset.js";
import { encodeOnThreads, rbfOnThreads } from "../../features/encode-on-threads.js";
import { fitRbf, RBF_CASES, type RbfInput, rbfCentres } from "../../features/rbf.js";
import { RBF_PENALTIES } from "../../learners/ridge/penalty.js";
import { type Matrix, takeRows } from "../../math/matrix.js";
import type { Refittable, Validation } from "./validation.js";

/** Kernels that are tried on the same encoded rows share their centres. */
const knownCentres = new WeakMap<Matrix, Matrix>();

/** Ridge regression on RBF features of some inputs, which `name` describes. `encoded` is what they give for the cases. */
export async function fitRbfOn(
  validation: Validation,
  name: string,
  inputs: RbfInput[],
  kernel: { squared: boolean; bandwidth: number },
  encoded?: Matrix,
): Promise<Refittable> {
  const { dataset, groups, threads } = validation.problem;
  const rows = encoded ?? (await encodeOnThreads(inputs, dataset, { threads }));
  const sample = validation.shuffled.subarray(0, RBF_CASES);
  const own = dataset.windows ? undefined : take(groups, sample);
  const sampled = takeRows(rows, sample);
  const centres = knownCentres.get(rows) ?? rbfCentres(sampled, own);
  knownCentres.set(rows, centres);
  await yieldToEventLoop();
  const encoder = fitRbf(inputs, sampled, kernel, centres);
  return validation.ridge(
    `RBF on ${name}`,
    [encoder],
    await rbfOnThreads(encoder, rows, threads),
    RBF_PENALTIES,
  );
}
