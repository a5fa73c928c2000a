// How the held-out cases' scores become the quantiles that a false-alarm rate is read from.
import { quantilesOf } from "../../ensemble/calibrate.js";
import { mean, moments } from "../../math/statistics.js";
import type { Novelty } from "./novelty.js";

/**
 * Quantiles are raised by the standard error that dependence between cases adds. A short recording also overstates
 * how many of its cases are independent, so the error is doubled at `few` of them, and multiplied by at most `most`.
 */
const SHORT = { few: 15, most: 3 };
const LONGEST_LAG = 1000;

/**
 * The distribution of `scores`, which are in time order. A rank among independent cases is valid as it is (Vovk,
 * Gammerman and Shafer, 2005). Dependent ones show less of what may come, so their location and scale are both
 * taken at an upper confidence bound. The cases are worth at most `apart` independent ones.
 */
export function distributionOf(scores: Float64Array, apart: number, most: number): Omit<Novelty, "parts"> {
  const independent = Math.max(1, Math.min(apart, effectiveSize(scores)));
  const margin = Math.min(SHORT.most, 1 + (SHORT.few / independent) ** 2);
  const error = margin * Math.sqrt(1 / independent - 1 / scores.length);
  const quantiles = quantilesOf(scores, most);
  const middle = quantiles[quantiles.length >> 1];
  const { deviation } = moments(scores);
  const spread = quantiles[Math.floor(0.84 * quantiles.length)] - middle;
  return {
    quantiles: quantiles.map((score) => score + error * (spread + Math.max(0, score - middle))),
    tail: (1 + error) * deviation || 1,
    independent,
  };
}

/**
 * The number of independent values that a series is worth, from the autocorrelations of its ranks up to the first
 * that chance explains (Geyer, 1992).
 */
export function effectiveSize(series: Float64Array): number {
  const size = series.length;
  const places = new Map(Array.from(series.toSorted(), (value, k) => [value, k]));
  const ranks = series.map((value) => places.get(value) as number);
  const centre = mean(ranks);
  const covariance = (lag: number): number => {
    let sum = 0;
    for (let k = lag; k < size; k++) sum += (ranks[k] - centre) * (ranks[k - lag] - centre);
    return sum;
  };
  const variance = covariance(0);
  let inflation = 1;
  for (let lag = 1; lag < Math.min(size, LONGEST_LAG); lag++) {
    const correlation = covariance(lag) / variance;
    if (!(correlation > 2 * Math.sqrt(inflation / size))) break;
    inflation += 2 * correlation;
  }
  return size / inflation;
}
