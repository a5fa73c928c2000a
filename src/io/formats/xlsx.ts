import readWorkbook from "read-excel-file/universal";
import { InputError, OptionError } from "../../common/errors.js";
import { listNames, quote } from "../../common/text.js";
import { checkLimit } from "../../data/limits.js";
import { findNamed } from "../../data/names.js";
import type { ReadOptions } from "../options.js";
import { type Cell, filledRows, type Row } from "../table/cells.js";
import { finishGrid, startGrid } from "../table/grid.js";
import type { Table } from "../table/table.js";
import { bufferOf, type Input } from "./input.js";

interface Sheet {
  name: string;
  rows: Row[];
}

/** A sheet this many times smaller than the largest is taken for a cover or notes. */
const SMALLER = 4;

export async function read(input: Input, options: ReadOptions): Promise<Table> {
  checkLimit("workbookBytes", input.size, input.name);
  const buffer = bufferOf(input);
  const workbook = await Promise.resolve()
    .then(() => readWorkbook(buffer))
    .catch((cause) => {
      throw new InputError(`${input.name} is not a readable .xlsx workbook. Save it again as .xlsx or CSV.`, {
        cause,
      });
    });
  const sheets = workbook.map(({ sheet, data }) => ({ name: sheet, rows: filledRows(data, toCell) }));
  const { name, rows } = chooseSheet(sheets, input.name, options.sheet);
  const format = sheets.length > 1 ? `sheet ${quote(name)} of a workbook` : "workbook";
  return finishGrid(startGrid({ name: input.name, format, unit: "row", head: rows }, options));
}

function toCell(value: unknown): Cell {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (value instanceof Date && !Number.isNaN(value.getTime())) {
    // The library rounds down, which leaves many whole seconds a millisecond short.
    const date = value.getUTCMilliseconds() === 999 ? new Date(value.getTime() + 1) : value;
    // A time of day alone is stored as one on the day before the calendar starts.
    return date.toISOString().replace(/^1899-12-3\dT|(T00:00:00)?\.000Z$|Z$/g, "");
  }
  return typeof value === "boolean" ? `${value}`.toUpperCase() : `${value ?? ""}`;
}

function chooseSheet(sheets: Sheet[], file: string, wanted: string | undefined): Sheet {
  if (wanted !== undefined) {
    const sheet = findNamed(sheets, wanted) ?? sheets[Number(wanted) - 1];
    if (sheet) return sheet;
    throw new OptionError("sheet", `names ${quote(wanted)}, but ${file} has only ${listNames(sheets)}.`);
  }
  const sizeOf = ({ rows }: Sheet): number => rows.length * (rows[0]?.cells.length ?? 0);
  const largest = Math.max(0, ...sheets.map(sizeOf));
  const candidates = sheets.filter((sheet) => sizeOf(sheet) * SMALLER > largest);
  if (candidates.length === 0) throw new InputError(`${file} is empty.`);
  if (candidates.length === 1) return candidates[0];
  throw new OptionError("sheet", `must say which sheet of ${file} to read: one of ${listNames(candidates)}.`);
}
