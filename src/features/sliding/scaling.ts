import { COARSE } from "../../kernels/algebra.js";
import { type Matrix, rowOf, spreadCases } from "../../math/matrix.js";
import type { Scaling } from "./runner.js";

const SCALING_CASES = 128;
/** Added to each standard deviation, so that an output that never varied has a finite scale. */
const EPSILON = 1e-4;

/** Standardises raw outputs, and makes them coarse enough for ridge regression's integer products. */
export function fitScaling(raw: Matrix): Scaling {
  const cases = spreadCases(raw.rows, SCALING_CASES);
  const sums = new Float64Array(raw.columns);
  const squares = new Float64Array(raw.columns);
  for (const i of cases) {
    const row = rowOf(raw, i);
    for (let j = 0; j < row.length; j++) {
      sums[j] += row[j];
      squares[j] += row[j] * row[j];
    }
  }
  const means = new Float32Array(raw.columns);
  const scales = new Float32Array(raw.columns);
  for (let j = 0; j < raw.columns; j++) {
    const mean = sums[j] / cases.length;
    means[j] = mean;
    scales[j] = 1 / (Math.sqrt(Math.max(0, squares[j] / cases.length - mean * mean)) + EPSILON);
  }
  return { means, scales, ...COARSE };
}
