// A forecast is a regression on the change from its window's last value. With no members, it is the naive forecast.

import * as v from "valibot";
import { OptionError } from "../../common/errors.js";
import { anchorsOf, type Dataset, subset } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { lastWindows, thinned } from "../../data/windows/select.js";
import { timeInWords, timeOf } from "../../data/windows/times.js";
import type { Windows } from "../../data/windows/windowing.js";
import { describeMembers } from "../../ensemble/member.js";
import type { CurveDecoder } from "../../features/targets/decoder.js";
import type { Matrix } from "../../math/matrix.js";
import { hasIntervals } from "../regress/intervals.js";
import type { RegressionMetrics } from "../regress/metrics.js";
import {
  presentation,
  type Regression,
  type RegressionPrediction,
  rawOutputs,
  regressionSchema,
  scoreValues,
  valueColumns,
  valuesOf,
  withIntervals,
} from "../regress/task.js";
import { casesWithTarget } from "../scoring.js";
import type { Forecast, Scores, TaskKind } from "../task.js";

export interface ForecastTask extends Regression {
  kind: "forecast";
  /** Its times are the leads. */
  decoder: CurveDecoder;
}

/** Makes the function that turns a window's changes into values. */
function levelsIn(
  { channels, target }: Dataset,
  { name }: CurveDecoder,
): (changes: unknown, index: number) => number[] {
  const own = channels.find((channel) => channel.name === name) ?? channels[0];
  const anchors = anchorsOf(target);
  return (changes, index) => {
    const last = anchors?.[index] ?? readingsAt(own, index).values.at(-1) ?? 0;
    return (changes as number[]).map((change) => last + change);
  };
}

export function forecastsOf(
  decoder: CurveDecoder,
  outputs: Matrix,
  dataset: Dataset,
  times?: ArrayLike<number>,
): number[][] {
  return valuesOf(decoder, outputs, times).map(levelsIn(dataset, decoder));
}

export const forecast: TaskKind<
  ForecastTask,
  RegressionPrediction<number[]>,
  Scores<"forecast", RegressionMetrics>
> = {
  schema: v.pipe(
    regressionSchema("forecast"),
    v.check(({ decoder }) => decoder.kind === "curve"),
  ) as v.GenericSchema<ForecastTask>,
  outputs: ({ decoder }) => decoder.size,
  times: ({ decoder }) => decoder.times,
  hasIntervals,
  describe: ({ members }) =>
    members.length > 0 ? describeMembers(members) : "persistence, since no model clearly beat the last value",

  predict: (predictor, dataset, { times }) =>
    forecastsOf(predictor.task.decoder, rawOutputs(predictor, dataset), dataset, times),
  predictInDetail(predictor, dataset, options) {
    const levels = levelsIn(dataset, predictor.task.decoder);
    return withIntervals(predictor, dataset, options).map(({ prediction, lower, upper, quantiles }, i) => ({
      prediction: levels(prediction, i),
      ...(lower !== undefined && { lower: levels(lower, i), upper: levels(upper, i) }),
      ...(quantiles && { quantiles: quantiles.map((changes) => levels(changes, i)) }),
    }));
  },
  forecast(dataset, predictInDetail) {
    const { windows, ids } = dataset;
    if (!windows) return [];
    const last = lastWindows(windows);
    return predictInDetail(subset(dataset, last)).map(({ time: _, ...detail }, k) => ({
      ...(ids && { id: ids.values[last[k]] }),
      times: (detail.prediction as number[]).map((_, lead) => timeOf(windows, last[k], lead + 1)),
      ...(detail as Omit<Forecast, "times">),
    }));
  },
  table(task, dataset, { quantiles, times }) {
    if (times)
      throw new OptionError("times", "does not apply to a forecast, whose times follow the recording's.");
    const windows = dataset.windows as Windows;
    const [fields, cellsAt] = valueColumns(task, quantiles);
    return {
      header: ["time", ...fields],
      cases: lastWindows(windows),
      rowsOf: (one, index) =>
        Array.from(task.decoder.times, (_, k) => [
          timeInWords(timeOf(windows, index, k + 1), windows, index),
          ...cellsAt(one, k),
        ]),
    };
  },
  responses: (predictor) => (dataset) => Float64Array.from(forecast.predict(predictor, dataset, {}).flat()),

  scorable: (dataset, schema) => thinned(dataset, casesWithTarget(dataset, schema)),
  // The last windows have no target by nature.
  skipped: () => 0,
  baseline: ({ decoder }, dataset) =>
    forecast.predictInDetail({ task: { kind: "forecast", decoder }, members: [] }, dataset, {}),
  score: (task, dataset, guesses) => ({ task: "forecast", ...scoreValues(task, dataset, guesses, 0) }),

  ...presentation("the last value"),
  departure: "trend",
  words: {
    noun: "forecast",
    baseline: "persistence: the last value",
    title: (targets) => `Forecasting ${targets}`,
  },
  sections: ["forecasts", "noveltyOverTime", "predictedAgainstActual", "influence", "worstValues", "anatomy"],
};
