import { InputError, option } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { SHORTEST_CURVE } from "../../data/channels.js";
import { checkLimit, limitOf } from "../../data/limits.js";
import { nameFinder } from "../../data/names.js";
import {
  type DecimalMark,
  isFormulaError,
  isMissing,
  parseDressedNumber,
  parseNumber,
  parsePlainNumber,
} from "../../data/numbers.js";
import { readingTask } from "../../data/targets.js";
import type { ReadOptions } from "../options.js";
import { namesCase, namesChannel, namesId, namesValue } from "../vocabulary.js";
import { type Cell, cleanText, isBlank, isLiteral, type Row } from "./cells.js";
import { decimalMarks } from "./decimal.js";
import { columnOf, type Field, type NumberBlock } from "./field.js";
import { findRuns } from "./runs.js";
import { noteSign } from "./signs.js";
import type { Table } from "./table.js";

/** A column's repeated texts share one string, until it has shown this many different ones. */
const MOST_SHARED_TEXTS = 200_000;
/** How numbers are written is judged on this many rows. */
const SAMPLE_ROWS = 1000;

/** How one column's cells are read. */
interface Reader {
  field: Field;
  mark: DecimalMark;
  /** It may turn out to hold ids or classes, for which "01" and "1" differ. */
  keepsSpelling: boolean;
  /** False for the readings of stacked channels, of which only some may be per cents. */
  hasOneUnit: boolean;
  /** The code of each cell seen, and the last cell that had one. */
  codes: Map<string, number> | undefined;
  lastCell: string | undefined;
  lastCode: number;
}

/** Fills a table row by row, turning cells into numbers as they come so that their text can be freed. */
export class TableBuilder {
  readonly table: Table;
  readonly #readers: Reader[];
  readonly #blocks: NumberBlock[];
  /** Columns after these have no name, and a row may leave them out. */
  readonly #required: number;
  #capacity = 0;
  #nextLine = 1;

  /** How cells are written is judged on the rows of `head`, which are not added. */
  constructor(table: Table, head: Row[], options: ReadOptions, expectedRows: number) {
    const { fields, headerless } = table;
    const sample = head.slice(0, SAMPLE_ROWS);
    checkDistinctNames(table);
    const curves = curveColumns(table);
    const marks = decimalMarks(table, sample, options);
    const spelt = mayHoldLabels(table, new Set(headerless ? fields.slice(1, -1) : curves.flat()), options);
    const value = options.value ?? options.schema?.reading?.value;
    const stacked = value !== undefined || fields.some(({ name }) => namesChannel(name));
    this.table = table;
    this.#readers = fields.map((field, c) => {
      const isWhole = ({ cells }: Row): boolean => !(Math.abs(parseNumber(`${cells[c]}`, marks[c]) % 1) > 0);
      const keepsSpelling = spelt[c] ?? sample.every(isWhole);
      const hasOneUnit = !stacked || !(namesValue(field.name) || field.name === value);
      return {
        field,
        mark: marks[c],
        keepsSpelling,
        hasOneUnit,
        codes: undefined,
        lastCell: undefined,
        lastCode: 0,
      };
    });
    this.#blocks = curves.map((columns) => {
      const block = { values: new Float64Array(), width: columns.length };
      for (const [offset, field] of columns.entries()) Object.assign(field, { block, offset });
      return block;
    });
    this.#required = headerless ? fields.length : fields.findLastIndex((field) => !field.unnamed) + 1;
    this.#reserve(expectedRows);
  }

  add(cells: Cell[], line: number): void {
    const table = this.table;
    const readers = this.#readers;
    const row = table.size;
    if (cells.length !== readers.length) this.#checkWidth(cells, line);
    if (line !== this.#nextLine) table.lineJumps.push([row, line]);
    this.#nextLine = line + 1;
    if (row === this.#capacity) this.#grow();
    for (let c = 0; c < readers.length; c++) {
      const reader = readers[c];
      const { block, offset } = reader.field;
      const cell = cells[c] ?? "";
      // Ids and labels repeat from row to row.
      const repeats = block.width === 0 && cell === reader.lastCell;
      const value =
        typeof cell === "number" ? cell : repeats ? Number.NaN : parsePlainNumber(cell, reader.mark);
      if (repeats) this.#keep(cell as string, value, reader);
      else if (Number.isNaN(value) || block.width === 0 || reader.keepsSpelling)
        this.#addOther(cell, value, reader);
      else block.values[row * block.width + offset] = value;
    }
    table.size++;
  }

  /** A cell that is not just one more plain number of its column. */
  #addOther(cell: Cell, plain: number, reader: Reader): void {
    const { field } = reader;
    const row = this.table.size;
    const isWritten = typeof cell === "string" && cell !== "";
    let value = plain;
    if (isWritten && Number.isNaN(plain)) {
      value = parseDressedNumber(cell, reader.mark);
      if (!Number.isNaN(value) && reader.hasOneUnit) noteSign(field, cell, row);
    }
    const isText = Number.isNaN(value);
    if (field.block.width === 0 && !isText) this.#startNumbers(field);
    if (field.block.width > 0) field.block.values[row * field.block.width + field.offset] = value;
    if (isWritten && (isText || (reader.keepsSpelling && cell !== `${value}`)))
      this.#keep(cell, value, reader);
  }

  #startNumbers(field: Field): void {
    field.block = {
      values: new Float64Array(this.#capacity).fill(Number.NaN, 0, this.table.size),
      width: 1,
    };
    this.#blocks.push(field.block);
  }

  #keep(cell: string, value: number, reader: Reader): void {
    const { field } = reader;
    if (cell !== reader.lastCell) {
      reader.lastCode = reader.codes?.get(cell) ?? enter(cell, value, reader);
      reader.lastCell = cell;
    }
    if (reader.lastCode === 0) return;
    field.codes ??= new Uint32Array(this.#capacity);
    field.codes[this.table.size] = reader.lastCode;
  }

  #checkWidth(cells: Cell[], line: number): void {
    const { name, unit, fields, headerless } = this.table;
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
    const { name, size, fields } = this.table;
    checkLimit("rows", size + 1, name);
    checkLimit("cells", (size + 1) * fields.length, name);
    this.#reserve(1.5 * (size + 1));
  }

  #reserve(rows: number): void {
    const { fields } = this.table;
    this.#capacity = Math.min(Math.ceil(rows), limitOf("rows"), Math.floor(limitOf("cells") / fields.length));
    for (const block of this.#blocks) {
      const values = new Float64Array(this.#capacity * block.width);
      values.set(block.values);
      block.values = values;
    }
    for (const field of fields) {
      const codes = field.codes && new Uint32Array(this.#capacity);
      codes?.set(field.codes ?? []);
      field.codes = codes;
    }
  }
}

