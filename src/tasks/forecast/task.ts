import * as v from "valibot";
import { OptionError } from "../../common/errors.js";
import { amount, score } from "../../common/format.js";
import { counted, listOf, quote } from "../../common/text.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { checkKnown } from "../../data/windows/known.js";
import { lastWindows } from "../../data/windows/select.js";
import { timeInWords, timeOf } from "../../data/windows/times.js";
import { type Residuals, residualsSchema } from "../../ensemble/calibration.js";
import { describeMembers } from "../../ensemble/member.js";
import { type CurveDecoder, valuesSchema } from "../../features/targets/decoder.js";
import { type RegressionPrediction, valueColumns, withIntervals } from "../regress/task.js";
import { NO_BETTER } from "../scoring.js";
import type { Prediction, PredictOptions, Predictor, TaskKind } from "../task.js";
import {
  type Blend,
  blendSchema,
  describeBlend,
  PERSISTENCE_ALONE,
  predictBlend,
  usesMembers,
} from "./blend.js";
import { type ForecastScores, naiveForecasts, scorableOrigins, scoreForecasts } from "./score.js";
import { windowsOf } from "./series.js";
import { levelsIn } from "./windows.js";

export interface ForecastTask {
  kind: "forecast";
  /** The times to forecast, counted from the origin. */
  leads: Float64Array;
  /** One for each target. Without them the members forecast alone, as in a comparison of trainers or a version-1 model. */
  blends?: Blend[];
  /** What turns the members' outputs into changes, and the errors of members that forecast alone. */
  decoder?: CurveDecoder;
  residuals?: Residuals;
}

type Detail = RegressionPrediction<number[]>;

const NAMED_SERIES = 3;

function predictInDetail(
  { task, members }: Predictor<ForecastTask>,
  dataset: Dataset,
  options: PredictOptions,
): Detail[] {
  if (dataset.size === 0) return [];
  const { blends, decoder } = task;
  if (blends) {
    const each = blends.map((blend) => predictBlend(blend, { members, decoder }, dataset, options));
    return each.length === 1
      ? each[0]
      : each[0].map((first, i) => reshaped(first, (of) => each.flatMap((own) => of(own[i]))));
  }
  const alone = { ...task, decoder: decoder as CurveDecoder };
  const levels = levelsIn(dataset, alone.decoder);
  return withIntervals({ task: alone, members }, dataset, { ...options, times: undefined }).map((one, i) =>
    reshaped(one as Detail, (of) => levels(of(one as Detail), i)),
  );
}

/** A prediction with the parts that `like` has. `make` is given the function that reads one part, and makes its values. */
function reshaped(like: Detail, make: (of: (detail: Detail) => number[]) => number[]): Detail {
  return {
    prediction: make(({ prediction }) => prediction),
    ...(like.lower && { lower: make(({ lower = [] }) => lower), upper: make(({ upper = [] }) => upper) }),
    ...(like.quantiles && {
      quantiles: like.quantiles.map((_, k) => make(({ quantiles = [] }) => quantiles[k])),
    }),
  };
}

const hasIntervals = ({ blends, residuals }: ForecastTask): boolean =>
  blends !== undefined || residuals !== undefined;

/** Each unit's last origin, from which its future is forecast. */
function lastOrigins(dataset: Dataset): Int32Array {
  const last = lastWindows(windowsOf(dataset));
  checkKnown(dataset, last);
  return last;
}

