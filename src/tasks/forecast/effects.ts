// The effects of known inputs on a target: the regression of a regression with smoothed errors (Hyndman and
// Athanasopoulos, 2021, chapter 10). They are taken out of a history, and put into its forecast.
import * as v from "valibot";
import { finite, wholeNumber } from "../../common/options.js";
import { DAY } from "../../data/calendar/dates.js";
import type { Series } from "../../data/windows/panel.js";
import { phaseOf } from "../../features/dates.js";
import { clamp, extentOf } from "../../math/bounds.js";
import { dot } from "../../math/statistics.js";

/** How one known input is read. */
export interface KnownCode {
  mean: number;
  scale: number;
  /** Where its effect may bend, in scaled units. */
  knots: number[];
  /** It was always above 0, so that its logarithm is a term too: a price's effect then holds at any level. */
  isPositive: boolean;
}

/** The terms of the regression: linear splines of the inputs. */
export interface Terms {
  /** An input enters as its mean over each of these numbers of rows, since an effect such as heat's builds up. */
  spans: number[];
  /** Each term's weight varies over the day with this many harmonics. */
  harmonics: number;
}

export interface Effects extends Terms {
  weights: Float64Array;
  /** Whether they multiply the target, or add to it. */
  multiply: boolean;
}

export const knownCodeSchema: v.GenericSchema<KnownCode> = v.object({
  mean: finite,
  scale: finite,
  knots: v.array(finite),
  isPositive: v.boolean(),
});
export const effectsSchema: v.GenericSchema<Effects> = v.object({
  spans: v.array(wholeNumber(1)),
  harmonics: wholeNumber(0),
  weights: v.instance(Float64Array),
  multiply: v.boolean(),
});

/** Inputs stop at this many standard deviations, and effects that multiply at this logarithm. */
const FURTHEST = { input: 30, effect: 4 };
/** Before logarithms, a series is raised above 0 by this fraction of its mean size. */
const RAISE = 0.05;

/** An input's scaled mean over the rows up to `row`. A missing value is taken as the usual one. */
export function scaledMean({ mean, scale }: KnownCode, values: Float64Array, row: number, rows = 1): number {
  let sum = 0;
  for (let t = row - rows + 1; t <= row; t++)
    sum += clamp((values[Math.max(0, t)] - mean) * scale, -FURTHEST.input, FURTHEST.input) || 0;
  return sum / rows;
}

export function termCount(codes: readonly KnownCode[], { spans, harmonics }: Terms): number {
  const plain = codes.reduce(
    (sum, { knots, isPositive }) => sum + spans.length * (1 + knots.length) + Number(isPositive),
    0,
  );
  return plain * (1 + 2 * harmonics);
}

export function writeTerms(
  codes: readonly KnownCode[],
  { spans, harmonics }: Terms,
  { known, clock }: Series,
  row: number,
  terms: Float64Array,
): void {
  let at = 0;
  codes.forEach((code, c) => {
    for (const span of spans) {
      const value = scaledMean(code, known[c], row, span);
      terms[at++] = value;
      for (const knot of code.knots)
        terms[at++] = knot < 0 ? Math.min(0, value - knot) : Math.max(0, value - knot);
    }
    if (code.isPositive) terms[at++] = known[c][row] > 0 ? Math.log(known[c][row] / code.mean) : 0;
  });
  const plain = at;
  for (let k = 1; k <= harmonics; k++) {
    const angle = 2 * Math.PI * k * phaseOf(clock?.[row] ?? Number.NaN, DAY);
    for (const wave of [Math.cos(angle), Math.sin(angle)])
      for (let j = 0; j < plain; j++) terms[at++] = (terms[j] * wave) / k || 0;
  }
}

/** Makes the function that gives the summed effect in each of some rows of a series. No row's is worked out twice. */
export function effectsIn(
  effects: Effects,
  codes: readonly KnownCode[],
  series: Series,
): (from: number, to: number) => Float64Array {
  const terms = new Float64Array(effects.weights.length);
  const sums = new Float64Array(series.known[0].length).fill(Number.NaN);
  return (from, to) => {
    for (let row = from; row < to; row++) {
      if (!Number.isNaN(sums[row])) continue;
      writeTerms(codes, effects, series, row, terms);
      sums[row] = dot(effects.weights, terms);
    }
    return sums.subarray(from, to);
  };
}

/** What to add to a history to take its logarithm. */
export function raiseOf(values: Float64Array): number {
  let size = 0;
  for (let t = 0; t < values.length; t++) size += Math.abs(values[t]);
  return (RAISE * size) / values.length - Math.min(0, extentOf(values)[0]);
}

/** What puts effects into a forecast: at each lead it is multiplied by a factor, and an offset is added. */
export interface Adjustment {
  factors: Float64Array;
  offsets: Float64Array;
}

/** A history without the `effects` of its rows, and those of the rows after it. They count from their mean in the history. */
export function withoutEffects(
  readings: Float64Array,
  effects: Float64Array,
  multiply: boolean,
): [Float64Array, Adjustment] {
  const { length } = readings;
  let mean = 0;
  for (let t = 0; t < length; t++) mean += effects[t] / length;
  const raise = raiseOf(readings);
  const factorAt = (t: number): number =>
    multiply ? Math.exp(clamp(effects[t] - mean, -FURTHEST.effect, FURTHEST.effect)) : 1;
  const offsetAt = (t: number, factor: number): number =>
    multiply ? raise * (factor - 1) : effects[t] - mean;
  const values = new Float64Array(length);
  for (let t = 0; t < length; t++) {
    const factor = factorAt(t);
    values[t] = (readings[t] - offsetAt(t, factor)) / factor;
  }
  const factors = new Float64Array(effects.length - length).map((_, k) => factorAt(length + k));
  return [values, { factors, offsets: factors.map((factor, k) => offsetAt(length + k, factor)) }];
}
