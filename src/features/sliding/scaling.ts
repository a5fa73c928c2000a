import { COARSE } from "../../kernels/algebra.js";
import { columnSums } from "../../kernels/column-sums.js";
import { type Matrix, spreadCases } from "../../math/matrix.js";
import type { Scaling } from "./runner.js";

const SCALING_CASES = 128;
/** Added to each standard deviation, so that an output that never varied has a finite scale. */
const EPSILON = 1e-4;

/** Standardises raw outputs, and makes them coarse enough for ridge regression's integer products. */
export function fitScaling(raw: Matrix): Scaling {
  const cases = spreadCases(raw.rows, SCALING_CASES);
  const { sums, squares } = columnSums(raw, cases);
  const means = new Float32Array(raw.columns);
  const scales = new Float32Array(raw.columns);
  for (let j = 0; j < raw.columns; j++) {
    const mean = sums[j] / cases.length;
    means[j] = mean;
    scales[j] = 1 / (Math.sqrt(Math.max(0, squares[j] / cases.length - mean * mean)) + EPSILON);
  }
  return { means, scales, ...COARSE };
}
