// Finite differences of residuals. A Jacobian is a list of columns, one for each coordinate that moves.
import type { Box } from "../box.js";
import { norm } from "../samplers/local/algebra.js";

/** No coordinate's scale moves the residuals by less than this fraction of what another's does. */
const LEAST_EFFECT = 0.01;
/** The most that a scale may exceed its coordinate, or 1. */
const MOST_GROWTH = 1000;

/**
 * What each coordinate's step is a fraction of: its magnitude, or its range if that is less. Near 0 such a step would
 * be lost in rounding, so the norms of an earlier Jacobian's columns enlarge it.
 */
export function scalesAt(
  point: Float64Array,
  coordinates: readonly number[],
  { lower, upper }: Box,
  norms?: readonly number[],
): number[] {
  const ranges = coordinates.map((d) => upper[d] - lower[d]);
  const sizes = coordinates.map((d, j) => Math.min(Math.abs(point[d]) || 1, ranges[j]));
  if (!norms) return sizes;
  const effect = LEAST_EFFECT * Math.max(...sizes.map((size, j) => size * norms[j]));
  return sizes.map((size, j) =>
    Math.min(Math.max(size, effect / norms[j] || 0), MOST_GROWTH * Math.max(1, size), ranges[j]),
  );
}

/** The point moved by `step` along one coordinate, towards the side with room for it. */
export function nudged(point: Float64Array, d: number, step: number, { lower, upper }: Box): Float64Array {
  const size = Math.max(step, 4 * Number.EPSILON * Math.abs(point[d]));
  return point.with(d, point[d] + size <= upper[d] ? point[d] + size : Math.max(point[d] - size, lower[d]));
}

/** One column of the Jacobian, unless an evaluation failed or gave another number of residuals. */
export function slope(
  from: readonly number[] | undefined,
  to: readonly number[] | undefined,
  distance: number,
): Float64Array | undefined {
  if (!from || to?.length !== from.length) return undefined;
  const column = Float64Array.from(to, (value, i) => (value - from[i]) / distance);
  return Number.isFinite(norm(column)) ? column : undefined;
}

/** Whether a number may have been printed as by `%g`, or computed in single precision. A fine difference is lost in its rounding. */
export function hasFewDigits(value: number): boolean {
  return Math.fround(value) === value || Number(value.toPrecision(7)) === value;
}
