// Classical seasonal adjustment (Hyndman and Athanasopoulos, 2021, section 3.4), one season after another. We differ
// in two ways: the seasonal indices may drift from cycle to cycle, and they shrink towards 0 as far as they are noise.
import { clamp } from "../../../math/bounds.js";

/** The weights of each earlier cycle, relative to the next, among which each season chooses. */
const DISCOUNTS = [1, 0.85, 0.7, 0.5, 0.25];
/** In that choice, each cycle's error weighs this much as the next one's. */
const ERROR_DISCOUNT = 0.9;
/** Below 1, since an index holds one more cycle than the means by which its reliability is measured. */
const RELIABILITY_POWER = 0.7;

export interface Decomposition {
  /** The series without its seasons. */
  adjusted: Float64Array;
  /** For each lead: an adjusted forecast times its factor, plus its offset, has the seasons again. */
  factors: Float64Array;
  offsets: Float64Array;
  /** The indices have taken in some of the noise, so new errors are this many times those of the adjusted series. */
  optimism: number;
}

/** The rows that show a season: a cycle, and enough of the next to tell whether it repeats. */
export function rowsToShow(season: number): number {
  return season + Math.max(2, Math.ceil(season / 4));
}

export function decompose(
  values: Float64Array,
  seasons: readonly number[],
  horizon: number,
  multiplies: boolean,
): Decomposition {
  const adjusted = values.slice();
  const [factors, offsets] = [new Float64Array(horizon).fill(1), new Float64Array(horizon)];
  const { length } = values;
  let optimism = 1;
  for (const season of seasons) {
    if (length < rowsToShow(season)) break;
    const trend = movingAverage(adjusted, season);
    const deviations = new Float64Array(length);
    for (let t = 0; t < length; t++)
      deviations[t] = multiplies
        ? adjusted[t] / Math.max(trend[t], adjusted[t] / season) - 1
        : adjusted[t] - trend[t];
    const { indices, reliability } = seasonalIndices(deviations, season);
    // As in Akaike's final prediction error, for indices that are shrunk.
    const leverage = (reliability * season) / length;
    optimism *= Math.sqrt((1 + reliability * leverage) / (1 - (2 - reliability) * leverage));
    for (let t = 0; t < length; t++)
      adjusted[t] = multiplies ? adjusted[t] / (1 + indices[t]) : adjusted[t] - indices[t];
    for (let k = 0; k < horizon; k++) {
      const index = indices[length - season + (k % season)];
      if (multiplies) factors[k] *= 1 + index;
      else offsets[k] += index;
    }
  }
  return { adjusted, factors, offsets, optimism };
}

/** The centred mean over one season, which goes on in a straight line at either end. */
function movingAverage(values: Float64Array, season: number): Float64Array {
  const { length } = values;
  const half = season >> 1;
  const trend = new Float64Array(length);
  let sum = 0;
  for (let t = 0; t < 2 * half; t++) sum += values[t];
  for (let t = half; t < length - half; t++) {
    sum += values[t + half];
    trend[t] = (season % 2 ? sum : sum - (values[t - half] + values[t + half]) / 2) / season;
    sum -= values[t - half];
  }
  const [first, last] = [half, length - half - 1];
  const reach = Math.min(season, last - first);
  for (let k = 1; k <= half; k++) {
    trend[first - k] = trend[first] - (k * (trend[first + reach] - trend[first])) / reach;
    trend[last + k] = trend[last] + (k * (trend[last] - trend[last - reach])) / reach;
  }
  return trend;
}

/** For each row, a weighted mean of the deviations at its place in all cycles, the nearest weighing most. */
function seasonalIndices(
  deviations: Float64Array,
  season: number,
): { indices: Float64Array; reliability: number } {
  const { length } = deviations;
  const errors = DISCOUNTS.map((discount) => cycleAheadError(deviations, season, discount));
  const discount = DISCOUNTS[errors.indexOf(Math.min(...errors))] ?? 1;
  const [sums, weights] = [deviations.slice(), new Float64Array(length).fill(1)];
  for (let t = season; t < length; t++) {
    sums[t] += discount * sums[t - season];
    weights[t] += discount * weights[t - season];
  }
  // The later cycles' share is built up backwards, and added to the earlier ones'.
  const [later, laterWeights] = [new Float64Array(season), new Float64Array(season)];
  let [agreement, power] = [0, 0];
  for (let t = length - 1, place = 0; t >= 0; t--, place = place + 1 < season ? place + 1 : 0) {
    const [sum, weight] = [sums[t] + later[place], weights[t] + laterWeights[place]];
    const others = (sum - deviations[t]) / (weight - 1) || 0;
    agreement += others * deviations[t];
    power += others * others;
    sums[t] = sum / weight;
    later[place] = discount * (later[place] + deviations[t]);
    laterWeights[place] = discount * (laterWeights[place] + 1);
  }
  // The slope of each deviation on the mean of the others is the fraction of that mean which is not noise.
  const reliability = clamp(agreement / power || 0, 0, 1) ** RELIABILITY_POWER;
  for (let t = 0; t < length; t++) sums[t] *= reliability;
  return { indices: sums, reliability };
}

/** The absolute error of predicting each deviation from the earlier cycles, where recent errors count more. */
function cycleAheadError(deviations: Float64Array, season: number, discount: number): number {
  const means = deviations.slice(0, season);
  let [weight, error] = [1, 0];
  for (let start = season; start < deviations.length; start += season) {
    weight = discount * weight + 1;
    error *= ERROR_DISCOUNT;
    for (let k = 0, count = Math.min(season, deviations.length - start); k < count; k++) {
      const miss = deviations[start + k] - means[k];
      error += Math.abs(miss);
      means[k] += miss / weight;
    }
  }
  return error;
}
