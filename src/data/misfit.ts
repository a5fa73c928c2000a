import { brief, listOf, quote } from "../common/text.js";
import { median } from "../math/statistics.js";
import { SHORTEST_CURVE } from "./channels.js";
import type { Channel, Column, Dataset } from "./dataset.js";
import { subsetChannel } from "./dataset.js";
import type { Extremes } from "./input-summary.js";
import {
  amplitudeOf,
  type InputSummary,
  isFar,
  isFarCurve,
  isOtherLength,
  sampleExtremes,
  type ValueRange,
} from "./input-summary.js";
import { respeller } from "./names.js";
import type { ChannelSchema, Schema } from "./schema.js";

export interface Warning {
  /** The same for every warning of one problem in one input. */
  key: string;
  message: string;
}

/** What readings far from the training range mean to a task: a mistake, a series' own trend, or a fault to detect. */
export type Departure = "mistake" | "trend" | "fault";

/** An input is named only if cases like the training ones would look so with less than this probability. */
const SIGNIFICANCE = 0.001;
/** The fraction of empty cases that is assumed where the schema has no summary. */
const UNKNOWN_FRACTION = 0.5;
/** The same for curves that happen to be half as long as the longest. */
const HALF_BY_CHANCE = 0.1;
/** A trend may take a series this many widths beyond its training range, and its amplitude this factor. */
const TREND_WIDTHS = 5;
const TREND_AMPLITUDE = 1.5;
/** Fewer cases than this may share a value by chance. */
const FEWEST_STUCK = 10;

/**
 * The inputs that are empty, of unseen categories, of another length or far outside their training range in most cases.
 * The dataset has the schema's inputs, in its order.
 */
export function findMisfits(
  { channels, columns }: Dataset,
  schema: Schema,
  departure: Departure = "mistake",
): Warning[] {
  // Plain loops, since this runs for every row that a server predicts.
  const warnings: Warning[] = [];
  for (let c = 0; c < channels.length; c++) {
    const trained = schema.channels[c];
    warnings.push(
      ...checkChannel(channels[c], departure, trained.summary),
      ...checkLengths(channels[c], trained),
    );
  }
  for (let c = 0; c < columns.length; c++) {
    const column = columns[c];
    const { summary } = schema.columns[c];
    const own =
      column.kind === "number" ? checkNumbers(column, departure, summary) : checkCategories(column, summary);
    if (own.length > 0) warnings.push(...own);
  }
  return warnings;
}

function checkNumbers(
  { name, values }: Column & { kind: "number" },
  departure: Departure,
  summary?: InputSummary,
): Warning[] {
  const range = summary?.range;
  let [empty, far] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) empty++;
    else if (range && isFar(values[i], range)) far++;
  }
  const warnings = checkEmpty(name, empty, values.length, summary);
  if (!range || !isMost(far, values.length - empty, summary.outside)) return warnings;
  const outside = values.filter((value) => isFar(value, range));
  const usual = median(outside) as number;
  if (isOneValue(outside, range)) return [...warnings, stuckWarning(name, far, values.length - empty)];
  const contrast = `about ${brief(usual)}, against ${inWords(range)}`;
  return [...warnings, farWarning(name, far, values.length - empty, contrast, departure)];
}

function checkChannel(channel: Channel, departure: Departure, summary?: InputSummary): Warning[] {
  const { size, curves } = sampleExtremes(channel);
  const warnings = checkEmpty(channel.name, size - curves.length, size, summary);
  if (!summary?.range) return warnings;
  const outside = curves.filter((curve) => isFarCurve(curve, summary));
  const far = departure === "trend" ? beyondTrend(outside, channel, summary) : outside;
  if (!isMost(far.length, curves.length, summary.outside)) return warnings;
  if (areStuck(far, summary)) return [...warnings, stuckWarning(channel.name, far.length, curves.length)];
  const usual = [far.map(({ low }) => low), far.map(({ high }) => high)].map(median) as ValueRange;
  const contrast = `about ${inWords(usual)}, against ${inWords(summary.range)}`;
  return [...warnings, farWarning(channel.name, far.length, curves.length, contrast, departure)];
}

/** Whether most of the curves are flat, or all have one value, unlike in training. No change of units does that. */
function areStuck(curves: Extremes[], { range, amplitudes }: InputSummary): boolean {
  const flat = curves.filter(({ low, high }) => low === high);
  if (2 * flat.length <= curves.length || !range || !amplitudes) return false;
  if (amplitudes[1] > 0) return flat.some(({ count }) => count >= SHORTEST_CURVE);
  return isOneValue(
    flat.map(({ low }) => low),
    range,
  );
}

/** Whether several values are all the same, where those of training varied. */
function isOneValue(values: ArrayLike<number>, [low, high]: ValueRange): boolean {
  return high > low && values.length >= FEWEST_STUCK && new Set(Array.from(values)).size === 1;
}

