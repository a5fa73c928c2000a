// Summarises each input in training, and names those that later cases leave empty or fill with something else.

import { brief, listOf, quote } from "../common/text.js";
import { median } from "../math/statistics.js";
import { SHORTEST_CURVE } from "./channels.js";
import type { Channel, Column, Dataset } from "./dataset.js";
import { respeller } from "./names.js";
import type { Schema } from "./schema.js";

type Range = [low: number, high: number];

/** What an input was like in training. It holds quantiles, shares and category names, and nothing of any one case. */
export interface InputSummary {
  /** The usual values or readings. */
  range?: Range;
  /** For a curve: the usual distances from its lowest reading to its highest. */
  amplitudes?: Range;
  /** The commonest categories that more than one case had. */
  categories?: string[];
  /** The share of cases that had no value. Absent means none. */
  empty?: number;
  /** The share of the others that lay far outside the ranges, or had another category. Absent means none. */
  outside?: number;
}

export interface Warning {
  /** The same for every warning of one problem in one input. */
  key: string;
  message: string;
}

/** Ranges leave out this share of cases at each end, so that a sensor's error code does not widen them. */
const TAIL = 0.01;
/** A value is far outside a range once it is this share of its width beyond it, or this share of its size. */
const MARGIN = 0.5;
/** A curve's amplitude is far outside the usual ones at this factor. */
const OTHER_AMPLITUDE = 3;
/** An input is named only if cases like the training ones would look so with less than this probability. */
const SIGNIFICANCE = 0.001;
/** The share of empty cases that is assumed where the schema has no summary. */
const UNKNOWN_SHARE = 0.5;
const MOST_CATEGORIES = 256;
const MOST_CURVES = 1000;

/** The lowest, highest and mean reading of one case, and their number. */
interface Extremes {
  low: number;
  high: number;
  mean: number;
  count: number;
}

export function summariseColumn(column: Column): InputSummary {
  const size = column.values.length;
  if (column.kind === "number") {
    const values = column.values.filter((value) => !Number.isNaN(value));
    const range = rangeOf(values, values);
    const far = values.filter((value) => isFar(value, range as Range));
    return { range, ...sharesOf(size, values.length, far.length) };
  }
  const present = column.values.filter((value) => value !== null);
  const counts = new Map<string, number>();
  for (const value of present) counts.set(value, (counts.get(value) ?? 0) + 1);
  // The share of categories seen once estimates that of new ones (Good, 1953).
  const kept = [...counts]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_CATEGORIES);
  const others = kept.reduce((left, [, count]) => left - count, present.length);
  return { categories: kept.map(([category]) => category).sort(), ...sharesOf(size, present.length, others) };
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
  return { ...summary, ...sharesOf(size, curves.length, far.length) };
}

/**
 * The inputs that are empty, of unseen categories or far outside their training range in most cases.
 * The dataset has the schema's inputs, in its order.
 */
export function findMisfits({ channels, columns }: Dataset, schema: Schema): Warning[] {
  const warnings: Warning[] = [];
  for (let c = 0; c < channels.length; c++) checkChannel(channels[c], schema.channels[c].summary, warnings);
  for (let c = 0; c < columns.length; c++) {
    const column = columns[c];
    if (column.kind === "number") checkNumbers(column, schema.columns[c].summary, warnings);
    else checkCategories(column, schema.columns[c].summary, warnings);
  }
  return warnings;
}

function checkNumbers(
  { name, values }: Column & { kind: "number" },
  summary: InputSummary | undefined,
  warnings: Warning[],
): void {
  const range = summary?.range;
  let [empty, far] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) empty++;
    else if (range && isFar(values[i], range)) far++;
  }
  if (empty > 0) checkEmpty(name, empty, values.length, summary, warnings);
  if (!range || !isMost(far, values.length - empty, summary.outside)) return;
  const usual = median(Array.from(values).filter((value) => isFar(value, range))) as number;
  const contrast = `about ${brief(usual)}, against ${inWords(range)}`;
  warnings.push(farWarning(name, far, values.length - empty, contrast));
}

function checkChannel(channel: Channel, summary: InputSummary | undefined, warnings: Warning[]): void {
  const { size, curves } = sampleExtremes(channel);
  checkEmpty(channel.name, size - curves.length, size, summary, warnings);
  if (!summary?.range) return;
  const far = curves.filter((curve) => isFarCurve(curve, summary));
  if (!isMost(far.length, curves.length, summary.outside)) return;
  const usual = [far.map(({ low }) => low), far.map(({ high }) => high)].map(median) as Range;
  const contrast = `about ${inWords(usual)}, against ${inWords(summary.range)}`;
  warnings.push(farWarning(channel.name, far.length, curves.length, contrast));
}

