import { counted } from "../data/names.js";
import { evenTimes, locate } from "../encoding/readings.js";
import { table } from "./blocks.js";
import { type Axis, axisFor, type Chart, charts, type Layer, onOneScale } from "./chart.js";
import { shownOf } from "./format.js";
import { html } from "./html.js";
import { renderPage } from "./page.js";
import { extent, quantiles } from "./statistics.js";

const POINTS = 200;
const MOST_RUNS_DRAWN = 30;

/** One run's loss, and the evaluations that had been spent when it was reached. */
interface History {
  evaluations: readonly number[];
  loss: readonly number[];
}

export interface ComparisonReportOptions {
  title: string;
  /** What was compared, and how, in a sentence or two. */
  summary: string;
  /** The table of results. */
  header: readonly string[];
  rows: readonly (readonly string[])[];
  /** One run per seed. */
  trainers: readonly { name: string; runs: readonly History[] }[];
}

export function comparisonPage({ title, summary, header, rows, trainers }: ComparisonReportOptions): string {
  const all = trainers.flatMap(({ runs }) => runs);
  const [first, last] = extent(all.map(({ evaluations }) => evaluations));
  // Descents finish in a sliver of the budget that swarms need, which only a log scale shows.
  const grid = Array.from(
    evenTimes({ start: Math.log(Math.max(1, first)), end: Math.log(last) }, POINTS),
    (power) => Math.round(Math.exp(power)),
  );
  const x: Axis = { label: "evaluations of the loss (log scale)", log: true, include: [grid[0], last] };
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
  const convergence = html`<p>Each line is the median over the seeds, and its band runs from the best run to the worst.
A run that ended early keeps its last loss.</p>${charts([together])}${charts(onOneScale(apart))}`;
  return renderPage({
    kind: "Trainers compared",
    title,
    summary: html`<p class="lead">${summary}</p>`,
    sections: [
      { title: "Results", body: table(header, rows) },
      { title: "Convergence", body: convergence },
    ],
  });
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
