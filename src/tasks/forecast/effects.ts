// The effects of known inputs on a target: the regression of a regression with smoothed errors (Hyndman and
// Athanasopoulos, 2021, chapter 10). They are taken out of a history, and put into its forecast.
import * as v from "valibot";
import { finite } from "../../common/options.js";
import { clamp } from "../../math/bounds.js";

/** How one known input is read. */
export interface KnownCode {
  mean: number;
  scale: number;
  /** Where its effect may bend, in scaled units. */
  knots: number[];
  /** It was always above 0, so that its logarithm is a term too: a price's effect then holds at any level. */
  isPositive: boolean;
}

export interface Effects {
  /** For each term of each input. */
  weights: Float32Array;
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
  weights: v.instance(Float32Array),
  multiply: v.boolean(),
});

/** Inputs stop at this many standard deviations, and effects that multiply at this logarithm. */
const FURTHEST = { input: 30, effect: 4 };
/** Before logarithms, a series is raised above 0 by this fraction of its mean size. */
const RAISE = 0.05;

/** A missing value is taken as the mean. */
export function standardised({ mean, scale }: KnownCode, value: number): number {
  return clamp((value - mean) * scale, -FURTHEST.input, FURTHEST.input) || 0;
}

export function termCount(codes: readonly KnownCode[]): number {
  return codes.reduce((sum, { knots, isPositive }) => sum + 1 + knots.length + Number(isPositive), 0);
}

/** Writes a row's linear spline terms. */
export function writeTerms(
  codes: readonly KnownCode[],
  known: Float64Array[],
  row: number,
  terms: Float64Array,
): void {
  let at = 0;
  for (let c = 0; c < codes.length; c++) {
    const { mean, knots, isPositive } = codes[c];
    const value = standardised(codes[c], known[c][row]);
    terms[at++] = value;
    for (const knot of knots) terms[at++] = Math.max(0, value - knot);
    if (isPositive) terms[at++] = known[c][row] > 0 ? Math.log(known[c][row] / mean) : 0;
  }
}

/** The summed effect in each of some rows of a series. */
export function effectsIn(
  { weights }: Effects,
  codes: readonly KnownCode[],
  known: Float64Array[],
  from: number,
  to: number,
): Float64Array {
  const terms = new Float64Array(weights.length);
  return new Float64Array(to - from).map((_, k) => {
    writeTerms(codes, known, from + k, terms);
    let sum = 0;
    for (let j = 0; j < terms.length; j++) sum += weights[j] * terms[j];
    return sum;
  });
}

/** What to add to a history to take its logarithm. */
export function raiseOf(values: Float64Array): number {
  let [size, least] = [0, 0];
  for (const value of values) [size, least] = [size + (Math.abs(value) || 0), value < least ? value : least];
  return (RAISE * size) / values.length - least;
}

/**
 * A history without the `effects` of its rows, and the function that puts those of the rows after it into a value.
 * Effects count from their mean in the history.
 */
export function withoutEffects(
  values: Float64Array,
  effects: Float64Array,
  multiply: boolean,
): [Float64Array, (value: number, row: number) => number] {
  let mean = 0;
  for (let t = 0; t < values.length; t++) mean += effects[t] / values.length;
  if (!multiply)
    return [
      values.map((value, t) => value - (effects[t] - mean)),
      (value, row) => value + effects[row] - mean,
    ];
  const raise = raiseOf(values);
  const factors = effects.map((effect) => Math.exp(clamp(effect - mean, -FURTHEST.effect, FURTHEST.effect)));
  return [
    values.map((value, t) => (value + raise) / factors[t] - raise),
    (value, row) => (value + raise) * factors[row] - raise,
  ];
}
