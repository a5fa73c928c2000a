// Rolling-origin backtests (Tashman, 2000). Every series is cut off the same number of rows before its end.
import { yieldToEventLoop } from "../../common/pauses.js";
import { Random } from "../../common/random.js";
import { DAY } from "../../data/calendar/dates.js";
import type { Dataset } from "../../data/dataset.js";
import { type Fold, heldOutBy } from "../../data/splits.js";
import { drawn } from "../../data/windows/select.js";
import { range } from "../../math/matrix.js";
import type { Design } from "./design.js";
import { rowsToShow } from "./local/decompose.js";
import { remainingOf, usualLength, valuesAfter, windowsOf } from "./series.js";
import type { Table } from "./table.js";
import { tableOnThreads } from "./table-on-threads.js";

/** The most origins, and the most rows of the table. Where each time of day has a ridge of its own, they need more. */
const MOST = { origins: 3500, rows: 35_000 };
const MOST_WITHIN_DAYS = { origins: 6000, rows: 144_000 };
/** The fraction of a usual series that is held out, unless the horizon is longer. */
const HELD_OUT = 0.2;
/** A table of fewer rows than this is backtested from several cutoffs. */
const ROWS_FOR_ONE_CUTOFF = 8000;
const CUTOFFS = 3;
const FEWEST_ROWS_OF_HISTORY = 4;
/** A number of series counts as this power of it in independent ones. */
const SERIES_POWER = 0.75;

/** Its `training` and `heldOut` are rows of the table. */
export interface Cutoff extends Fold {
  /** The rows at the end of each series that it does not train on. */
  back: number;
}

export interface Backtest {
  table: Table;
  actual: Float64Array;
  /** Per row: the usual error of its series, in which forecasters are compared. */
  errorUnits: Float64Array;
  /** Per case of the dataset: the rows of its series that follow it. */
  remaining: Int32Array;
  /** The latest first. */
  cutoffs: Cutoff[];
  /** The rows that the cutoffs hold out, one after another, and about how many independent errors they amount to. */
  heldOut: Int32Array;
  independent: number;
}

/** A `fraction` scales down the most origins and rows. */
export async function backtestOf(
  design: Design,
  dataset: Dataset,
  { seed, threads, signal }: { seed: number; threads: number; signal?: AbortSignal },
  mostCutoffs: number,
  fraction = 1,
): Promise<Backtest> {
  const { panel, units, rows } = windowsOf(dataset);
  const { horizon } = panel;
  const remaining = remainingOf(dataset);
  const random = new Random(seed);
  const usable = range(0, dataset.size).filter(
    (i) => remaining[i] > 0 && rows[i] + 1 >= shortestHistory(design, rows[i] + 1 + remaining[i]),
  );
  const most = design.cycles.includes(DAY) ? MOST_WITHIN_DAYS : MOST;
  const origins = drawn(usable, Math.ceil(fraction * most.origins), random);
  const chances = leadChances(horizon, (fraction * most.rows) / origins.length);
  const [cases, leads, actual]: number[][] = [[], [], []];
  for (const i of origins) {
    const values = valuesAfter(dataset, i, design.target);
    for (let lead = 0; lead < Math.min(horizon, remaining[i]); lead++) {
      const value = values[lead];
      if (Number.isNaN(value) || random.uniform() >= chances[lead]) continue;
      cases.push(i);
      leads.push(lead);
      actual.push(value);
    }
  }
  await yieldToEventLoop();
  const table = await tableOnThreads(
    design,
    dataset,
    { cases: Int32Array.from(cases), leads: Int32Array.from(leads) },
    { threads, signal },
  );

  const usual = usualLength(dataset);
  const span = Math.min(Math.max(horizon, HELD_OUT * usual), usual / 2);
  const count = Math.min(mostCutoffs, cases.length < ROWS_FOR_ONE_CUTOFF ? CUTOFFS : 1);
  const all = range(0, cases.length);
  const cutoffs = Array.from({ length: count }, (_, k) => {
    const [later, back] = [k, k + 1].map((part) => Math.round((part * span) / count));
    return {
      back,
      training: all.filter((r) => remaining[cases[r]] - leads[r] > back),
      heldOut: all.filter((r) => remaining[cases[r]] > later && remaining[cases[r]] <= back),
    };
  }).filter(({ heldOut }) => heldOut.length > 0);
  const heldOut = heldOutBy(cutoffs);
  // Errors from neighbouring origins overlap, and those of different series share their shocks.
  const series = new Set(heldOut.map((r) => units[cases[r]])).size;
  const reach = heldOut.reduce((most, r) => Math.max(most, remaining[cases[r]]), 0);
  const independent = Math.min(heldOut.length, (reach / Math.sqrt(horizon)) * series ** SERIES_POWER);
  const [sums, counts] = [new Float64Array(panel.series.length), new Float64Array(panel.series.length)];
  for (const r of heldOut) {
    sums[units[cases[r]]] += (table.scale[r] + Math.abs(actual[r] - table.base[r])) / 2;
    counts[units[cases[r]]]++;
  }
  const errorUnits = Float64Array.from(cases, (i) => sums[units[i]] / counts[units[i]]);
  return { table, actual: Float64Array.from(actual), errorUnits, remaining, cutoffs, heldOut, independent };
}

/** A history with too few cycles for the seasons is unlike the whole series, from which the future will be forecast. */
function shortestHistory({ seasons }: Design, length: number): number {
  const toShow = rowsToShow(seasons[0] ?? 1);
  return Math.max(
    FEWEST_ROWS_OF_HISTORY,
    toShow < length ? toShow : 0,
    Math.min(2 * (seasons.at(-1) ?? 0), (length - 1) / 3),
  );
}

/** The chance that each lead is in the table, for about `count` an origin. Near leads differ more, and are kept more. */
function leadChances(horizon: number, count: number): Float64Array {
  const weights = new Float64Array(horizon).map((_, lead) => (count >= horizon ? 1 : (lead + 1) ** -0.5));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => (count * weight) / total);
}
