import { brief, listOf, quote } from "../common/text.js";
import { median } from "../math/statistics.js";
import type { Channel, Column, Dataset } from "./dataset.js";
import { type InputSummary, isFar, isFarCurve, sampleExtremes, type ValueRange } from "./input-summary.js";
import { respeller } from "./names.js";
import type { Schema } from "./schema.js";

export interface Warning {
  /** The same for every warning of one problem in one input. */
  key: string;
  message: string;
}

/** An input is named only if cases like the training ones would look so with less than this probability. */
const SIGNIFICANCE = 0.001;
/** The fraction of empty cases that is assumed where the schema has no summary. */
const UNKNOWN_FRACTION = 0.5;

/**
 * The inputs that are empty, of unseen categories or far outside their training range in most cases.
 * The dataset has the schema's inputs, in its order.
 */
export function findMisfits({ channels, columns }: Dataset, schema: Schema): Warning[] {
  return [
    ...channels.flatMap((channel, c) => checkChannel(channel, schema.channels[c].summary)),
    ...columns.flatMap((column, c) => {
      const { summary } = schema.columns[c];
      return column.kind === "number" ? checkNumbers(column, summary) : checkCategories(column, summary);
    }),
  ];
}

function checkNumbers({ name, values }: Column & { kind: "number" }, summary?: InputSummary): Warning[] {
  const range = summary?.range;
  let [empty, far] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) empty++;
    else if (range && isFar(values[i], range)) far++;
  }
  const warnings = checkEmpty(name, empty, values.length, summary);
  if (!range || !isMost(far, values.length - empty, summary.outside)) return warnings;
  const usual = median(Array.from(values).filter((value) => isFar(value, range))) as number;
  const contrast = `about ${brief(usual)}, against ${inWords(range)}`;
  return [...warnings, farWarning(name, far, values.length - empty, contrast)];
}

function checkChannel(channel: Channel, summary?: InputSummary): Warning[] {
  const { size, curves } = sampleExtremes(channel);
  const warnings = checkEmpty(channel.name, size - curves.length, size, summary);
  const far = summary ? curves.filter((curve) => isFarCurve(curve, summary)) : [];
  if (!summary?.range || !isMost(far.length, curves.length, summary.outside)) return warnings;
  const usual = [far.map(({ low }) => low), far.map(({ high }) => high)].map(median) as ValueRange;
  const contrast = `about ${inWords(usual)}, against ${inWords(summary.range)}`;
  return [...warnings, farWarning(channel.name, far.length, curves.length, contrast)];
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

function farWarning(name: string, far: number, size: number, contrast: string): Warning {
  return {
    key: `far ${name}`,
    message:
      `${quote(name)} is far from its training range in ${casesInWords(far, size)}: ${contrast}. ` +
      "Is it in the same units?",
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
  return `${brief(low)} to ${brief(high)}`;
}