/**
 * The windows among `far` that no trend explains. A trend moves a series' level, while other units also change
 * its amplitude or move it much further. A recording that starts like training has got where it is by itself.
 */
function beyondTrend(far: Extremes[], channel: Channel, summary: InputSummary): Extremes[] {
  const { range, amplitudes } = summary;
  if (far.length === 0 || !range || !amplitudes) return far;
  const isRescaled = (curve: Extremes): boolean =>
    amplitudeOf(curve) > amplitudes[1] * TREND_AMPLITUDE ||
    amplitudeOf(curve) < amplitudes[0] / TREND_AMPLITUDE;
  // Windows are spans of the whole recording, even where only the last is to be predicted.
  const [first] = sampleExtremes({ ...subsetChannel(channel, [0]), valueStart: Uint32Array.of(0) }).curves;
  if (first && !isFarCurve(first, summary) && !isRescaled(first)) return [];
  const reach = TREND_WIDTHS * (range[1] - range[0]);
  return far.filter(
    (curve) => isRescaled(curve) || curve.mean < range[0] - reach || curve.mean > range[1] + reach,
  );
}

/** Curves without times that are too like training's to refuse, but whose positions may mean something else. */
function checkLengths({ name, positional, length }: Channel, { end, summary }: ChannelSchema): Warning[] {
  const usual = summary?.lengths;
  if (!positional || (summary && !usual)) return [];
  const all = length.filter((count) => count > 0);
  const others = all.filter((count) =>
    usual ? isOtherLength(count, usual) : Math.abs(count - (end + 1) / 2) <= 1,
  );
  if (!isMost(others.length, all.length, summary ? summary.otherLengths : HALF_BY_CHANCE)) return [];
  const message =
    `${quote(name)} has no times and another length than in training in ${casesInWords(others.length, all.length)}: ` +
    `about ${median(others)} readings, against ${usual ? inWords(usual) : `up to ${end + 1}`}. Was it sampled at the same rate?`;
  return [{ key: `length ${name}`, message }];
}

function checkCategories({ name, values }: Column & { kind: "category" }, summary?: InputSummary): Warning[] {
  const present = values.filter((value) => value !== null);
  const warnings = checkEmpty(name, values.length - present.length, values.length, summary);
  const known = summary?.categories;
  const others = present.filter((value) => known?.includes(value) === false);
  if (!known || others.length === 0) return warnings;
  const respell = respeller(known);
  const unseen = others.filter((value) => !known.includes(respell(value)));
  if (!isMost(unseen.length, present.length, summary.outside)) return warnings;
  const [given, trained] = [[...new Set(unseen)], known].map((some) => listOf(some.map(quote), 5));
  const message =
    `${quote(name)} holds categories that training seldom or never saw in ` +
    `${casesInWords(unseen.length, present.length)}: ${given}, against ${trained || "none"}.`;
  return [...warnings, { key: `unseen ${name}`, message }];
}

function checkEmpty(name: string, empty: number, size: number, summary?: InputSummary): Warning[] {
  if (!isMost(empty, size, summary ? summary.empty : UNKNOWN_FRACTION)) return [];
  return [{ key: `empty ${name}`, message: `${quote(name)} is empty in ${casesInWords(empty, size)}.` }];
}

function stuckWarning(name: string, stuck: number, size: number): Warning {
  return {
    key: `stuck ${name}`,
    message: `${quote(name)} stays at one value in ${casesInWords(stuck, size)}, unlike in training. Is its sensor stuck?`,
  };
}

function farWarning(
  name: string,
  far: number,
  size: number,
  contrast: string,
  departure: Departure,
): Warning {
  return {
    key: `far ${name}`,
    message:
      `${quote(name)} is far from its training range in ${casesInWords(far, size)}: ${contrast}.` +
      (departure === "fault" ? "" : " Is it in the same units?"),
  };
}

/** Whether `count` is most of `size`, and more than the training fraction explains, by the Chernoff bound. */
function isMost(count: number, size: number, trained = 0): boolean {
  const fraction = count / size;
  if (!(fraction > 0.5 && fraction > trained)) return false;
  const term = (seen: number, expected: number): number =>
    seen === 0 ? 0 : seen * Math.log(seen / expected);
  return Math.exp(-size * (term(fraction, trained) + term(1 - fraction, 1 - trained))) < SIGNIFICANCE;
}

function casesInWords(count: number, size: number): string {
  if (size === 1) return "this case";
  return count === size ? "every case" : `${Math.floor((100 * count) / size)}% of the cases`;
}

function inWords([low, high]: ValueRange): string {
  if (low === high) return brief(low);
  // Beside a large offset, six digits do not tell the ends apart.
  return Math.abs(low) > 1e5 * (high - low) ? `${low} to ${high}` : `${brief(low)} to ${brief(high)}`;
}
