// The scores of forecasts, written apart from the library's so that they check it.
import { mean } from "../../dist/math/statistics.js";

/** The fraction of values that a 90% interval may miss. */
const MISSED = 0.1;

export interface Forecast {
  prediction: number[];
  median: number[];
  lower?: number[];
  upper?: number[];
}

/** A method's forecasts, one for each series or origin, and the CPU time of fitting and forecasting. */
export interface Run {
  forecasts: Forecast[];
  seconds: number;
}

/** A series cut at an origin. */
export interface Split {
  past: number[];
  future: number[];
}

export type Scores = Record<string, number | undefined>;

export const geometricMean = (values: number[]): number => Math.exp(mean(values.map(Math.log)));
export const rms = (values: number[]): number => Math.sqrt(mean(values.map((value) => value ** 2)));
const meanSize = (values: number[]): number => mean(values.map(Math.abs));
const minus = (a: number[], b: number[]): number[] => a.map((value, k) => value - b[k]);
const changes = (values: number[], lag: number): number[] => minus(values.slice(lag), values);

export function seasonalNaive(splits: Split[], season: number): Run {
  const forecasts = splits.map(({ past, future }) => {
    const repeated = future.map((_, lead) => past[past.length - season + (lead % season)]);
    return { prediction: repeated, median: repeated };
  });
  return { forecasts, seconds: 0 };
}

function coverage({ future }: Split, { lower, upper }: Forecast): number {
  return lower && upper ? mean(future.map((y, k) => Number(lower[k] <= y && y <= upper[k]))) : Number.NaN;
}

/** Gneiting and Raftery (2007), eq. 43. */
function intervalScore({ future }: Split, { lower, upper }: Forecast): number {
  if (!lower || !upper) return Number.NaN;
  return mean(
    future.map((y, k) => upper[k] - lower[k] + (2 / MISSED) * Math.max(lower[k] - y, y - upper[k], 0)),
  );
}

/** The mean of a score over some splits, or nothing for a method that lacks what it needs. */
function averager(splits: Split[], { forecasts }: Run) {
  return (score: (split: Split, forecast: Forecast) => number, among = splits): number | undefined => {
    const chosen = new Set(among);
    const average = mean(splits.flatMap((split, k) => (chosen.has(split) ? score(split, forecasts[k]) : [])));
    return Number.isNaN(average) ? undefined : average;
  };
}

/** MASE (Hyndman and Koehler, 2006), and MSIS and RMSSE as in the M4 and M5 competitions, averaged over series. */
export function collectionScores(splits: Split[], season: number, run: Run): Scores {
  const average = averager(splits, run);
  const scale = ({ past }: Split): number => meanSize(changes(past, season));
  const bySize = splits.toSorted((a, b) => meanSize(a.past) - meanSize(b.past));
  const quarter = Math.ceil(splits.length / 4);
  return {
    mase: average((split, { median }) => meanSize(minus(median, split.future)) / scale(split)),
    rmsse: average(({ past, future }, own) => rms(minus(own.prediction, future)) / rms(changes(past, 1))),
    msis90: average((split, own) => intervalScore(split, own) / scale(split)),
    coverage: average(coverage),
    smallest: average(coverage, bySize.slice(0, quarter)),
    largest: average(coverage, bySize.slice(-quarter)),
    seconds: run.seconds,
  };
}

/** Scores over the origins of one series. MAPE leaves out the values that are zero. */
export function rollingScores(splits: Split[], run: Run): Scores {
  const average = averager(splits, run);
  const relative = splits.flatMap(({ future }, k) =>
    future.flatMap((y, lead) => (y === 0 ? [] : (run.forecasts[k].median[lead] - y) / y)),
  );
  return {
    mae: average(({ future }, { median }) => meanSize(minus(median, future))),
    mape: 100 * meanSize(relative),
    coverage: average(coverage),
    seconds: run.seconds,
  };
}
