import { amount, score } from "../../common/format.js";
import { counted, listOf, quote } from "../../common/text.js";
import { type Dataset, subset, type Target } from "../../data/dataset.js";
import { DEFAULT_LEVEL } from "../../ensemble/calibration.js";
import { describeMembers, outputsOf } from "../../ensemble/member.js";
import { decodeValues, outputCount, type ValuesDecoder } from "../../features/targets/decoder.js";
import { interpolate } from "../../math/interpolation.js";
import { type Matrix, mapRows } from "../../math/matrix.js";
import {
  actualValue,
  casesWithTarget,
  countWithoutTarget,
  NO_BETTER,
  otherTargetError,
  scoresOf,
} from "../scoring.js";
import type { Guess, Prediction, PredictOptions, Predictor, Scores, TableLayout, TaskKind } from "../task.js";
import {
  hasIntervals,
  intervalOffsets,
  offsetsAt,
  predictedValues,
  type Regression,
  regressionSchema,
  shifted,
} from "./intervals.js";
import { curveMetrics, numberMetrics, type RegressionMetrics } from "./metrics.js";

export { type Regression, regressionSchema };

export interface RegressTask extends Regression {
  kind: "regress";
}

/** `Quantity` is a number, or an array with an entry per target or per time of a curve. */
export interface RegressionPrediction<Quantity extends number | number[] = number | number[]>
  extends Prediction {
  prediction: Quantity;
  lower?: Quantity;
  upper?: Quantity;
  quantiles?: Quantity[];
}

/** Gives decoded values the shape that the user sees. */
function shaper(
  decoder: ValuesDecoder,
  times?: ArrayLike<number>,
): (values: Float64Array) => number | number[] {
  if (decoder.kind === "curve" && times)
    return (values) => Array.from(interpolate({ times: decoder.times, values }, times));
  const single = decoder.kind === "numbers" && decoder.names.length === 1;
  return (values) => (single ? values[0] : Array.from(values));
}

export function valuesOf(
  decoder: ValuesDecoder,
  outputs: Matrix,
  times?: ArrayLike<number>,
): (number | number[])[] {
  const shape = shaper(decoder, times);
  return mapRows(outputs, (row) => shape(decodeValues(decoder, row)));
}

export function rawOutputs({ task, members }: Predictor<Regression>, dataset: Dataset): Matrix {
  return outputsOf(members, dataset, outputCount(task.decoder));
}

export function withIntervals(
  predictor: Predictor<Regression>,
  dataset: Dataset,
  { level = DEFAULT_LEVEL, quantiles, times }: PredictOptions,
): RegressionPrediction[] {
  const { task } = predictor;
  const shape = shaper(task.decoder, times);
  const rows = mapRows(rawOutputs(predictor, dataset), (row) => predictedValues(task, row));
  if (!hasIntervals(task)) return rows.map((values) => ({ prediction: shape(values) }));
  const [lower, upper] = intervalOffsets(task, level);
  const asked = quantiles?.map((quantile) => offsetsAt(task, quantile));
  return rows.map((values) => ({
    prediction: shape(values),
    lower: shape(shifted(task, values, lower)),
    upper: shape(shifted(task, values, upper)),
    ...(asked && { quantiles: asked.map((offsets) => shape(shifted(task, values, offsets))) }),
  }));
}

/** The columns of one value, and the cells of a prediction's kth value. */
export function valueColumns(
  hasIntervals: boolean,
  quantiles: readonly number[] = [],
): [string[], (prediction: Prediction, k: number) => number[]] {
  const fields = hasIntervals ? (["prediction", "lower", "upper"] as const) : (["prediction"] as const);
  return [
    [...fields, ...quantiles.map((quantile) => `quantile_${quantile}`)],
    (one, k) =>
      [...fields.map((field) => one[field]), ...(one.quantiles ?? [])].map(
        (value) => (Array.isArray(value) ? value[k] : value) as number,
      ),
  ];
}

function table(task: RegressTask, _: Dataset, { quantiles, times }: PredictOptions): TableLayout {
  const { decoder } = task;
  const [fields, cellsAt] = valueColumns(hasIntervals(task), quantiles);
  if (decoder.kind === "curve") {
    const at = Array.from(times ?? decoder.times);
    return { header: ["time", ...fields], rowsOf: (one) => at.map((time, k) => [time, ...cellsAt(one, k)]) };
  }
  const { names } = decoder;
  return {
    header: names.length === 1 ? fields : names.flatMap((name) => fields.map((field) => `${field}_${name}`)),
    rowsOf: (one) => [names.flatMap((_, k) => cellsAt(one, k))],
  };
}

