import { counted } from "../common/text.js";
import type { History } from "../learners/network/trainers/run.js";
import { locate } from "../math/interpolation.js";
import { quantiles } from "../math/statistics.js";
import type { Comparison, TrainerResult } from "../papers/compare-summary.js";
import { comparisonTable } from "../papers/compare-table.js";
import { table } from "./blocks.js";
import { type Axis, axisFor, type Chart, charts, jittered, type Layer, onOneScale } from "./chart.js";
import { shownOf } from "./format.js";
import { type Html, html } from "./html.js";
import { renderPage } from "./page.js";
import { extent } from "./statistics.js";

const MOST_RUNS_DRAWN = 30;

interface Trainer {
  name: string;
  runs: readonly History[];
}

export function comparisonPage(comparison: Comparison, title: string): string {
  const { summary, header, rows } = comparisonTable(comparison);
  const [lead, ...remarks] = summary.split("\n");
  const trainers = comparison.trainers.map(({ histories }, k) => ({ name: rows[k][0], runs: histories }));
  return renderPage({
    kind: "Trainers compared",
    title,
    summary: html`<p class="lead">${lead}</p><p>${remarks.join(" ")}</p>`,
    sections: [
      { title: "Results", body: [table(header, rows), charts(scoreCharts(comparison, header, trainers))] },
      { title: "Convergence", body: convergence(trainers) },
    ],
  });
}

/** For each held-out score, a dot for every run of every trainer. */
function scoreCharts(
  comparison: Comparison,
  header: readonly string[],
  trainers: readonly Trainer[],
): Chart[] {
  const results: TrainerResult[] = comparison.trainers;
  return Object.keys(comparison.baseline).map((metric, m) => ({
    title: `Held-out ${header[m + 1]}, run by run`,
    x: { label: header[m + 1] },
    y: { label: "trainer", categories: trainers.map(({ name }) => name) },
    layers: results.map(({ metrics }, series): Layer => {
      const { values } = metrics[metric];
      return { mark: "dots", series, x: values, y: values.map((_, run) => jittered(series, run, "y")) };
    }),
  }));
}

function convergence(trainers: readonly Trainer[]): Html {
  const all = trainers.flatMap(({ runs }) => runs);
  const grid = [...new Set(all.flatMap(({ evaluations }) => evaluations))].sort((a, b) => a - b);
  // Descents finish in a sliver of the budget that swarms need, which only a log scale shows.
  const x: Axis = { label: "evaluations of the loss (log scale)", log: true, include: extent([grid]) };
  const y = axisFor(
    "training loss",
    all.map(({ loss }) => loss),
  );
  const losses = trainers.map(({ runs }) => runs.map((run) => lossesAt(run, grid)));
  const spreads = losses.map((runs, series) => spreadLayers(grid, runs, series, trainers[series].name));
  const together: Chart = {
    title: "All trainers",
    x,
    y,
    layers: [...spreads.map(({ band }) => band), ...spreads.map(({ median }) => median)],
  };
  const apart = trainers.map(({ name, runs }, series): Chart => {
    const drawn = losses[series].slice(0, MOST_RUNS_DRAWN);
    const faint = drawn.map((loss): Layer => ({ mark: "faint", series, x: grid, y: loss }));
    const note = `${counted(runs.length, "run")}.${shownOf(drawn.length, runs.length, "runs")}`;
    return { title: name, note, x, y, layers: [...faint, { ...spreads[series].median, label: undefined }] };
  });
  return html`<p>Each line is the median over the seeds, and its band runs from the best run to the worst.
A run that ended early keeps its last loss.</p>${charts([together])}${charts(onOneScale(apart))}`;
}

/** The latest loss known at each count of evaluations; NaN before the first. */
function lossesAt({ evaluations, loss }: History, grid: readonly number[]): number[] {
  const spent = Float64Array.from(evaluations);
  return grid.map((count) => (count >= spent[0] ? loss[locate(spent, count).left] : NaN));
}

function spreadLayers(
  x: number[],
  runs: number[][],
  series: number,
  label: string,
): Record<"band" | "median", Layer> {
  const spreads = x.map((_, k) =>
    quantiles(
      runs.map((losses) => losses[k]),
      [0, 0.5, 1],
    ),
  );
  const [low, middle, high] = [0, 1, 2].map((k) => spreads.map((spread) => spread[k]));
  return {
    band: { mark: "band", series, x, y: high, low },
    median: { mark: "line", series, label, x, y: middle },
  };
}