export const forecast: TaskKind<ForecastTask, Detail, ForecastScores> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("forecast"),
      leads: v.instance(Float64Array),
      blends: v.optional(v.pipe(v.array(blendSchema), v.minLength(1))),
      decoder: v.optional(
        v.pipe(
          valuesSchema,
          v.check(({ kind }) => kind === "curve"),
        ),
      ),
      residuals: v.optional(residualsSchema),
    }),
    v.check(({ blends, decoder }) => decoder !== undefined || (!!blends && !blends.some(usesMembers))),
    v.check(({ blends = [] }) => blends.every(({ design }, k) => design.target === k)),
  ) as v.GenericSchema<ForecastTask>,
  outputs: ({ decoder }) => decoder?.size ?? 0,
  times: ({ leads }) => leads,
  hasIntervals,
  history: ({ blends }) => blends && Math.max(...blends.map(({ design }) => design.history)),
  describe: ({ task: { blends }, members }) =>
    blends?.map(describeBlend).join("; ") ??
    (members.length > 0 ? describeMembers(members) : PERSISTENCE_ALONE),

  predict: (predictor, dataset, options) =>
    forecast.predictInDetail(predictor, dataset, options).map(({ prediction }) => prediction),
  predictInDetail,
  forecast(dataset, predictInDetail) {
    if (!dataset.windows) return [];
    const windows = windowsOf(dataset);
    const { targets, horizon } = windows.panel;
    const last = lastOrigins(dataset);
    return predictInDetail(subset(dataset, last)).flatMap((detail, k) =>
      targets.map((target, t) => ({
        ...(dataset.ids && { id: dataset.ids.values[last[k]] }),
        ...(targets.length > 1 && { target }),
        times: Array.from({ length: horizon }, (_, lead) => timeOf(windows, last[k], lead + 1)),
        ...reshaped(detail as Detail, (of) => of(detail as Detail).slice(t * horizon, (t + 1) * horizon)),
        novelty: detail.novelty as number,
      })),
    );
  },
  table(task, dataset, { quantiles, times }) {
    if (times)
      throw new OptionError("times", "does not apply to a forecast, whose times follow the recording's.");
    const windows = windowsOf(dataset);
    const { targets, horizon } = windows.panel;
    const [fields, cellsAt] = valueColumns(hasIntervals(task), quantiles);
    const named = targets.length > 1;
    return {
      header: [...(named ? ["target"] : []), "time", ...fields],
      cases: lastOrigins(dataset),
      rowsOf: (one: Prediction, index) =>
        targets.flatMap((target, t) =>
          Array.from({ length: horizon }, (_, lead) => [
            ...(named ? [target] : []),
            timeInWords(timeOf(windows, index, lead + 1), windows, index),
            ...cellsAt(one, t * horizon + lead),
          ]),
        ),
    };
  },

  scorable: scorableOrigins,
  // The last origins have nothing after them by nature.
  skipped: () => 0,
  baseline: (_, dataset) => naiveForecasts(dataset),
  score: (_, dataset, guesses) => scoreForecasts(dataset, guesses),

  metrics: {
    mase: { label: "MASE", format: "amount" },
    mae: { label: "mean absolute error", format: "amount" },
    rmse: { label: "RMSE", format: "amount" },
    r2: { label: "R²", format: "score" },
  },
  verdict({ metrics, baseline, cases, baselineName }, targets) {
    const start = `In ${counted(cases, "forecast")} of rows that it had not seen, the model`;
    const naive = baselineName ? "Repeating the last season" : "Repeating the last value";
    if (Number.isNaN(metrics.mase))
      return [
        `${start} missed ${listOf(targets)} by `,
        `${amount(metrics.mae, 3)} on average`,
        `. ${naive} missed by ${amount(baseline.mae, 3)}.`,
      ];
    return [
      `${start} had a `,
      `MASE of ${score(metrics.mase)}`,
      `. ${naive} had ${score(baseline.mase)}; lower is better.`,
    ];
  },
  findings({ worstSeries, metrics }) {
    const named = worstSeries
      .slice(0, NAMED_SERIES)
      .map(
        ({ id = "", target, mase, baselineMase }) =>
          `${quote(id)}${metrics.targets ? ` in ${quote(target)}` : ""} (${amount(mase, 3)}; baseline ${amount(baselineMase, 3)})`,
      );
    return named.length > 0 ? [`The series with the highest MASE: ${listOf(named)}.`] : [];
  },
  doubts: ({ metrics, baseline }) => [
    !(metrics.mase < baseline.mase || metrics.rmse < baseline.rmse) && baseline.rmse > 0 && NO_BETTER,
  ],
  departure: "trend",
  words: {
    noun: "forecast",
    method: "a forward backtest",
    baseline: "persistence: the last value",
    title: (targets) => `Forecasting ${targets}`,
  },
  sections: ["forecasts", "anatomy"],
};