/** Adds a cell to its column's texts. Its code is 0 if it needs no text after all. */
function enter(cell: string, value: number, reader: Reader): number {
  const { texts } = reader.field;
  // A slice of the file's text would keep all of that text alive. Joining two parts makes a copy.
  const copy = cell[0] + cell.slice(1);
  const text = cleanText(copy);
  const code = (
    Number.isNaN(value)
      ? isMissing(text) && !isFormulaError(text) && !isLiteral(cell)
      : text === `${value}`
  )
    ? 0
    : texts.push(text);
  if (texts.length > MOST_SHARED_TEXTS || (reader.codes?.size ?? 0) > MOST_SHARED_TEXTS)
    reader.codes = undefined;
  else reader.codes = (reader.codes ?? new Map()).set(copy, code);
  return code;
}

/** The columns that are likely to be curves, each set in time order, so that they can be stored as such. */
function curveColumns({ fields, headerless }: Table): Field[][] {
  if (headerless) return fields.length > SHORTEST_CURVE ? [fields] : [];
  return findRuns(fields).map(({ fields: columns, numbers }) => {
    const order = Array.from(columns.keys()).sort((a, b) => (numbers ? numbers[a] - numbers[b] : 0));
    return order.map((k) => columns[k]);
  });
}

/** Fills a table from rows that are all at hand. */
export function fillTable(table: Table, rows: Row[], options: ReadOptions): Table {
  const builder = new TableBuilder(table, rows, options, rows.length);
  for (const { cells, line } of rows) builder.add(cells, line);
  return table;
}

function checkDistinctNames({ name, fields }: Table): void {
  const seen = new Map<string, Field>();
  for (const field of fields) {
    const earlier = seen.get(field.name);
    if (earlier) {
      throw new InputError(
        `${name}: columns ${earlier.index + 1} and ${field.index + 1} are both named ${quote(field.name)}. ` +
          `Rename one, or give the line of the names with ${option("header")}.`,
      );
    }
    seen.set(field.name, field);
  }
}

/** For each column: whether it may hold ids or classes, or undefined if only whole numbers in it would say so. */
function mayHoldLabels(
  { fields, declared }: Table,
  readings: Set<Field>,
  options: ReadOptions,
): (boolean | undefined)[] {
  const { id, group, categorical, schema } = options;
  const task = readingTask(options) ?? declared.task;
  const categories = schema?.columns.filter(({ kind }) => kind === "category").map(({ name }) => name);
  const find = nameFinder(fields);
  const named = new Set(
    [id, group, categorical, schema?.reading?.id, categories]
      .flat()
      .flatMap((names) => names?.split(",") ?? [])
      .map(find),
  );
  const classes = task === "classify" || schema?.target?.kind === "classes";
  return fields.map((field) => {
    if (named.has(field) || field.categorical) return true;
    if (readings.has(field)) return false;
    return classes || namesId(field.name) || namesCase(field.name) || undefined;
  });
}
