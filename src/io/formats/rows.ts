/** Fills a table from a format whose values have types. */
import { counted } from "../../common/text.js";
import { isMissing } from "../../data/numbers.js";
import { show } from "../memory-curves.js";
import type { ReadOptions } from "../options.js";
import { reportReading } from "../progress.js";
import { TableBuilder } from "../table/builder.js";
import { type Cell, literal, type Row } from "../table/cells.js";
import { finishGrid, type RowGrid, startGrid } from "../table/grid.js";
import { isWord } from "../table/head.js";
import type { Table } from "../table/table.js";

/** The header and the way that numbers are written are judged on up to this many rows, and cells. */
const HEAD = { rows: 1000, fewestRows: 50, cells: 1_000_000 };
/** Progress is reported, and the signal heard, this many times in a file. */
const REPORTS = 200;

/** Calls `visit` with each index below `size`, reporting progress from the fraction `from` on. */
export async function forEachRow(
  size: number,
  options: ReadOptions,
  visit: (index: number) => void,
  from = 0,
): Promise<void> {
  const batch = Math.max(HEAD.fewestRows, Math.ceil(size / REPORTS));
  for (let start = 0; start < size; start += batch) {
    if (start > 0) await reportReading(options, from + ((1 - from) * start) / size);
    for (let i = start; i < Math.min(size, start + batch); i++) visit(i);
  }
}

function headOf(size: number, rowAt: (index: number) => Row): Row[] {
  const width = size > 0 ? rowAt(0).cells.length : 0;
  const length = Math.min(size, HEAD.rows, Math.max(HEAD.fewestRows, Math.floor(HEAD.cells / width)));
  return Array.from({ length }, (_, i) => rowAt(i));
}

/** Fills a table whose columns are known. Rows are made one at a time, so that they are never all held. */
export async function fillRows(
  table: Table,
  size: number,
  rowAt: (index: number) => Row,
  options: ReadOptions,
  from = 0,
): Promise<Table> {
  const builder = new TableBuilder(table, headOf(size, rowAt), options, size);
  const add = (i: number): void => {
    const { cells, line } = rowAt(i);
    builder.add(cells, line);
  };
  await forEachRow(size, options, add, from);
  return table;
}

/** Makes a table of rows as people lay them out. Reading the file took the first half of the progress. */
export async function fillGrid(
  from: Omit<RowGrid, "head">,
  size: number,
  rowAt: (index: number) => Row,
  options: ReadOptions,
): Promise<Table> {
  const head = headOf(size, rowAt);
  const grid = startGrid({ ...from, head, expectedRows: size }, options);
  const add = (i: number): void => {
    const { cells, line } = rowAt(head.length + i);
    grid.add(cells, line);
  };
  await forEachRow(size - head.length, options, add, 0.5);
  return finishGrid(grid);
}

/** For a format with a null of its own, where the text "NA" in a column of words is one of them. */
export function fillWithValues(
  table: Table,
  size: number,
  valueAt: (row: number, column: number) => unknown,
  options: ReadOptions,
  from = 0,
): Promise<Table> {
  const wordy: boolean[] = [];
  const holdsWords = (c: number): boolean => {
    for (let i = 0; i < size; i++) {
      const value = valueAt(i, c);
      if (typeof value === "string" && isWord(value)) return true;
    }
    return false;
  };
  const cellAt = (i: number, c: number): Cell => {
    const value = valueAt(i, c);
    if (value !== "NA") return toCell(value);
    wordy[c] ??= holdsWords(c);
    return wordy[c] ? literal(value) : value;
  };
  return fillRows(
    table,
    size,
    (i) => ({ cells: table.fields.map((_, c) => cellAt(i, c)), line: i + 1 }),
    options,
    from,
  );
}

export function toCell(value: unknown): Cell {
  if (typeof value === "string") return value;
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (typeof value === "number") return Number.isFinite(value) ? value : value > 0 ? "inf" : "-inf";
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  return show(value);
}

/** A value that its header declares is never missing, apart from the format's own "?". */
export function declaredCell(text: string, declared: readonly string[] = []): string {
  return text !== "" && text !== "?" && isMissing(text) && declared.includes(text) ? literal(text) : text;
}

export interface Counter {
  count: number;
}

/** Makes gaps of the infinite readings of a curve, and says how many there were. */
export function dropInfinities(table: Table, values: Float64Array): void {
  let count = 0;
  for (let k = 0; k < values.length; k++) {
    if (Math.abs(values[k]) !== Number.POSITIVE_INFINITY) continue;
    values[k] = Number.NaN;
    count++;
  }
  noteInfinities(table, count);
}

export function noteInfinities(table: Table, count: number): void {
  if (count > 0) table.notes.push(`Read ${counted(count, "infinite reading")} as missing.`);
}
