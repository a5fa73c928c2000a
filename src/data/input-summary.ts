import { clamp } from "../math/bounds.js";
import { filtered } from "../math/statistics.js";
import { SHORTEST_CURVE } from "./channels.js";
import type { Channel, Column } from "./dataset.js";
import { countValues } from "./names.js";

export type ValueRange = [low: number, high: number];

/** What an input was like in training. It holds quantiles, fractions and category names, and nothing of any one case. */
export interface InputSummary {
  /** The usual values or readings. */
  range?: ValueRange;
  /** For a curve: the usual distances from its lowest reading to its highest. */
  amplitudes?: ValueRange;
  /** For a curve without times: the usual numbers of readings, and the fraction of curves that had another. */
  lengths?: ValueRange;
  otherLengths?: number;
  /** The commonest categories that more than one case had. */
  categories?: string[];
  /** The fraction of cases that had no value. Absent means none. */
  empty?: number;
  /** The fraction of the others that lay far outside the ranges, or had another category. Absent means none. */
  outside?: number;
}

/** Ranges leave out this fraction of cases at each end, so that a sensor's error code does not widen them. */
const TAIL = 0.01;
/** A value is far outside a range once it is this fraction of its width beyond it, or this fraction of its size. */
const MARGIN = 0.5;
/** A curve's amplitude is far outside the usual ones at this factor. */
const OTHER_AMPLITUDE = 3;
/** Lengths leave out this fraction of curves at each end, and one is another from this factor beyond them. */
const LENGTH_TAIL = 0.05;
const OTHER_LENGTH = 1.1;
const MOST_CATEGORIES = 256;
const MOST_CURVES = 1000;

/** The lowest, highest and mean reading of one case, and their number. */
export interface Extremes {
  low: number;
  high: number;
  mean: number;
  count: number;
}

export function summariseColumn(column: Column): InputSummary {
  const size = column.values.length;
  if (column.kind === "number") {
    const values = filtered(column.values, (value) => !Number.isNaN(value));
    const range = rangeOf(values, values);
    const far = filtered(values, (value) => isFar(value, range as ValueRange));
    return { range, ...fractionsOf(size, values.length, far.length) };
  }
  const present = column.values.filter((value) => value !== null);
  const categories = commonestCategories(present);
  // The fraction of categories seen once estimates that of new ones (Good, 1953).
  const kept = new Set(categories);
  const others = present.filter((value) => !kept.has(value));
  return { categories, ...fractionsOf(size, present.length, others.length) };
}

/** In alphabetical order. One that a single case has, such as a name, is left out, since it would tell of that case. */
export function commonestCategories(values: (string | null)[], most = MOST_CATEGORIES): string[] {
  const repeated = [...countValues(values)].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
  return repeated
    .slice(0, most)
    .map(([category]) => category)
    .sort();
}

export function summariseChannel(channel: Channel): InputSummary {
  const { size, curves } = sampleExtremes(channel);
  const amplitudes = curves.map(amplitudeOf);
  const summary = {
    range: rangeOf(
      curves.map(({ low }) => low),
      curves.map(({ high }) => high),
    ),
    amplitudes: rangeOf(amplitudes, amplitudes),
  };
  const far = curves.filter((curve) => isFarCurve(curve, summary));
  return { ...summary, ...fractionsOf(size, curves.length, far.length), ...summariseLengths(channel) };
}

function summariseLengths(channel: Channel): InputSummary {
  const all = channel.length.filter((count) => channel.positional && count > 0);
  const lengths = rangeOf(all, all, LENGTH_TAIL);
  const others = all.filter((count) => isOtherLength(count, lengths as ValueRange));
  return { lengths, otherLengths: roundedFraction(others.length, all.length) };
}

export function isOtherLength(count: number, [low, high]: ValueRange): boolean {
  return count < Math.floor(low / OTHER_LENGTH) || count > Math.ceil(high * OTHER_LENGTH);
}

export function isFar(value: number, range: ValueRange): boolean {
  const low = range[0];
  const high = range[1];
  if (value >= low && value <= high) return false;
  const width = high - low;
  const end = value < low ? low : high;
  // Smaller units bring values close to zero, which may be well within a width of the range.
  const awayFromZero = (low > 0 || high < 0) && Math.abs(end) > TAIL * width;
  return Math.abs(value - end) > MARGIN * (awayFromZero ? Math.min(width, Math.abs(end)) : width);
}

export function isFarCurve(curve: Extremes, { range, amplitudes }: InputSummary): boolean {
  if (!range || !amplitudes) return false;
  if (isFar(curve.mean, range)) return true;
  const amplitude = amplitudeOf(curve);
  const shrunk = curve.count >= SHORTEST_CURVE && amplitude * OTHER_AMPLITUDE < amplitudes[0];
  return shrunk || amplitude > OTHER_AMPLITUDE * Math.max(amplitudes[1], MARGIN * (range[1] - range[0]));
}

export function amplitudeOf({ low, high }: Extremes): number {
  return Math.min(high - low, Number.MAX_VALUE);
}

/** The extremes of evenly spread cases. `size` also counts those without readings. */
export function sampleExtremes({ values, valueStart, length }: Channel): {
  size: number;
  curves: Extremes[];
} {
  const size = Math.min(length.length, MOST_CURVES);
  const curves: Extremes[] = [];
  for (let k = 0; k < size; k++) {
    const i = Math.floor((k * length.length) / size);
    let [low, high, sum, count] = [Infinity, -Infinity, 0, 0];
    for (let at = valueStart[i], end = at + length[i]; at < end; at++) {
      const value = values[at];
      if (Number.isNaN(value)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
      sum += value;
      count++;
    }
    if (count > 0) curves.push({ low, high, mean: clamp(sum / count, low, high), count });
  }
  return { size, curves };
}

/** From a low quantile of `lows` to a high one of `highs`. */
function rangeOf(lows: ArrayLike<number>, highs: ArrayLike<number>, tail = TAIL): ValueRange | undefined {
  if (lows.length === 0) return undefined;
  const skipped = Math.floor(tail * lows.length);
  const sorted = Float64Array.from(lows).sort();
  return [
    sorted[skipped],
    (highs === lows ? sorted : Float64Array.from(highs).sort())[lows.length - 1 - skipped],
  ];
}

function fractionsOf(size: number, present: number, outside: number): InputSummary {
  return { empty: roundedFraction(size - present, size), outside: roundedFraction(outside, present) };
}

function roundedFraction(count: number, of: number): number | undefined {
  return count === 0 ? undefined : Number((count / of).toPrecision(3));
}