function checkCategories(
  { name, values }: Column & { kind: "category" },
  summary: InputSummary | undefined,
  warnings: Warning[],
): void {
  const known = summary?.categories;
  let respell: ((category: string) => string) | undefined;
  let empty = 0;
  const unseen: string[] = [];
  for (const value of values) {
    if (value === null) empty++;
    else if (known && !known.includes(value)) {
      respell ??= respeller(known);
      if (!known.includes(respell(value))) unseen.push(value);
    }
  }
  if (empty > 0) checkEmpty(name, empty, values.length, summary, warnings);
  if (!known || !isMost(unseen.length, values.length - empty, summary.outside)) return;
  const [given, trained] = [[...new Set(unseen)], known].map((some) => listOf(some.map(quote), 5));
  warnings.push({
    key: `unseen ${name}`,
    message:
      `${quote(name)} holds categories that training seldom or never saw in ` +
      `${casesInWords(unseen.length, values.length - empty)}: ${given}, against ${trained || "none"}.`,
  });
}

function checkEmpty(
  name: string,
  empty: number,
  size: number,
  summary: InputSummary | undefined,
  warnings: Warning[],
): void {
  if (!isMost(empty, size, summary ? summary.empty : UNKNOWN_SHARE)) return;
  warnings.push({
    key: `empty ${name}`,
    message: `${quote(name)} is empty in ${casesInWords(empty, size)}.`,
  });
}

function farWarning(name: string, far: number, size: number, contrast: string): Warning {
  return {
    key: `far ${name}`,
    message:
      `${quote(name)} is far from its training range in ${casesInWords(far, size)}: ${contrast}. ` +
      "Is it in the same units?",
  };
}

/** Whether `count` is most of `size`, and more than the training share explains, by the Chernoff bound. */
function isMost(count: number, size: number, trained = 0): boolean {
  const share = count / size;
  if (!(share > 0.5 && share > trained)) return false;
  const term = (seen: number, expected: number): number =>
    seen === 0 ? 0 : seen * Math.log(seen / expected);
  return Math.exp(-size * (term(share, trained) + term(1 - share, 1 - trained))) < SIGNIFICANCE;
}

function isFar(value: number, range: Range): boolean {
  const low = range[0];
  const high = range[1];
  if (value >= low && value <= high) return false;
  const width = high - low;
  const end = value < low ? low : high;
  // Smaller units bring values close to zero, which may be well within a width of the range.
  const awayFromZero = (low > 0 || high < 0) && Math.abs(end) > TAIL * width;
  return Math.abs(value - end) > MARGIN * (awayFromZero ? Math.min(width, Math.abs(end)) : width);
}

function isFarCurve(curve: Extremes, { range, amplitudes }: InputSummary): boolean {
  if (!range || !amplitudes) return false;
  if (isFar(curve.mean, range)) return true;
  const amplitude = amplitudeOf(curve);
  const shrunk = curve.count >= SHORTEST_CURVE && amplitude * OTHER_AMPLITUDE < amplitudes[0];
  return shrunk || amplitude > OTHER_AMPLITUDE * Math.max(amplitudes[1], MARGIN * (range[1] - range[0]));
}

function amplitudeOf({ low, high }: Extremes): number {
  return Math.min(high - low, Number.MAX_VALUE);
}

/** The extremes of evenly spread cases. `size` also counts those without readings. */
function sampleExtremes({ values, valueStart, length }: Channel): { size: number; curves: Extremes[] } {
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
    if (count > 0) curves.push({ low, high, mean: Math.min(Math.max(sum / count, low), high), count });
  }
  return { size, curves };
}

/** From a low quantile of `lows` to a high one of `highs`. */
function rangeOf(lows: ArrayLike<number>, highs: ArrayLike<number>): Range | undefined {
  if (lows.length === 0) return undefined;
  const skipped = Math.floor(TAIL * lows.length);
  const sorted = Float64Array.from(lows).sort();
  return [
    sorted[skipped],
    (highs === lows ? sorted : Float64Array.from(highs).sort())[lows.length - 1 - skipped],
  ];
}

function sharesOf(size: number, present: number, outside: number): Pick<InputSummary, "empty" | "outside"> {
  const share = (count: number, of: number): number | undefined =>
    count === 0 ? undefined : Number((count / of).toPrecision(3));
  return { empty: share(size - present, size), outside: share(outside, present) };
}

function casesInWords(count: number, size: number): string {
  if (size === 1) return "this case";
  return count === size ? "every case" : `${Math.floor((100 * count) / size)}% of the cases`;
}

function inWords([low, high]: Range): string {
  return `${brief(low)} to ${brief(high)}`;
}
