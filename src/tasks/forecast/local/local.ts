// Local forecasters: those that are fitted anew to each history, and so store nothing.
import { type Autoregression, autoregress, reachesSeason } from "./autoregression.js";
import { type Decomposition, decompose } from "./decompose.js";
import { type Smoothed, slopeOf, smooth } from "./smoothing.js";

/** One series up to an origin, with the fits that several forecasters share. */
export interface History extends Decomposition {
  /** At least one, and no gaps. */
  values: Float64Array;
  /** In whole rows, the shortest first. */
  seasons: readonly number[];
  horizon: number;
  smoothed: Smoothed;
  autoregression: Autoregression;
}

/** Seasons multiply a series that `isPositive`, and its autoregression is of logarithms. */
export function historyOf(
  values: Float64Array,
  seasons: readonly number[],
  horizon: number,
  isPositive: boolean,
): History {
  const parts = decompose(values, seasons, horizon, isPositive);
  return {
    values,
    seasons,
    horizon,
    ...parts,
    smoothed: smooth(parts.adjusted, horizon),
    autoregression: reachesSeason(values.length, seasons)
      ? autoregress(values, seasons, horizon, isPositive)
      : adjustedAutoregression(parts, horizon, isPositive),
  };
}

function adjustedAutoregression(parts: Decomposition, horizon: number, takesLogs: boolean): Autoregression {
  const { forecast, errors } = autoregress(parts.adjusted, [], horizon, takesLogs);
  return {
    forecast: withSeasons(parts, (k) => forecast[k]),
    errors: errors.map((error, k) => error * parts.factors[k] * parts.optimism),
  };
}

/** The last cycle over and over, or the last value where there is no whole cycle. */
export function seasonalNaive(values: Float64Array, season: number, horizon: number): Float64Array {
  const period = season <= values.length ? season : 1;
  return new Float64Array(horizon).map((_, k) => values[values.length - period + (k % period)]);
}

function withSeasons(
  { factors, offsets }: Decomposition,
  adjustedAt: (lead: number) => number,
): Float64Array {
  return factors.map((factor, k) => adjustedAt(k) * factor + offsets[k]);
}

/** Simple smoothing with half the slope of the trend line as its drift (Hyndman and Billah, 2003). */
function theta(history: History): Float64Array {
  const { adjusted, smoothed } = history;
  const { level, gain } = smoothed;
  const drift = slopeOf(adjusted) / 2;
  const lag = (1 - (1 - gain) ** adjusted.length) / gain;
  return withSeasons(history, (k) => level + drift * (k + lag));
}

/** A random walk that goes on by its mean step, which continues a straight line exactly. */
function drift(history: History): Float64Array {
  const { adjusted } = history;
  const last = adjusted[adjusted.length - 1];
  const step = (last - adjusted[0]) / (adjusted.length - 1) || 0;
  return withSeasons(history, (k) => last + step * (k + 1));
}

/** The gains of the chance of a demand and of its size. */
const DEMAND_GAINS = { chance: 0.1, size: 0.1 };

/** The chance of a demand times its size, each smoothed apart (Teunter, Syntetos and Babai, 2011). */
function intermittent({ values, horizon }: History): Float64Array {
  let [chance, size, demands] = [0, 0, 0];
  for (let t = 0; t < values.length; t++) {
    const occurs = Number(values[t] !== 0);
    chance += Math.max(DEMAND_GAINS.chance, 1 / (t + 1)) * (occurs - chance);
    if (occurs) size += Math.max(DEMAND_GAINS.size, 1 / ++demands) * (values[t] - size);
  }
  return new Float64Array(horizon).fill(chance * size);
}

/** Each gives a value for every lead. Stored models name them, and their order is that of the global ones' inputs. */
export const LOCAL = {
  persistence: ({ values, horizon }) => seasonalNaive(values, 1, horizon),
  "seasonal naive": ({ values, seasons, horizon }) => seasonalNaive(values, seasons[0] ?? 1, horizon),
  drift,
  "exponential smoothing": (history) => withSeasons(history, (k) => history.smoothed.forecast[k]),
  Theta: theta,
  "intermittent demand": intermittent,
  autoregression: ({ autoregression }) => autoregression.forecast,
} satisfies Record<string, (history: History) => Float64Array>;

export type LocalName = keyof typeof LOCAL;
export const LOCAL_NAMES = Object.keys(LOCAL) as LocalName[];