export function scoreValues(
  { decoder }: Regression,
  dataset: Dataset,
  guesses: readonly Guess[],
  skipped: number,
): Omit<Scores<never, RegressionMetrics>, "task"> {
  const target = subset(
    dataset,
    guesses.map(({ index }) => index),
  ).target as Target;
  const actual = guesses.map((_, i) => actualValue(target, i));
  if (decoder.kind === "curve" && target.kind === "curve")
    return scoresOf(guesses, actual, skipped, (some) => curveMetrics(target, some, decoder.times));
  if (decoder.kind !== "numbers" || target.kind !== "numbers" || decoder.names.length !== target.names.length)
    throw otherTargetError(decoder, target);
  const scores = scoresOf(guesses, actual, skipped, (some) => numberMetrics(target, some));
  return { ...scores, warnings: weakTargets(scores.metrics) };
}

/** Names the targets whose R² is below half of the mean that stands for them all. */
function weakTargets({ r2, targets = [] }: RegressionMetrics): string[] {
  const weak = targets.filter((target) => r2 > 0 && target.r2 < r2 / 2);
  if (weak.length === 0) return [];
  const names = listOf(weak.map((target) => `${quote(target.name)} (${target.r2.toFixed(2)})`));
  return [
    `The R² of ${r2.toFixed(2)} is a mean over ${targets.length} targets, and is far lower for ${names}.`,
  ];
}

/** How scores of quantities are presented beside a baseline that always gives `trivial`. */
export function presentation(
  trivial: string,
): Pick<TaskKind<unknown, Prediction, Scores<string, RegressionMetrics>>, "metrics" | "verdict" | "doubts"> {
  return {
    metrics: {
      r2: { label: "R²", format: "score" },
      rmse: { label: "RMSE", format: "amount" },
      mae: { label: "mean absolute error", format: "amount" },
    },
    verdict({ metrics, baseline, cases }, targets) {
      const start = `In ${counted(cases, "case")} that it had not seen, the model`;
      if (targets.length > 1) {
        const end = ` over ${targets.length} targets. The baseline always gives ${trivial}.`;
        return [`${start} reached a mean `, `R² of ${score(metrics.r2)}`, end];
      }
      const end = `. The baseline, which always gives ${trivial}, missed by ${amount(baseline.mae, 3)}.`;
      return [`${start} missed ${targets[0]} by `, `${amount(metrics.mae, 3)} on average`, end];
    },
    doubts: ({ metrics, baseline }) => [
      !(metrics.r2 > baseline.r2 || metrics.rmse < baseline.rmse) && NO_BETTER,
    ],
  };
}

export const regress: TaskKind<RegressTask, RegressionPrediction, Scores<"regress", RegressionMetrics>> = {
  schema: regressionSchema("regress"),
  outputs: ({ decoder }) => outputCount(decoder),
  times: ({ decoder }) => (decoder.kind === "curve" ? decoder.times : undefined),
  hasIntervals,
  describe: ({ members }) => describeMembers(members),

  predict(predictor, dataset, { times }) {
    const shape = shaper(predictor.task.decoder, times);
    return mapRows(rawOutputs(predictor, dataset), (row) => shape(predictedValues(predictor.task, row)));
  },
  predictInDetail: withIntervals,
  table,
  responses: (predictor) => (dataset) => Float64Array.from(rawOutputs(predictor, dataset).values),

  scorable: casesWithTarget,
  skipped: countWithoutTarget,
  baseline: ({ decoder }, { size }) => new Array(size).fill({ prediction: shaper(decoder)(decoder.means) }),
  score: (task, dataset, guesses) => ({
    task: "regress",
    ...scoreValues(task, dataset, guesses, countWithoutTarget(dataset)),
  }),

  ...presentation("the training mean"),
  words: { noun: "regressor", baseline: "the training mean", title: (targets) => `Predicting ${targets}` },
  sections: ["noveltyOverTime", "inputs", "predictedAgainstActual", "influence", "worstValues", "anatomy"],
};
