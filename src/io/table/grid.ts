import { InputError, option } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import type { ReadOptions } from "../options.js";
import { TableBuilder } from "./builder.js";
import { cleanText, isBlank, type Row } from "./cells.js";
import { fieldsNamed, keyAt, textAt } from "./field.js";
import { findHeader } from "./header.js";
import { Remarks } from "./remarks.js";
import { Table } from "./table.js";

/** Rows as people lay them out in a spreadsheet or a delimited file. */
export interface RowGrid {
  name: string;
  format: string;
  unit: Table["unit"];
  /** The first rows, without blank ones. */
  head: Row[];
  delimiter?: string;
  /** By default the head is all there is. */
  expectedRows?: number;
}

const TOTAL = /^(grand )?(totals?|sum|summe|gesamt):?$/i;

/** Finds the header, and returns what takes the rows. It already has the rest of the head. */
export function startGrid(
  { name, format, unit, head, delimiter, expectedRows = head.length }: RowGrid,
  options: ReadOptions,
): Remarks {
  if (head.length === 0) throw new InputError(`${name} is empty.`);
  const { names, width, skip, skipped } = findHeader(head, options);
  // A sheet's table may start right of column A. Without names, its positions must count from there.
  const indents = head.slice(skip).map(({ cells }) => cells.findIndex((cell) => !isBlank(cell)));
  const margin = names || !format.endsWith("workbook") ? 0 : indents.reduce((a, b) => Math.min(a, b), width);
  const table = new Table(name, format, fieldsNamed(names ?? new Array(width - margin).fill("")), unit);
  table.headerless = !names;
  table.delimiter = delimiter;
  if (skipped.length > 0) {
    const lines = skipped.map(({ line }) => `${line}`);
    const first = cleanText(skipped[0].cells.filter((cell) => !isBlank(cell)).join(" "));
    table.notes.push(
      `Skipped ${unit}${skipped.length > 1 ? "s" : ""} ${listOf(lines, 5)} (${quote(first)}) as a title or units; ` +
        `${option("header")} says where the column names are.`,
    );
  }
  const rows = head.slice(skip).map((row) => (margin > 0 ? { ...row, cells: row.cells.slice(margin) } : row));
  const builder = new TableBuilder(table, rows, options, expectedRows);
  const written = names && head.slice(0, skip).findLast((row) => !skipped.includes(row))?.cells;
  const remarks = new Remarks(table, written, rows, (cells, line) => builder.add(cells, line));
  for (const { cells, line } of rows) remarks.add(cells, line);
  return remarks;
}

/** The finished table, without a last row of totals. */
export function finishGrid(remarks: Remarks): Table {
  const { table } = remarks;
  remarks.finish();
  const last = table.size - 1;
  const field = last > 0 ? table.fields.find((field) => keyAt(field, last) !== null) : undefined;
  if (
    field?.codes &&
    TOTAL.test(textAt(field, last) ?? "") &&
    field.codes.indexOf(field.codes[last]) === last
  ) {
    table.notes.push(`Skipped ${table.placeOf(last)}, a row of totals.`);
    table.size--;
  }
  return table;
}
