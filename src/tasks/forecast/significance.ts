// A forecaster replaces the naive forecast, or joins others, only if it does significantly better on held-out windows.
import type { BaseModel, SelectionRules } from "../../ensemble/select.js";
import { squaredError } from "../../learners/ridge/penalty.js";
import { type Matrix, rowOf } from "../../math/matrix.js";
import { moments } from "../../math/statistics.js";

/** The held-out windows are compared in this many blocks, since neighbours' errors are correlated. */
const BLOCKS = 12;

export interface Significance {
  /** The least t statistic over the naive forecast, and over other forecasters. */
  first: number;
  further: number;
  /** The least fraction of the error to remove. */
  improvement: number;
}

export const USUAL_SIGNIFICANCE: Significance = { first: 2, further: 2, improvement: 0 };

export interface Forecaster extends BaseModel {
  significance: Significance;
}

export const admits: SelectionRules<Forecaster>["admits"] = (
  { significance },
  { before, after, wanted },
  isFirst,
) =>
  squaredError(after, wanted) < (1 - significance.improvement) * squaredError(before, wanted) &&
  tStatistic(after, before, wanted) > (isFirst ? significance.first : significance.further);

/** Of the improvement of `ours` over `theirs`. It is relative in each block, so that one volatile period cannot dominate. */
function tStatistic(ours: Matrix, theirs: Matrix, wanted: Matrix): number {
  const count = Math.min(BLOCKS, wanted.rows);
  const [own, other] = [ours, theirs].map((outputs) => {
    const errors = new Float64Array(count);
    for (let i = 0; i < wanted.rows; i++) {
      const [row, target] = [rowOf(outputs, i), rowOf(wanted, i)];
      for (let k = 0; k < row.length; k++)
        errors[Math.floor((i * count) / wanted.rows)] += (row[k] - target[k]) ** 2;
    }
    return errors;
  });
  const { mean, deviation } = moments(own.map((error, k) => (other[k] - error) / (other[k] + error) || 0));
  return (mean / deviation) * Math.sqrt(count - 1);
}
