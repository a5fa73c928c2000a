import { OptionError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { type DecimalMark, parseNumber } from "../../data/numbers.js";
import type { ReadOptions } from "../options.js";
import type { Row } from "./cells.js";
import { columnOf } from "./field.js";
import type { Table } from "./table.js";

/** How many cells of a column are numbers under only one mark, and one that is a number under both. */
interface MarkCounts {
  ".": number;
  ",": number;
  either?: { cell: string; line: number };
}

/**
 * The decimal mark of each column. A column's own cells decide, then the other columns, then the mark
 * named for a training file with the same separator, then the separator.
 * "1,234" with nothing to go by is refused.
 */
export function decimalMarks(table: Table, sample: Row[], { decimal, schema }: ReadOptions): DecimalMark[] {
  if (decimal) return table.fields.map(() => decimal);
  const { delimiter } = table;
  const trained = schema?.reading?.delimiter === delimiter ? schema?.reading?.decimal : undefined;
  const counts = table.fields.map((field) => countMarks(sample, field.index));
  const own = counts.map(markOf);
  const marks = new Set(own.filter((mark) => mark !== undefined));
  const shared = marks.size === 1 ? [...marks][0] : trained;
  return table.fields.map((field, c) => {
    const mark = own[c] ?? shared;
    const { either } = counts[c];
    if (mark) return mark;
    if (!either) return delimiter === ";" ? "," : ".";
    if (marks.size === 0 && either.cell.includes(".")) return ".";
    if (marks.size === 0 && delimiter === ";") return ",";
    throw new OptionError(
      "decimal",
      `must be "." or ",": ${quote(either.cell)} in ${table.name}, ${table.unit} ${either.line}, ` +
        `${columnOf(field)}, could have either as its decimal mark.`,
    );
  });
}

function markOf(counts: MarkCounts): DecimalMark | undefined {
  if (counts["."] + counts[","] === 0) return undefined;
  return counts["."] >= counts[","] ? "." : ",";
}

/** This many cells that fit only one mark settle a column. */
const ENOUGH = 5;

function countMarks(sample: Row[], column: number): MarkCounts {
  const counts: MarkCounts = { ".": 0, ",": 0 };
  for (const { cells, line } of sample) {
    const cell = cells[column];
    if (typeof cell !== "string" || !/[.,]/.test(cell)) continue;
    const [point, comma] = [parseNumber(cell, "."), parseNumber(cell, ",")];
    if (Number.isNaN(point) !== Number.isNaN(comma)) counts[Number.isNaN(comma) ? "." : ","]++;
    else if (!Number.isNaN(point)) counts.either ??= { cell, line };
    if (Math.max(counts["."], counts[","]) === ENOUGH) break;
  }
  return counts;
}
