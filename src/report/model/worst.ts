import { amount, percent } from "../../common/format.js";
import type { Dataset, Label } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { argmax, mean } from "../../math/statistics.js";
import type { Model } from "../../model/model.js";
import type { ScoredCase } from "../../tasks/task.js";
import type { Evaluation } from "../../tasks/tasks.js";
import { table } from "../blocks.js";
import { type Chart, charts, type Layer } from "../chart.js";
import { digitsToTellApart, nameOf, shownOf } from "../format.js";
import { type Html, html } from "../html.js";
import type { Section } from "../page.js";
import { sampleOf, thinned } from "../statistics.js";
import { casesByClass, curveLayers, typicalOf } from "./curves.js";
import { leading } from "./importance.js";
import { numbersOf, pairsOf } from "./predicted.js";
import {
  caseName,
  className,
  type Scored,
  type Subject,
  targetAxis,
  targetNamesOf,
  timeAxis,
} from "./subject.js";

const MOST_ROWS = 8;
const MOST_COLUMNS = 3;
const MOST_CHARTS = 4;
const MOST_BAND_POINTS = 300;
/** The black one among the looks. */
const THIS_CASE = 5;

const TITLE = "The worst cases";

export function worstClasses(subject: Subject): Section | undefined {
  return subject.scored && { title: TITLE, body: mistakes(subject, subject.scored) };
}

export function worstValues(subject: Subject): Section | undefined {
  const { model, scored } = subject;
  if (model.times.length > 0) return scored?.dataset && { title: TITLE, body: worstCurves(subject, scored) };
  return scored && { title: TITLE, body: worstNumbers(subject, scored) };
}

function worstOf<T>(items: readonly T[], badness: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, badness: badness(item) }))
    .sort((a, b) => b.badness - a.badness)
    .slice(0, MOST_ROWS)
    .map(({ item }) => item);
}

function mistakes(subject: Subject, { evaluation, dataset }: Scored): Html {
  const { labels } = subject.model;
  const chance = ({ probabilities = [] }: ScoredCase, label: unknown): number =>
    probabilities[labels.indexOf(label as Label)] ?? 0;
  const wrong = evaluation.predictions.filter(({ actual, prediction }) => actual !== prediction);
  const worst = worstOf(wrong.length > 0 ? wrong : evaluation.predictions, (one) =>
    wrong.length > 0 ? chance(one, one.prediction) : -chance(one, one.prediction),
  );
  const rows = worst.map((one) => [
    nameOf(one.actual),
    nameOf(one.prediction),
    one.probabilities ? percent(chance(one, one.prediction), 0) : "–",
  ]);
  const introduction =
    wrong.length > 0
      ? `The mistakes that the model was surest of. Check their labels first.${shownOf(worst.length, wrong.length, "mistakes")}`
      : "The model made no mistake. These are the cases that it was least sure of.";
  const byClass = subject.shown && casesByClass(subject.shown);
  const pictures = inputCharts(subject, dataset, worst, ({ actual, prediction }) =>
    [...new Set([actual, prediction])]
      .filter((label) => byClass?.has(`${label}`))
      .map((label, k) => ({
        label: `typical ${className(label)}`,
        // A class keeps its look from the data's charts, where it has one of its own.
        series:
          labels.length <= THIS_CASE && labels.includes(label as Label) ? labels.indexOf(label as Label) : k,
        cases: byClass?.get(`${label}`) ?? [],
      })),
  );
  return html`<p>${introduction}</p>${caseTable(subject, worst, ["Actual", "Predicted", "Confidence"], rows)}${pictures}`;
}

function worstNumbers(subject: Subject, { evaluation, dataset }: Scored): Html {
  const names = targetNamesOf(subject.model);
  const { targets } = (evaluation as Evaluation<"regress">).baseline;
  // Each case is judged by the target that it misses most, in units of that target's standard deviation.
  const misses = evaluation.predictions.map((one) => {
    const [actual, predicted] = [numbersOf(one.actual), numbersOf(one.prediction)];
    const sizes = actual.map((value, k) =>
      Number.isNaN(value) ? -1 : Math.abs(predicted[k] - value) / (targets?.[k].rmse || 1),
    );
    const k = argmax(sizes);
    return { one, name: names[k], actual: actual[k], predicted: predicted[k], size: sizes[k] };
  });
  const worst = worstOf(misses, ({ size }) => size);
  const rows = worst.map(({ name, actual, predicted }) => [
    ...(targets ? [name] : []),
    ...[actual, predicted].map((value) => amount(value, digitsToTellApart(actual, predicted))),
    `${predicted > actual ? "+" : ""}${amount(predicted - actual, 3)}`,
  ]);
  const header = [...(targets ? ["Target"] : []), "Actual", "Predicted", "Error"];
  const cases = [...Array(subject.shown?.size ?? 0).keys()];
  const worstCases = worst.map(({ one }) => one);
  const pictures = inputCharts(subject, dataset, worstCases, () => [
    { label: "typical case", series: 0, cases },
  ]);
  return html`<p>The held-out cases with the largest errors.</p>${caseTable(subject, worstCases, header, rows)}${pictures}`;
}

