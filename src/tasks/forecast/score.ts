// Forecasts beside what came next. MASE (Hyndman and Koehler, 2006) divides a series' mean absolute error by that of
// repeating the value a season earlier, so that series of any size can be averaged.
import { InputError } from "../../common/errors.js";
import { Random } from "../../common/random.js";
import type { Dataset } from "../../data/dataset.js";
import { drawn } from "../../data/windows/select.js";
import { extentOf } from "../../math/bounds.js";
import { range } from "../../math/matrix.js";
import { mean } from "../../math/statistics.js";
import { Errors, type RegressionMetrics, unitOf } from "../regress/metrics.js";
import { scoresOf } from "../scoring.js";
import type { Guess, Prediction, Scores } from "../task.js";
import { cleaned } from "./local/clean.js";
import { seasonalNaive } from "./local/local.js";
import { remainingOf, seasonsIn, valuesAfter, valuesBefore, windowsOf } from "./series.js";

const MOST_SCORED = { origins: 20_000, values: 1_000_000 };
/** A gap in the last cycle is filled from so many. */
const CYCLES_TO_FILL = 20;
const WORST_SERIES = 10;

export interface ForecastMetrics extends RegressionMetrics {
  /** The mean over the series. NaN if none ever differed from a season earlier. */
  mase: number;
  /** The same at each lead. */
  maseByLead: number[];
  targets?: ({ name: string; cases: number } & ForecastMetrics)[];
}

export interface SeriesScore {
  /** The unit, where the recording names its units. */
  id?: string;
  target: string;
  mase: number;
  baselineMase: number;
}

export interface ForecastScores extends Scores<"forecast", ForecastMetrics> {
  /** Of several series, those with the highest MASE, the worst first. */
  worstSeries: SeriesScore[];
}

/** The origins that have a whole horizon after them and, where the series is long enough, a whole window before. */
export function scorableOrigins(dataset: Dataset): Int32Array {
  const { panel, units, rows, windowing } = windowsOf(dataset);
  const remaining = remainingOf(dataset);
  const window = windowing.defaultWindow && "rows" in windowing.window ? windowing.window.rows : 0;
  const cases = range(0, dataset.size).filter(
    (i) =>
      remaining[i] >= panel.horizon &&
      (rows[i] + 1 >= window || remaining[i] === panel.horizon) &&
      panel.series[units[i]].targets.some((own) =>
        own.subarray(rows[i] + 1, rows[i] + 1 + panel.horizon).some(Number.isFinite),
      ),
  );
  if (cases.length === 0) {
    const needed = windowing.defaultWindow ? "its horizon and one row" : "the window and the horizon";
    throw new InputError(`The recording is shorter than ${needed} together.`);
  }
  return drawn(
    cases,
    Math.min(MOST_SCORED.origins, Math.ceil(MOST_SCORED.values / panel.horizon)),
    new Random(0),
  );
}

/** The seasonal naive forecast from each case, target after target. */
export function naiveForecasts(dataset: Dataset): Prediction[] {
  const { panel, windowing } = windowsOf(dataset);
  const [season = 1] = seasonsIn(windowing);
  return Array.from({ length: dataset.size }, (_, i) => ({
    prediction: panel.targets.flatMap((_, target) => {
      const recent = valuesBefore(dataset, i, target, season);
      const history = recent.includes(Number.NaN)
        ? cleaned(valuesBefore(dataset, i, target, CYCLES_TO_FILL * season), season)
        : recent;
      return Array.from(seasonalNaive(history, season, panel.horizon));
    }),
  }));
}

/** The mean absolute difference from a season earlier, or from the row before in a series shorter than that. */
function scaleOf(values: Float64Array, season: number): number {
  const lag = values.length > season ? season : 1;
  return mean(
    values
      .subarray(lag)
      .map((value, t) => Math.abs(value - values[t]))
      .filter(Number.isFinite),
  );
}

/** One target of one unit, with the places of its guesses. */
interface Scored {
  unit: number;
  target: number;
  places: number[];
  scale: number;
}

export function scoreForecasts(dataset: Dataset, guesses: readonly Guess[]): ForecastScores {
  const { panel, units, rows, windowing } = windowsOf(dataset);
  const { horizon, targets } = panel;
  const [season = 1] = seasonsIn(windowing);
  const actual = guesses.map(({ index }) =>
    targets.flatMap((_, target) => Array.from(valuesAfter(dataset, index, target))),
  );
  const byUnit = new Map<number, number[]>();
  guesses.forEach(({ index }, place) => {
    if (!byUnit.get(units[index])?.push(place)) byUnit.set(units[index], [place]);
  });
  const series = [...byUnit].flatMap(([unit, places]) => {
    // The scale is of the rows before the first origin, or of half of those before the last.
    const [first, last] = extentOf(places.map((place) => rows[guesses[place].index] + 1));
    const end = Math.max(first, Math.ceil(last / 2));
    return panel.series[unit].targets.map((values, target) => ({
      unit,
      target,
      places,
      scale: scaleOf(values.subarray(0, end), season),
    }));
  });
  const unit = unitOf(Float64Array.from(actual.flat()));

  const measure = (
    some: readonly Scored[],
    predicted: readonly Prediction[],
  ): ForecastMetrics & { cases: number } => {
    const errors = new Errors(unit);
    const [sums, counts] = [new Float64Array(horizon), new Float64Array(horizon)];
    const mases: number[] = [];
    for (const { target, places, scale } of some) {
      let [sum, count] = [0, 0];
      for (const place of places) {
        const { prediction, lower, upper } = predicted[place] as Record<
          "prediction" | "lower" | "upper",
          number[] | undefined
        >;
        for (let lead = 0, at = target * horizon; lead < horizon; lead++, at++) {
          const [value, guess] = [actual[place][at], prediction?.[at] as number];
          if (Number.isNaN(value - guess)) continue;
          errors.add(at, value, guess, lower?.[at], upper?.[at]);
          if (!(scale > 0)) continue;
          const error = Math.abs(value - guess) / scale;
          [sum, count] = [sum + error, count + 1];
          sums[lead] += error / places.length;
          counts[lead] += 1 / places.length;
        }
      }
      if (count > 0) mases.push(sum / count);
    }
    const maseByLead = Array.from(sums, (sum, lead) => sum / counts[lead]);
    return { mase: mean(mases), ...errors.metrics(), maseByLead, cases: errors.count };
  };

  const scores = scoresOf(guesses, actual, 0, (predicted): ForecastMetrics => {
    const { cases: _, ...all } = measure(series, predicted);
    if (targets.length === 1) return all;
    const each = targets.map((name, k) => ({
      name,
      ...measure(
        series.filter(({ target }) => target === k),
        predicted,
      ),
    }));
    return { ...all, r2: mean(each.map(({ r2 }) => r2)), targets: each };
  });
  const [ours, naive] = [guesses.map(({ predicted }) => predicted), guesses.map(({ baseline }) => baseline)];
  const worstSeries = (byUnit.size > 1 ? series : [])
    .map((one) => ({ one, mase: measure([one], ours).mase }))
    .filter(({ mase }) => mase > 0)
    .sort((a, b) => b.mase - a.mase)
    .slice(0, WORST_SERIES)
    .map(({ one, mase }) => ({
      id: dataset.ids?.values[guesses[one.places[0]].index] ?? `${one.unit + 1}`,
      target: targets[one.target],
      mase,
      baselineMase: measure([one], naive).mase,
    }));
  const baselineName = season > 1 ? `seasonal naive: the value ${season} rows before` : undefined;
  return { task: "forecast", ...scores, worstSeries, ...(baselineName && { baselineName }) };
}
