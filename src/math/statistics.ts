import { InputError } from "../common/errors.js";
import { clamp } from "./bounds.js";

export interface Moments {
  mean: number;
  /** The standard deviation: exactly 0 for a constant, and for no values at all. */
  deviation: number;
  /** The number of values that are not NaN. */
  count: number;
}

/** The moments of every `stride`th value from `offset`, leaving out NaN. */
export function moments(values: ArrayLike<number>, offset = 0, stride = 1): Moments {
  let count = 0;
  let first = 0;
  let sum = 0;
  let largest = 0;
  // Sums are taken about the first value and in units of the largest step from it, so that neither a
  // large offset nor an extreme unit costs precision.
  for (let i = offset; i < values.length; i += stride) {
    if (Number.isNaN(values[i])) continue;
    if (count++ === 0) first = values[i];
    sum += values[i] - first;
    largest = Math.max(largest, Math.abs(values[i] - first));
  }
  if (!Number.isFinite(sum + largest))
    throw new InputError("The data holds numbers too large to add up; use larger units.");
  if (largest === 0) return { mean: first, deviation: 0, count };
  const mean = first + sum / count;
  let squares = 0;
  for (let i = offset; i < values.length; i += stride) {
    if (!Number.isNaN(values[i])) squares += ((values[i] - mean) / largest) ** 2;
  }
  return { mean, deviation: largest * Math.sqrt(squares / count), count };
}

/** The median that is one of the values: of two middle ones, the larger. */
export function median(values: ArrayLike<number>): number | undefined {
  return Float64Array.from(values).sort()[values.length >> 1];
}

/** `values.filter(isKept)`, which V8 makes several times slower by gathering the values in a plain array. */
export function filtered(values: ArrayLike<number>, isKept: (value: number) => boolean): Float64Array {
  const kept = new Float64Array(values.length);
  let count = 0;
  for (let k = 0; k < values.length; k++) if (isKept(values[k])) kept[count++] = values[k];
  return kept.subarray(0, count);
}

/** The place of the largest value; of equal ones, the first. */
export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let k = 1; k < values.length; k++) if (values[k] > values[best]) best = k;
  return best;
}

/** Four sums at once, as a single one would wait on each addition. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [first, second, third, fourth] = [0, 0, 0, 0];
  let d = 0;
  for (; d + 4 <= a.length; d += 4) {
    first += a[d] * b[d];
    second += a[d + 1] * b[d + 1];
    third += a[d + 2] * b[d + 2];
    fourth += a[d + 3] * b[d + 3];
  }
  for (; d < a.length; d++) first += a[d] * b[d];
  return first + second + third + fourth;
}

/** A vector that a model stores is a summary of at least this many cases, so that none can be read back. */
export const FEWEST_SUMMARISED = 5;

/** How many of `count` cases to summarise: `most`, or all if the few left out would show against the mean of all. */
export function sampleSize(count: number, most: number): number {
  return count < most + 2 * FEWEST_SUMMARISED ? count : most;
}

/** The values below which each fraction in `levels` of the finite values lies, by linear interpolation. */
export function quantiles(values: ArrayLike<number>, levels: readonly number[]): number[] {
  const sorted = filtered(values, Number.isFinite).sort();
  return levels.map((level) => {
    const place = level * (sorted.length - 1);
    const below = sorted[Math.floor(place)];
    return below + (place % 1) * (sorted[Math.ceil(place)] - below);
  });
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let k = 0; k < values.length; k++) sum += values[k];
  return sum / values.length;
}

/** The Mann–Whitney statistic: the chance that a `high` score is above a `low` one, where a tie counts as half. */
export function areaUnderCurve(low: ArrayLike<number>, high: ArrayLike<number>): number {
  const sorted = Float64Array.from(low).sort();
  let [below, notAbove, wins] = [0, 0, 0];
  for (const score of Float64Array.from(high).sort()) {
    while (sorted[below] < score) below++;
    while (sorted[notAbove] <= score) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return wins / low.length / high.length;
}

/**
 * The mean of every `stride`th value from `offset`, none of them NaN, with the few least and greatest moved in to
 * the next. A plain mean that is stored would show an outlying case.
 */
export function winsorisedMean(values: ArrayLike<number>, offset = 0, stride = 1): number {
  const count = Math.ceil((values.length - offset) / stride);
  const moved = Math.max(0, Math.min(FEWEST_SUMMARISED - 1, (count - FEWEST_SUMMARISED) >> 1));
  const [low, high] = [1, -1].map((sign) => {
    // The least few signed values so far, ascending.
    const least = new Float64Array(moved + 1).fill(Infinity);
    for (let i = offset; i < values.length; i += stride) {
      const value = sign * values[i];
      if (value >= least[moved]) continue;
      let at = moved;
      for (; at > 0 && least[at - 1] > value; at--) least[at] = least[at - 1];
      least[at] = value;
    }
    return sign * least[moved];
  });
  let sum = 0;
  for (let i = offset; i < values.length; i += stride) sum += clamp(values[i], low, high) - low;
  return count > 0 ? low + sum / count : 0;
}

/** Turns `count` logits from `start` into probabilities, in place. */
export function softmax(values: Float64Array, start: number, count: number): void {
  const end = start + count;
  let [top, total] = [-Infinity, 0];
  for (let k = start; k < end; k++) top = Math.max(top, values[k]);
  for (let k = start; k < end; k++) {
    values[k] = Math.exp(values[k] - top);
    total += values[k];
  }
  for (let k = start; k < end; k++) values[k] /= total;
}
