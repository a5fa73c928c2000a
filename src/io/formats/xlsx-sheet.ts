import { checkSparse } from "../../data/limits.js";
import { type Cell, isBlank, type Row } from "../table/cells.js";
import { type CellContext, cellOf, textGatherer } from "./xlsx-cells.js";
import type { Package } from "./xlsx-package.js";

/** The rows that hold anything, each up to its last filled cell. */
export interface Sheet {
  rows: Row[];
  width: number;
  /** How many cells hold anything. */
  filled: number;
}

/** Reads a worksheet (ECMA-376 part 1, 18.3). A row or cell without a reference follows the one before. */
export async function readSheet(
  workbook: Package,
  path: string,
  context: CellContext,
  file: string,
): Promise<Sheet> {
  const sheet: Sheet = { rows: [], width: 0, filled: 0 };
  const merges: string[] = [];
  const gatherer = textGatherer();
  let cells: Cell[] = [];
  let [line, column, type, style] = [0, -1, "n", 0];
  await workbook.parse(path, {
    text: gatherer.text,
    open(name, attributes, decode) {
      if (name === "c") {
        const { r, t, s } = attributes();
        column = r ? columnOf(r) : column + 1;
        type = t ?? "n";
        style = s ? Number(s) : 0;
      } else if (name === "row") [line, column] = [Number(attributes().r) || line + 1, -1];
      else if (name === "mergeCell") merges.push(attributes().ref ?? "");
      else gatherer.open(name, attributes, decode);
    },
    close(name) {
      if (name === "c") {
        const cell = cellOf(type, style, gatherer.take(), context);
        if (isBlank(cell)) return;
        sheet.filled++;
        sheet.width = Math.max(sheet.width, column + 1);
        if (column >= cells.length + 1) checkSparse(sheet.rows.length + 1, sheet.width, sheet.filled, file);
        while (cells.length < column) cells.push("");
        cells[column] = cell;
      } else if (name === "row" && cells.length > 0) {
        // A copy has no spare capacity.
        sheet.rows.push({ cells: cells.slice(), line });
        cells = [];
      } else gatherer.close(name);
    },
  });
  checkSparse(sheet.rows.length, sheet.width, sheet.filled, file);
  fillMerged(sheet, merges);
  return sheet;
}

/** The column of a reference such as AB12, from 0. */
function columnOf(reference: string): number {
  let column = 0;
  for (let k = 0; k < 3 && reference.charCodeAt(k) > 64; k++)
    column = 26 * column + (reference.charCodeAt(k) & 31);
  if (column === 0) throw new Error(`a cell is at "${reference.slice(0, 20)}"`);
  return column - 1;
}

/**
 * A merged cell's value belongs to every row that it spans. It is not spread across columns, where a merge
 * is a title or a group of names, which the search for the header knows by the empty cells beside it.
 */
function fillMerged({ rows }: Sheet, merges: string[]): void {
  if (merges.length === 0) return;
  const indexOf = new Map(rows.map(({ line }, index) => [line, index]));
  for (const merge of merges) {
    const [, first, top, bottom] = /^([A-Z]+)(\d+):[A-Z]+(\d+)$/.exec(merge) ?? [];
    const start = indexOf.get(Number(top));
    if (start === undefined) continue;
    const column = columnOf(first);
    const value = rows[start].cells[column] ?? "";
    for (let r = start + 1; value !== "" && rows[r]?.line <= Number(bottom); r++) {
      const { cells } = rows[r];
      if ((cells[column] ?? "") !== "" || isUnits(cells)) break;
      while (cells.length < column) cells.push("");
      cells[column] = value;
    }
  }
}

/** A name without a unit is often merged over the row of units, which must stay one. */
function isUnits(cells: Cell[]): boolean {
  return /^[([]/.test(`${cells.at(-1)}`) && cells.every((cell) => /^(|[([].*[)\]])$/.test(`${cell}`));
}
