import { type Dataset, take } from "../../data/dataset.js";
import { renumber } from "../../data/groups.js";
import { pieces, range } from "../../math/matrix.js";
import { withPool } from "../../parallel/pool.js";
import type { Design } from "./design.js";
import { windowsOf } from "./series.js";
import { arraysOf, emptyEntries, type Table, type TableRows, widthsOf } from "./table.js";
import { tableTask } from "./table-task.js";

/** The most origins of one piece, and about the most rows of their histories and horizons together. */
const PIECE = { origins: 48, rows: 2 ** 14 };
/** Threads repay their start from about this many rows in all the histories. */
const WORTH_THREADS = 500_000;

/** Makes a table in pieces, on any threads that would help, while the event loop runs. */
export async function tableOnThreads(
  design: Design,
  dataset: Dataset,
  rows: TableRows,
  { threads, signal }: { threads: number; signal?: AbortSignal },
): Promise<Table> {
  const { cases, leads } = rows;
  const firsts = range(0, cases.length).filter((r) => cases[r] !== cases[r - 1]);
  const { panel, rows: origins } = windowsOf(dataset);
  const work = firsts.reduce((sum, r) => sum + Math.min(design.history, origins[cases[r]]), 0);
  const reach = design.history + panel.horizon;
  const starts = pieces(firsts, Math.min(PIECE.origins, Math.ceil(PIECE.rows / reach))).map(
    ([first]) => first,
  );
  const ranges = starts.map((start, k) => [start, starts[k + 1] ?? cases.length]);
  const entries = emptyEntries(cases.length, widthsOf(design));
  const into = arraysOf(entries);
  await withPool(
    tableTask,
    { design, dataset: originsAlone(dataset, take(cases, firsts)), cases: renumber(cases), leads },
    { threads: work < WORTH_THREADS ? 1 : threads, signal },
    (pool) =>
      pool.each(ranges, (piece, k) => {
        for (const [a, values] of arraysOf(piece).entries())
          into[a].set(values, (ranges[k][0] * into[a].length) / cases.length);
      }),
  );
  return { dataset, design, ...rows, ...entries };
}

/** The cases with nothing but their series, since all else would be copied to each thread. */
function originsAlone(dataset: Dataset, cases: Int32Array): Dataset {
  const { windowing, dated, spacing, panel, units, ends, rows } = windowsOf(dataset);
  const series = Array.from(cases, (i) => panel.series[units[i]]);
  const own = { units: range(0, cases.length), ends: take(ends, cases), rows: take(rows, cases) };
  return {
    size: cases.length,
    channels: [],
    columns: [],
    windows: { windowing, dated, spacing, panel: { ...panel, series, columns: [] }, ...own },
  };
}
