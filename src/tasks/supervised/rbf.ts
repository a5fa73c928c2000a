import { take } from "../../data/dataset.js";
import { encodeInputs, fitRbf, RBF_CASES, type RbfInput, rbfFeatures } from "../../features/rbf.js";
import { RBF_PENALTIES } from "../../learners/ridge/penalty.js";
import { type Matrix, takeRows } from "../../math/matrix.js";
import type { Refittable, Validation } from "./validation.js";

/** Ridge regression on RBF features of some inputs, which `name` describes. `rows` is what they give for the cases. */
export function fitRbfOn(
  validation: Validation,
  name: string,
  inputs: RbfInput[],
  kernel: { squared: boolean; bandwidth: number },
  rows: Matrix = encodeInputs(inputs, validation.problem.dataset),
): Promise<Refittable> {
  const { dataset, groups } = validation.problem;
  const sample = validation.shuffled.subarray(0, RBF_CASES);
  const own = dataset.windows ? undefined : take(groups, sample);
  const encoder = fitRbf(inputs, takeRows(rows, sample), kernel, own);
  return validation.ridge(`RBF on ${name}`, [encoder], rbfFeatures(encoder, rows), RBF_PENALTIES);
}
