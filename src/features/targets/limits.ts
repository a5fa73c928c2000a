import { clamp, extentOf } from "../../math/bounds.js";
import { FEWEST_SUMMARISED, filtered } from "../../math/statistics.js";

/** The least or greatest value may be a limit if this fraction of the values, and at least five, equal it. */
const FRACTION_ON_LIMIT = 0.02;
/** Values pile up on a limit: it has over this many times as many as the value next to it. */
const PILE_UP = 2;

/** The least and the greatest value that a target can take. Either may be infinite. */
export type Limits = Float64Array;

/** The limits that a target's values show: a value that many sit on, else their sign, and 1 for a proportion. */
export function evidentLimits(all: Float64Array): Limits {
  const values = filtered(all, Number.isFinite);
  const [least, most] = extentOf(values);
  // Values that stay below a half are merely small.
  const isProportion = least >= 0 && most > 0.5 && most <= 1;
  const floor = least >= 0 ? 0 : -Infinity;
  const ceiling = isProportion ? 1 : most <= 0 ? 0 : Infinity;
  return Float64Array.of(isLimit(least, values) ? least : floor, isLimit(most, values) ? most : ceiling);
}

/** Whether values pile up on an end, or it ends a rating scale. The highest of some replicated standards is no limit. */
function isLimit(end: number, values: Float64Array): boolean {
  const countOf = (wanted: number): number => values.filter((value) => value === wanted).length;
  const count = countOf(end);
  if (count < Math.max(FEWEST_SUMMARISED, FRACTION_ON_LIMIT * values.length)) return false;
  const next = values.reduce(
    (nearest, value) => (value !== end && Math.abs(value - end) < Math.abs(nearest - end) ? value : nearest),
    Infinity,
  );
  return count > PILE_UP * countOf(next) || (Number.isInteger(end) && Math.abs(next - end) === 1);
}

/** The kth value of a prediction, moved within its limits. A curve has one pair for all its times. */
export function withinLimits(value: number, limits: readonly Limits[] | undefined, k: number): number {
  if (!limits) return value;
  const own = limits[k] ?? limits[0];
  return clamp(value, own[0], own[1]);
}
