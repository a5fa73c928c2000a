import { InputError } from "../../common/errors.js";
import { checkLimit, limitOf } from "../limits.js";
import { counted, nameFinder, quote } from "../names.js";
import { type DecimalMark, isMissing, parseNumber } from "../numbers.js";
import type { ReadOptions } from "../options.js";
import { namesCase, namesId } from "../vocabulary.js";
import { type Cell, cleanText, isBlank, type Row } from "./cells.js";
import { decimalMarks } from "./decimal.js";
import { findRuns } from "./runs.js";
import { columnOf, type Field, type Table } from "./table.js";

/** Repeated texts share one string, up to this many different ones. */
const MOST_SHARED_TEXTS = 100_000;

/** Fills a table row by row, turning cells into numbers as they come so that their text can be freed. */
export class TableBuilder {
  readonly #table: Table;
  readonly #marks: DecimalMark[];
  readonly #keepsSpelling: boolean[];
  readonly #shared = new Map<string, string | undefined>();
  /** Columns after these have no name, and a row may leave them out. */
  readonly #required: number;
  #nextLine = 1;

  /** `sample` is the first rows, which show how numbers are written. They must still be added. */
  constructor(table: Table, sample: Row[], options: ReadOptions, expectedRows: number) {
    const { fields } = table;
    checkDistinctNames(table);
    this.#table = table;
    this.#marks = decimalMarks(table, sample, options);
    this.#keepsSpelling = mayHoldLabels(table, sample, this.#marks, options);
    this.#required = table.headerless ? fields.length : fields.findLastIndex((field) => !field.unnamed) + 1;
    table.cells = new Float64Array(Math.min(Math.ceil(expectedRows) * fields.length, limitOf("cells")));
  }

  add(cells: Cell[], line: number): void {
    const table = this.#table;
    const { fields, size: row } = table;
    const width = fields.length;
    if (cells.length !== width) this.#checkWidth(cells, line);
    if (line !== this.#nextLine) table.lineJumps.push([row, line]);
    this.#nextLine = line + 1;
    if ((row + 1) * width > table.cells.length) this.#grow();
    const store = table.cells;
    for (let c = 0; c < width; c++) {
      const cell = cells[c] ?? "";
      if (typeof cell === "number") {
        store[row * width + c] = cell;
        continue;
      }
      const field = fields[c];
      if (field.texts.length === row && row > 0 && cell === field.texts[row - 1]) {
        store[row * width + c] = store[(row - 1) * width + c];
        field.texts.push(field.texts[row - 1]);
        continue;
      }
      const value = parseNumber(cell, this.#marks[c]);
      store[row * width + c] = value;
      if (Number.isNaN(value) || (this.#keepsSpelling[c] && cell !== `${value}`))
        this.#keep(cell, field, value);
    }
    table.size++;
  }

  finish(): Table {
    const table = this.#table;
    checkLimit("rows", table.size, table.name);
    table.cells = table.cells.subarray(0, table.size * table.fields.length);
    return table;
  }

  #keep(cell: string, field: Field, value: number): void {
    if (cell === "") return;
    let text = this.#shared.get(cell);
    if (text === undefined) {
      // A slice of the file's text would keep all of that text alive; a slice of this copy does not.
      const copy = ` ${cell}`.slice(1);
      text = cleanText(copy);
      if (this.#shared.size < MOST_SHARED_TEXTS) this.#shared.set(copy, text);
    }
    if (Number.isNaN(value) ? isMissing(text) : text === `${value}`) return;
    while (field.texts.length < this.#table.size) field.texts.push(undefined);
    field.texts.push(text);
  }

  #checkWidth(cells: Cell[], line: number): void {
    const { name, unit, fields, headerless } = this.#table;
    if (cells.length >= this.#required && cells.slice(fields.length).every(isBlank)) return;
    const problem =
      cells.length < fields.length
        ? `It stops before ${columnOf(fields[cells.length])}.`
        : `Column ${fields.length + 1} is one too many: a cell that holds the separator needs quotes.`;
    throw new InputError(
      `${name}, ${unit} ${line}: the row has ${counted(cells.length, "cell")}, but ` +
        `${headerless ? "the others have" : "the header has"} ${fields.length}. ${problem}`,
    );
  }

  #grow(): void {
    const table = this.#table;
    const needed = (table.size + 1) * table.fields.length;
    checkLimit("rows", table.size, table.name);
    checkLimit("cells", needed, table.name);
    const cells = new Float64Array(Math.min(Math.ceil(needed * 1.5), limitOf("cells")));
    cells.set(table.cells);
    table.cells = cells;
  }
}

/** Fills a table from rows that are all at hand. */
export function fillTable(table: Table, rows: Row[], options: ReadOptions): Table {
  const builder = new TableBuilder(table, rows.slice(0, 1000), options, rows.length);
  for (const { cells, line } of rows) builder.add(cells, line);
  return builder.finish();
}

function checkDistinctNames({ name, fields }: Table): void {
  const seen = new Map<string, Field>();
  for (const field of fields) {
    const earlier = seen.get(field.name);
    if (earlier) {
      throw new InputError(
        `${name}: columns ${earlier.index + 1} and ${field.index + 1} are both named ${quote(field.name)}. ` +
          "Rename one, or give the line of the names with --header.",
      );
    }
    seen.set(field.name, field);
  }
}

/** Which columns may turn out to hold ids or classes, for which "01" and "1" differ. */
function mayHoldLabels(table: Table, sample: Row[], marks: DecimalMark[], options: ReadOptions): boolean[] {
  const { fields, headerless, declared } = table;
  const { id, group, categorical, schema, task = declared.task } = options;
  const categories = schema?.columns.filter(({ kind }) => kind === "category").map(({ name }) => name);
  const find = nameFinder(fields);
  const named = new Set(
    [id, group, categorical, schema?.reading?.id, categories]
      .flat()
      .flatMap((names) => names?.split(",") ?? [])
      .map(find),
  );
  const classes = task === "classify" || schema?.target?.kind === "classes";
  const readings = new Set(headerless ? fields.slice(1, -1) : findRuns(fields).flatMap((run) => run.fields));
  return fields.map((field, c) => {
    if (named.has(field) || field.categorical) return true;
    if (readings.has(field)) return false;
    if (classes || namesId(field.name) || namesCase(field.name)) return true;
    return !sample.some(({ cells }) => Math.abs(parseNumber(`${cells[c]}`, marks[c]) % 1) > 0);
  });
}
