import { amount, score } from "../../common/format.js";
import { readingsAt } from "../../data/readings.js";
import type { Value } from "../../features/targets/decoder.js";
import { interpolate } from "../../math/interpolation.js";
import { mean } from "../../math/statistics.js";
import type { Model } from "../../model/model.js";
import type { RegressionMetrics } from "../../tasks/regress/metrics.js";
import type { ScoredCase } from "../../tasks/task.js";
import type { Evaluation } from "../../tasks/tasks.js";
import { table } from "../blocks.js";
import { type Chart, charts } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { type Html, html } from "../html.js";
import type { Section } from "../page.js";
import { extent, groupBy, sampleOf } from "../statistics.js";
import { type Scored, type Subject, targetAxis, targetNamesOf } from "./subject.js";

const MOST_POINTS = 2000;
const MOST_TARGETS = 12;
const MOST_TARGET_ROWS = 100;
const MOST_CURVES = 500;
const STRETCHES = 60;

/** Actual and predicted values side by side: one pair per target or, for a curve, per actual reading. */
export interface Pairs {
  times?: Float64Array;
  actual: ArrayLike<number>;
  predicted: ArrayLike<number>;
}

export function pairsOf(model: Model, { dataset }: Scored, { index, actual, prediction }: ScoredCase): Pairs {
  if (model.schema.target?.kind !== "curve")
    return { actual: numbersOf(actual), predicted: numbersOf(prediction) };
  if (dataset?.target?.kind !== "curve") return { actual: [], predicted: [] };
  const { times, values } = readingsAt(dataset.target.channel, index);
  const curve = { times: Float64Array.from(model.times), values: Float64Array.from(numbersOf(prediction)) };
  return { times, actual: values, predicted: interpolate(curve, times) };
}

export function numbersOf(value: Value): number[] {
  return Array.isArray(value) ? value : [value as number];
}

export function predictedAgainstActual({ model, scored }: Subject): Section | undefined {
  if (!scored) return undefined;
  const { predictions, metrics, baseline } = scored.evaluation as Evaluation<"regress">;
  const isCurve = model.times.length > 0;
  if (isCurve && !scored.dataset) return undefined;
  const names = targetNamesOf(model);
  const pairs = sampleOf(predictions, isCurve ? MOST_CURVES : MOST_POINTS).map((one) =>
    pairsOf(model, scored, one),
  );
  const list = isCurve ? curveCharts(model, pairs) : numberCharts(names, pairs);
  return {
    title: "Predicted against actual",
    body: html`<p>Each dot is a ${isCurve ? "reading of a held-out curve" : "held-out case"}. The nearer the grey line,
the better the prediction.${shownOf(pairs.length, predictions.length, "cases")}${shownOf(Math.min(names.length, MOST_TARGETS), names.length, "targets")}</p>
${charts(list)}${metrics.targets && scoresByTarget(metrics, baseline)}`,
  };
}

function numberCharts(names: readonly string[], pairs: readonly Pairs[]): Chart[] {
  return names.slice(0, MOST_TARGETS).flatMap((name, k) => {
    const measured = pairs.filter((pair) => !Number.isNaN(pair.actual[k]));
    if (measured.length === 0) return [];
    const actual = measured.map((pair) => pair.actual[k]);
    const predicted = measured.map((pair) => pair.predicted[k]);
    const chart = scatter(name, actual, predicted);
    return names.length > 1 ? [chart] : [chart, errorChart(name, actual, predicted)];
  });
}

function scatter(name: string, actual: number[], predicted: number[]): Chart {
  const ends = extent([actual, predicted]);
  return {
    title: name,
    x: { label: `actual ${name}` },
    y: { label: `predicted ${name}` },
    layers: [
      { mark: "guide", x: ends, y: ends },
      { mark: "dots", series: 0, x: actual, y: predicted },
    ],
  };
}

function errorChart(name: string, actual: number[], predicted: number[]): Chart {
  return {
    title: "Errors",
    x: { label: `predicted ${name}` },
    y: { label: "predicted − actual" },
    layers: [
      { mark: "guide", x: extent([predicted]), y: [0, 0] },
      { mark: "dots", series: 0, x: predicted, y: predicted.map((value, i) => value - actual[i]) },
    ],
  };
}

function curveCharts(model: Model, pairs: readonly Pairs[]): Chart[] {
  const [name] = targetNamesOf(model);
  const readings = pairs.flatMap(({ times = [], actual, predicted }) =>
    sampleOf([...times.keys()], 4 * STRETCHES).map((k) => ({
      time: times[k],
      actual: actual[k],
      predicted: predicted[k],
    })),
  );
  const [start, end] = extent([readings.map(({ time }) => time)]);
  const stretches = [
    ...groupBy(readings, ({ time }) => Math.round((STRETCHES * (time - start)) / (end - start))),
  ]
    .sort(([a], [b]) => a - b)
    .map(([, stretch]) => stretch);
  const x = stretches.map((stretch) => mean(stretch.map(({ time }) => time)));
  const y = stretches.map((stretch) =>
    mean(stretch.map(({ actual, predicted }) => Math.abs(predicted - actual))),
  );
  const dots = sampleOf(readings, MOST_POINTS);
  return [
    scatter(
      name,
      dots.map(({ actual }) => actual),
      dots.map(({ predicted }) => predicted),
    ),
    {
      title: "Error along the curve",
      x: targetAxis(model),
      y: { label: "mean absolute error", include: [0] },
      layers: [{ mark: "line", series: 0, x, y }],
    },
  ];
}

function scoresByTarget({ targets = [] }: RegressionMetrics, baseline: RegressionMetrics): Html {
  const rows = targets.slice(0, MOST_TARGET_ROWS).map(({ name, cases, r2, rmse }, k) => {
    if (cases === 0) return [nameOf(name), "–", "–", "–", "–"];
    const theirs = baseline.targets?.[k] ?? baseline;
    return [nameOf(name), score(r2), score(theirs.r2), amount(rmse), amount(theirs.rmse)];
  });
  const note = shownOf(rows.length, targets.length, "targets");
  return html`${note && html`<p>${note}</p>`}${table(["Target", "R²", "Baseline R²", "RMS error", "Baseline RMS error"], rows)}`;
}
