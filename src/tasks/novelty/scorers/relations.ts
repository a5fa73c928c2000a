import * as v from "valibot";
import { wholeNumber } from "../../../common/options.js";
import { MOST_ROWS, quadraticForm } from "../../../kernels/quadratic.js";
import { factorizeInto, solve } from "../../../math/cholesky.js";
import type { Matrix } from "../../../math/matrix.js";
import { matrixSchema, type ScorerKind } from "./kind.js";

/** The weight of the largest squared residual, per square root of the number of sensors. */
export const LARGEST_RESIDUAL = 0.5;

/**
 * Scores `steps` rows of sensors by their mean squared Mahalanobis distance, plus the largest mean squared residual
 * of predicting one sensor from the rest, without which a fault in one of many sensors would be lost among them.
 * The residuals are also the blame: reconstruction-based contributions (Alcala and Qin, 2009). Gaps are left out.
 */
export interface RelationsScorer {
  /** `levels` scores the mean of the rows instead, in which a small lasting shift stands out. */
  kind: "relations" | "levels";
  steps: number;
  /** The inverse of the sensors' shrunk covariance. */
  precision: Matrix;
  /** The order of a norm of the residuals to take in place of the largest, which noise decides in a single row. */
  norm?: 4;
  /** Subtracted from each row. Only a fold's scorer has one, and so none is stored: features are centred on all cases. */
  centre?: Float32Array;
}

/**
 * Replaces the gaps of the row at `start` by their expectation, given its other values. The row's Mahalanobis
 * distance is then that of the other values alone, and the residuals of the gaps are 0. Says whether it had any value.
 */
export function fillGaps(
  { columns: width, values: precision }: Matrix,
  rows: Float32Array,
  start: number,
): boolean {
  const gaps: number[] = [];
  for (let k = 0; k < width; k++) if (Number.isNaN(rows[start + k])) gaps.push(k);
  for (const k of gaps) rows[start + k] = 0;
  const size = gaps.length;
  if (size === 0 || size === width) return size === 0;
  const [system, expected] = [new Float64Array(size * size), new Float64Array(size)];
  gaps.forEach((gap, g) => {
    for (let k = 0; k < width; k++) expected[g] -= precision[gap * width + k] * rows[start + k];
    for (let h = 0; h <= g; h++) system[g * size + h] = precision[gap * width + gaps[h]];
  });
  if (!factorizeInto(system, size, system)) return true;
  solve(system, expected);
  for (let g = 0; g < size; g++) rows[start + gaps[g]] = expected[g];
  return true;
}

/**
 * Replaces the first of the rows by their mean. The mean of fewer rows varies more, so it is scaled down where only
 * some are `present` and the others 0.
 */
export function pool(rows: Float32Array, width: number, steps: number, present = steps): void {
  const factor = 1 / Math.sqrt(steps * Math.max(1, present));
  for (let k = 0; k < width; k++) {
    let sum = 0;
    for (let at = k; at < steps * width; at += width) sum += rows[at];
    rows[k] = sum * factor;
  }
}

/** The rows less `centre`, which repeats if it is shorter than they are. */
export function shifted(rows: Matrix, centre: Float32Array): Matrix {
  const values = new Float32Array(rows.values.length);
  for (let at = 0; at < values.length; )
    for (let k = 0; k < centre.length; k++, at++) values[at] = rows.values[at] - centre[k];
  return { ...rows, values };
}

function score(
  { kind, steps, precision, norm, centre }: RelationsScorer,
  features: Matrix,
  blame?: Float32Array,
): Float64Array {
  const { columns, values } = centre ? shifted(features, centre) : features;
  const width = precision.columns;
  const form = quadraticForm(precision);
  const { rows, squares } = form;
  const count = kind === "levels" ? 1 : steps;
  const scores = new Float64Array(features.rows);
  blame?.fill(0);
  for (let i = 0; i < scores.length; i++) {
    const own = scores.length === 1 ? values : values.subarray(i * columns, (i + 1) * columns);
    rows.set(own);
    if (count < steps) pool(rows, width, steps);
    let squared = form.sum(count);
    if (Number.isNaN(squared)) {
      rows.set(own);
      let present = 0;
      for (let step = 0; step < steps; step++) present += Number(fillGaps(precision, rows, step * width));
      if (count < steps) pool(rows, width, steps, present);
      squared = form.sum(count);
    }
    let largest = 0;
    let powers = 0;
    for (let k = 0; k < width; k++) {
      const residual = squares[k] / precision.values[k * width + k];
      if (residual > largest) largest = residual;
      powers += residual * residual * residual * residual;
      if (blame) blame[i * columns + k] = residual;
    }
    if (norm) largest = powers ** (1 / norm);
    scores[i] = Math.sqrt((Math.max(0, squared) + LARGEST_RESIDUAL * Math.sqrt(width) * largest) / count);
  }
  return scores;
}

export const relations: ScorerKind<RelationsScorer> = {
  schema: v.pipe(
    v.object({
      kind: v.picklist(["relations", "levels"]),
      steps: wholeNumber(1, MOST_ROWS),
      precision: matrixSchema,
      norm: v.optional(v.literal(4)),
    }),
    v.check(({ precision: { rows, columns } }) => rows > 0 && rows === columns),
  ),
  inputs: ({ steps, precision }) => steps * precision.columns,
  score,
};
