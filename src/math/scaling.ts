import { InputError } from "../common/errors.js";
import { FEWEST_SUMMARISED, moments } from "./statistics.js";

/** Scaled inputs stop here, so that a wild value cannot overflow a network's 32-bit sums. */
export const LARGEST_INPUT = 1e6;
/** The scaling of curves is learned from at most this many cases. */
export const SCALING_CASES = 4096;

/**
 * For rows of `width` values: each column's mean, and the RMS distance of all values from their means. The means
 * of too few rows would be close to a case's curve, so all columns then share one.
 */
export function pooledMoments(values: Float64Array, width: number): { means: Float64Array; spread: number } {
  const each = Array.from({ length: width }, (_, k) => moments(values, k, width));
  if (each.some(({ count }) => count < FEWEST_SUMMARISED)) each.fill(moments(values));
  const norm = each.reduce((sum, { spread }) => Math.hypot(sum, spread), 0);
  return { means: Float64Array.from(each, ({ mean }) => mean), spread: norm / Math.sqrt(width) };
}

/** A value is wild if it lies this many times further from the middle than nine cases in ten reach. */
const WILD = 30;

/**
 * A test for values that must not set a scale. A wild one, such as a sensor's error code, would squeeze all
 * the others to nothing. `sample` holds some cases' numbers, none of them NaN, and
 * `usualShare` of those cases are taken to be free of wild values.
 */
export function outlierTest(sample: ArrayLike<number>[], usualShare = 0.9): (value: number) => boolean {
  const quantile = (values: number[], share: number): number =>
    Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
  const middle = quantile(
    sample.map((values) => values[0]),
    0.5,
  );
  const reaches = sample.map((values) => {
    let reach = 0;
    for (let k = 0; k < values.length; k++) reach = Math.max(reach, Math.abs(values[k] - middle));
    return reach;
  });
  const most = WILD * quantile(reaches, usualShare) || Infinity;
  return (value) => Math.abs(value - middle) > most;
}

/** (value − mean) × gain as a network's input. A missing value becomes 0, the mean. */
export function scaled(value: number, mean: number, gain: number): number {
  const input = (value - mean) * gain;
  return Math.abs(input) <= LARGEST_INPUT ? input : Math.sign(input) * LARGEST_INPUT || 0;
}

/** Refuses a spread whose reciprocal overflows. The error calls its source `what`. */
export function checkSpread(spread: number, what: string): void {
  if (spread > 0 && 1 / spread === Infinity)
    throw new InputError(`${what} holds numbers too close together to scale; use smaller units.`);
}

/** What gives a spread of 1. An input that never varied is silenced. */
export function scaleFor(spread: number, what = "The data"): number {
  checkSpread(spread, what);
  return spread > 0 ? 1 / spread : 0;
}

/** `scaleFor` that notices a change in what never varied, of a thousandth of its `size` or more. */
export function flooredScale(spread: number, size: number): number {
  return scaleFor(spread > 1e-9 * size ? spread : Math.max(1e-3 * (size || 1), Number.MIN_VALUE));
}
