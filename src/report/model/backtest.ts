// Forecasts of values that training had not seen, beside those values.
import { amount, score } from "../../common/format.js";
import type { Dataset } from "../../data/dataset.js";
import type { Model } from "../../model/model.js";
import type { ForecastScores } from "../../tasks/forecast/score.js";
import { windowsOf } from "../../tasks/forecast/series.js";
import { table } from "../blocks.js";
import { type Chart, charts } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { type Html, html } from "../html.js";
import { thinned } from "../statistics.js";
import { leftOutOf, MOST_SERIES, type Path, type Series, seriesBySize, seriesChart } from "./series.js";
import type { Scored } from "./subject.js";

/** A chart shows successive forecasts until they cover about this many rows. */
const SHOWN_ROWS = 60;

const scoresOf = ({ evaluation }: Scored): ForecastScores => evaluation as ForecastScores;
const baselineOf = ({ baselineName }: ForecastScores): string =>
  baselineName ? "seasonal naive" : "persistence";

export function backtest(model: Model, scored: Scored): Html {
  const all = scoredSeries(scored);
  return html`${latest(model, scored, all)}${scoresByTarget(scoresOf(scored))}${errorByLead(scoresOf(scored))}${worstSeries(model, scored, all)}`;
}

function latest(model: Model, scored: Scored, all: readonly Series[]): Html | undefined {
  if (all.length === 0) return undefined;
  // Of many series, the worst are drawn too.
  const largest = all.slice(0, all.length > MOST_SERIES ? MOST_SERIES / 2 : MOST_SERIES);
  const { series, targets } = windowsOf(all[0].dataset).panel;
  const [some, whole] = [all.length, series.length * targets.length];
  const part =
    some < whole &&
    ` The backtest covers ${some.toLocaleString("en")} of the ${whole.toLocaleString("en")} series.`;
  return html`<h3>Backtest</h3>
<p>The latest forecasts of values that training had not seen. Each was made from the values before its start.${part}${leftOutOf(largest, all)}</p>
${charts(largest.map((series) => heldOut(model, scored, series)))}`;
}

function worstSeries(model: Model, scored: Scored, all: readonly Series[]): Html | undefined {
  const scores = scoresOf(scored);
  const { worstSeries: worst, metrics } = scores;
  if (worst.length === 0) return undefined;
  const header = ["Series", ...(metrics.targets ? ["Target"] : []), "MASE", `MASE of ${baselineOf(scores)}`];
  const rows = worst.map(({ id, target, mase, baselineMase }) => [
    nameOf(id),
    ...(metrics.targets ? [nameOf(target)] : []),
    score(mase),
    score(baselineMase),
  ]);
  // Few series have all been drawn above.
  const list = worst.slice(0, all.length > MOST_SERIES ? MOST_SERIES : 0).flatMap(({ id, target, mase }) => {
    const series = all.find((one) => idOf(one) === id && targetOf(one) === target);
    return series ? { ...heldOut(model, scored, series), note: `MASE ${score(mase)}` } : [];
  });
  return html`<h3>The worst series</h3>
<p>Those with the highest MASE in the backtest. Where ${baselineOf(scores)} did as badly, the series itself probably changed.</p>
${table(header, rows)}${charts(list)}`;
}

const idOf = ({ dataset, last }: Series): string =>
  dataset.ids?.values[last] ?? `${windowsOf(dataset).units[last] + 1}`;
const targetOf = ({ dataset, target }: Series): string => windowsOf(dataset).panel.targets[target];

/** The series from which any forecast was scored, the largest first. */
function scoredSeries({ dataset, evaluation }: Scored): Series[] {
  if (!dataset) return [];
  const { units } = windowsOf(dataset);
  const scored = new Set(evaluation.predictions.map(({ index }) => units[index]));
  return seriesBySize(dataset).filter(({ last }) => scored.has(units[last]));
}

/** The latest held-out forecasts of a series that do not overlap. */
function heldOut(model: Model, scored: Scored, series: Series): Chart {
  const { panel, units, rows } = windowsOf(scored.dataset as Dataset);
  const { horizon } = panel;
  const cases = scored.evaluation.predictions
    .filter(({ index }) => units[index] === units[series.last])
    .sort((a, b) => b.index - a.index);
  const earliest = rows[cases[0].index] - Math.max(SHOWN_ROWS - horizon, horizon);
  const own = (values: unknown): number[] =>
    (values as number[]).slice(series.target * horizon, (series.target + 1) * horizon);
  const paths: Path[] = [];
  for (const { index, prediction, lower, upper } of cases) {
    if (rows[index] < earliest || rows[index] + horizon > rows[paths[0]?.index]) continue;
    paths.unshift({
      index,
      prediction: own(prediction),
      ...(lower && { lower: own(lower), upper: own(upper) }),
    });
  }
  return seriesChart(model, series, paths, scored.level);
}

function scoresByTarget(scores: ForecastScores): Html | undefined {
  const { metrics, baseline } = scores;
  if (!metrics.targets) return undefined;
  const rows = metrics.targets.map(({ name, mase, mae }, k) => {
    const theirs = baseline.targets?.[k] ?? baseline;
    return [nameOf(name), ...[mase, theirs.mase, mae, theirs.mae].map((value) => amount(value))];
  });
  return html`<h3>Error by target</h3>
<p>MAE is the mean absolute error, in the target's own unit. The baseline is ${baselineOf(scores)}.</p>${table(["Target", "MASE", "Baseline MASE", "MAE", "Baseline MAE"], rows)}`;
}

function errorByLead(scores: ForecastScores): Html | undefined {
  const { metrics, baseline, baselineName } = scores;
  const targets = metrics.targets ?? [metrics];
  const list = targets.slice(0, MOST_SERIES).flatMap(({ maseByLead }, k): Chart | [] => {
    if (maseByLead.filter(Number.isFinite).length < 2) return [];
    const leads = maseByLead.map((_, lead) => lead + 1);
    const naive = (baseline.targets?.[k] ?? baseline).maseByLead;
    return {
      title: `MASE${metrics.targets ? ` of ${nameOf(metrics.targets[k].name)}` : ""}`,
      x: { label: "periods ahead", whole: true },
      y: { label: "MASE", include: [0] },
      layers: [
        { mark: "line", series: 1, label: baselineOf(scores), ...thinned(leads, naive) },
        { mark: "line", series: 0, label: "model", ...thinned(leads, maseByLead) },
      ],
    };
  });
  if (list.length === 0) return undefined;
  return html`<h3>Error by lead</h3>
<p>MASE is a series' mean absolute error over its usual change from one ${baselineName ? "season" : "period"} to the next, averaged over the series. Lower is better.${shownOf(list.length, targets.length, "targets")}</p>
${charts(list)}`;
}
