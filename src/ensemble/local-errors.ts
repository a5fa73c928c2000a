// Held-out errors as they vary with the prediction. Fitting is in fit-local-errors.ts.
import * as v from "valibot";
import { locate } from "../math/interpolation.js";

/** Between two of its predictions a quantile of the error is linear, and beyond them it is level. */
export interface LocalErrors {
  /** Strictly ascending. */
  predictions: Float64Array;
  /** At each prediction, ascending values of actual − predicted: the kth of n is the quantile k/(n+1). */
  errors: Float64Array[];
}

export const localErrorsSchema: v.GenericSchema<LocalErrors> = v.pipe(
  v.object({
    predictions: v.instance(Float64Array),
    errors: v.pipe(v.array(v.instance(Float64Array)), v.minLength(1)),
  }),
  v.check(({ predictions, errors }) => predictions.length === errors.length),
);

/**
 * A new value falls below the kth of n exchangeable `sorted` ones with probability k/(n+1). Past either end, the
 * tail is taken to fall exponentially from the median.
 */
export function signedQuantile(sorted: Float64Array, level: number): number {
  const count = sorted.length;
  const ranked = (rank: number): number => {
    const below = sorted[Math.floor(rank) - 1];
    return below + (rank % 1) * (sorted[Math.ceil(rank) - 1] - below);
  };
  const rank = level * (count + 1);
  if (count === 1) return sorted[0];
  if (rank >= 1 && rank <= count) return ranked(rank);
  const [end, tail] = rank < 1 ? [sorted[0], level] : [sorted[count - 1], 1 - level];
  const beyond = Math.log(2 * tail) / Math.log(2 / (count + 1)) - 1;
  return end + beyond * (end - ranked((count + 1) / 2));
}

/** What to add to a prediction to get one quantile of the actual value, as a broken line. */
export interface Offsets {
  predictions: Float64Array;
  offsets: Float64Array;
}

export function offsetAt({ predictions, offsets }: Offsets, prediction: number): number {
  const { left, right, fraction } = locate(predictions, prediction);
  return (1 - fraction) * offsets[left] + fraction * offsets[right];
}