function worstCurves({ model }: Subject, scored: Scored): Html {
  const errors = scored.evaluation.predictions.map((one) => {
    const { actual, predicted } = pairsOf(model, scored, one);
    return {
      one,
      error: Math.sqrt(mean(Float64Array.from(actual, (value, k) => (value - predicted[k]) ** 2))),
    };
  });
  const worst = worstOf(errors, ({ error }) => error).slice(0, MOST_CHARTS);
  const list = worst.map(({ one, error }) => ({
    ...curveChart(model, scored, one),
    note: `RMS error ${amount(error, 3)}`,
  }));
  return html`<p>The held-out curves with the largest errors.</p>${charts(list)}`;
}

function curveChart(model: Model, scored: Scored, one: ScoredCase): Chart {
  const { times = [], actual } = pairsOf(model, scored, one);
  const x = model.times;
  const layers: Layer[] = [
    ...curveLayers(
      { times: Float64Array.from(times), values: Float64Array.from(actual) },
      { series: THIS_CASE, label: "actual" },
    ),
    { mark: "line", series: 1, label: "predicted", ...thinned(x, numbersOf(one.prediction)) },
  ];
  if (one.lower !== undefined && one.upper !== undefined) {
    const [at, low, y] = [x, one.lower, one.upper].map((values) =>
      sampleOf(numbersOf(values), MOST_BAND_POINTS),
    );
    layers.unshift({ mark: "band", series: 1, label: `${percent(scored.level)} interval`, x: at, y, low });
  }
  return {
    title: caseName(scored.dataset, one.index),
    x: targetAxis(model),
    y: { label: targetNamesOf(model)[0] },
    layers,
  };
}

/** The first few cases on the channel that matters most, each beside the typical curves that `peersOf` names. */
function inputCharts(
  { model, shown, importance }: Subject,
  dataset: Dataset | undefined,
  worst: readonly ScoredCase[],
  peersOf: (one: ScoredCase) => { label: string; series: number; cases: number[] }[],
): Html | undefined {
  if (!shown || !dataset?.channels.length) return undefined;
  const [c] = leading(importance, "channels", dataset.channels.length, 1);
  const channel = dataset.channels[c];
  const list = worst.slice(0, MOST_CHARTS).map((one) => ({
    title: caseName(dataset, one.index),
    x: timeAxis(model, channel),
    y: { label: nameOf(channel.name) },
    layers: [
      ...peersOf(one).map(
        ({ label, series, cases }): Layer => ({
          mark: "line",
          series,
          label,
          ...typicalOf(shown.channels[c], cases).median,
        }),
      ),
      ...curveLayers(readingsAt(channel, one.index), { series: THIS_CASE, label: "this case" }),
    ],
  }));
  const note =
    shownOf(list.length, worst.length, "cases") +
    shownOf(1, dataset.channels.length, `channels: ${nameOf(channel.name)}`);
  return html`${note && html`<p>${note}</p>`}${charts(list)}`;
}

/** Each case's name, its row, and then its values in the plain columns that matter most. */
function caseTable(
  { scored, importance }: Subject,
  cases: readonly ScoredCase[],
  header: string[],
  rows: string[][],
): Html {
  const { columns = [] } = scored?.dataset ?? {};
  const chosen = leading(importance, "columns", columns.length, MOST_COLUMNS).map((c) => columns[c]);
  const cell = (value: number | string | null): string =>
    typeof value === "number" ? amount(value, 6) : nameOf(value ?? "–");
  return table(
    ["Case", ...header, ...chosen.map(({ name }) => nameOf(name))],
    cases.map(({ index }, k) => [
      caseName(scored?.dataset, index),
      ...rows[k],
      ...chosen.map(({ values }) => cell(values[index])),
    ]),
  );
}
