import { InputError } from "../common/errors.js";
import { FEWEST_SUMMARISED, moments, winsorisedMean } from "./statistics.js";

/** Scaled inputs stop here, so that an outlier cannot overflow a network's 32-bit sums. */
export const LARGEST_INPUT = 1e6;
/** The scaling of curves is learned from at most this many cases. */
export const SCALING_CASES = 4096;

/**
 * For rows of `width` values: each column's winsorised mean, and the RMS distance of all values from their means. The means
 * of too few rows would be close to a case's curve, so all columns then share one.
 */
export function pooledMoments(
  values: Float64Array,
  width: number,
): { means: Float64Array; deviation: number } {
  const each = Array.from({ length: width }, (_, k) => moments(values, k, width));
  const areFew = each.some(({ count }) => count < FEWEST_SUMMARISED);
  if (areFew) each.fill(moments(values));
  const norm = each.reduce((sum, { deviation }) => Math.hypot(sum, deviation), 0);
  return {
    means: Float64Array.from(each, ({ mean }, k) => (areFew ? mean : winsorisedMean(values, k, width))),
    deviation: norm / Math.sqrt(width),
  };
}

/** A value is an outlier if it lies this many times further from the median than the extremes of nine cases in ten. */
const OUTLIER_FACTOR = 30;

/**
 * A test for values that must not set a scale. An outlier, such as a sensor's error code, would squeeze all
 * the others to nothing. `sample` holds some cases' numbers, none of them NaN, and
 * `usualFraction` of those cases are taken to be free of outliers.
 */
export function outlierTest(sample: ArrayLike<number>[], usualFraction = 0.9): (value: number) => boolean {
  const quantile = (values: number[], level: number): number =>
    Float64Array.from(values).sort()[Math.floor(level * (values.length - 1))];
  const middle = quantile(
    sample.map((values) => values[0]),
    0.5,
  );
  const extents = sample.map((values) => {
    let extent = 0;
    for (let k = 0; k < values.length; k++) extent = Math.max(extent, Math.abs(values[k] - middle));
    return extent;
  });
  const most = OUTLIER_FACTOR * quantile(extents, usualFraction) || Infinity;
  return (value) => Math.abs(value - middle) > most;
}

/** (value − mean) × scale as a network's input. A missing value becomes 0, the mean. */
export function scaled(value: number, mean: number, scale: number): number {
  const input = (value - mean) * scale;
  return Math.abs(input) <= LARGEST_INPUT ? input : Math.sign(input) * LARGEST_INPUT || 0;
}

/** Refuses a standard deviation whose reciprocal overflows. The error calls its source `what`. */
export function checkSpread(deviation: number, what: string): void {
  if (deviation > 0 && 1 / deviation === Infinity)
    throw new InputError(`${what} holds numbers too close together to scale; use smaller units.`);
}

/** What gives a standard deviation of 1. An input that never varied gets 0. */
export function scaleFor(deviation: number, what = "The data"): number {
  checkSpread(deviation, what);
  return deviation > 0 ? 1 / deviation : 0;
}

/** `scaleFor` that notices a change in what never varied, of a thousandth of its `size` or more. */
export function flooredScale(deviation: number, size: number): number {
  return scaleFor(deviation > 1e-9 * size ? deviation : Math.max(1e-3 * (size || 1), Number.MIN_VALUE));
}
