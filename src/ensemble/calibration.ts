import * as v from "valibot";
import { positive } from "../common/options.js";
import { argmax } from "../math/statistics.js";

/** The fraction of true values that intervals hold by default. */
export const DEFAULT_LEVEL = 0.9;

/** Outputs below this are treated as equal to it, so that their logarithms stay finite. */
export const SMALLEST_OUTPUT = 1e-12;

/**
 * Probabilities are the softmax of `inverseTemperature` × the scores, which keeps their order. The scores are
 * the outputs, or their logarithms where the outputs are already probabilities between 0 and 1.
 */
export interface Temperature {
  logarithmic: boolean;
  inverseTemperature: number;
}

/** The sizes of held-out errors. */
export interface Residuals {
  /** Per predicted number, or per time of a curve: the RMS error, in the user's units. */
  scales: Float64Array;
  /** Ascending absolute errors in units of their scale: a list per number, or one for a whole curve. */
  quantiles: Float64Array[];
}

export const temperatureSchema: v.GenericSchema<Temperature> = v.object({
  logarithmic: v.boolean(),
  inverseTemperature: positive,
});

export const residualsSchema: v.GenericSchema<Residuals> = v.object({
  scales: v.instance(Float64Array),
  quantiles: v.pipe(v.array(v.instance(Float64Array)), v.minLength(1)),
});

export function scoreOf(output: number, logarithmic: boolean): number {
  return logarithmic ? Math.log(Math.max(output, SMALLEST_OUTPUT)) : output;
}

export function probabilitiesOf(
  outputs: Float32Array,
  { logarithmic, inverseTemperature }: Temperature,
): number[] {
  const top = scoreOf(outputs[argmax(outputs)], logarithmic);
  const odds: number[] = [];
  let total = 0;
  for (let k = 0; k < outputs.length; k++) {
    odds.push(Math.exp(inverseTemperature * (scoreOf(outputs[k], logarithmic) - top)));
    total += odds[k];
  }
  return odds.map((value) => value / total);
}

/** Per value, the half-width of an interval that holds the truth with probability `level`. */
export function marginsAt({ scales, quantiles }: Residuals, level: number): Float64Array {
  return scales.map((scale, k) => scale * conformalQuantile(quantiles[k] ?? quantiles[0], level));
}

/**
 * Split conformal prediction (Lei, G'Sell, Rinaldo, Tibshirani and Wasserman, 2018): a new error falls below the
 * kth smallest of n held-out ones with probability k/(n+1). Past the largest, the tail is taken to be exponential.
 */
export function conformalQuantile(quantiles: Float64Array, level: number): number {
  const count = quantiles.length;
  const rank = level * (count + 1);
  if (rank >= count) return (quantiles[count - 1] * -Math.log(1 - level)) / Math.log(count + 1);
  const whole = Math.floor(rank);
  const below = whole === 0 ? 0 : quantiles[whole - 1];
  return below + (rank - whole) * (quantiles[whole] - below);
}
