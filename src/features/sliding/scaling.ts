import { COARSE } from "../../kernels/algebra.js";
import { type Matrix, rowOf, spreadCases } from "../../math/matrix.js";
import type { Scaling } from "./runner.js";

const SCALING_CASES = 128;
/** This share of the outputs' mean standard deviation is added to each, so that one that hardly varies is not magnified. */
const SPREAD_FLOOR = 0.05;

/** Standardises raw outputs, and makes them coarse enough for the readout's integer products. */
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
  let total = 0;
  for (let j = 0; j < raw.columns; j++) {
    const mean = sums[j] / cases.length;
    means[j] = mean;
    scales[j] = Math.sqrt(Math.max(0, squares[j] / cases.length - mean * mean));
    total += scales[j];
  }
  const floor = Math.max((SPREAD_FLOOR * total) / raw.columns, 1e-4);
  for (let j = 0; j < raw.columns; j++) scales[j] = 1 / (scales[j] + floor);
  return { means, scales, ...COARSE };
}
