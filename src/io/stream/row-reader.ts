import { InputError, option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { FillSet } from "../../data/fill-values.js";
import { MissingValues } from "../../data/missing.js";
import { nameFinder } from "../../data/names.js";
import {
  isFormulaError,
  isMissing,
  isMissingNumber,
  parseNumber,
  parsePlainNumber,
} from "../../data/numbers.js";
import type { Schema } from "../../data/schema.js";
import { levelCoder } from "../../data/windows/levels.js";
import { trainedFills } from "../fills.js";
import { isAbsent } from "../memory-columns.js";
import { isList, isNested, isRecord, show } from "../memory-curves.js";
import { missingOf } from "../missing-option.js";
import { cleanText } from "../table/cells.js";
import { inferDateOrder, readClock } from "../table/clock.js";
import { checkFields, type Fields, fieldsOf, inputsIn, unnamedColumn } from "./fields.js";
import type { RowOptions } from "./options.js";
import { type RowTime, TimeReader } from "./time-reader.js";

/** What one row holds for a model. */
export interface Row {
  id?: string;
  time?: RowTime;
  /** One for each channel. NaN is a gap, and a channel that was not read at this time has a hole. */
  values: number[];
  /** One for each plain input, with null where it is missing. */
  columns: (number | string | null)[];
}

/** Reads one row after another by a model's plan. A bad one throws an `InputError` that continues a sentence. */
export class RowReader {
  readonly times: TimeReader;
  /** The name of the units' id, once a row has had one. */
  idName: string | undefined;
  /** What separates the cells, if they come from a text. */
  delimiter: string | undefined;
  #fields: Fields | undefined;
  /** An input that some row has had is a gap in a row without it. Until then its name is more likely misspelt. */
  readonly #known = new Set<string>();
  #isTimed = false;
  readonly #missing: MissingValues;
  readonly #fills: Record<"channels" | "columns", FillSet[]>;
  /** For the channels that hold text. */
  readonly #coders: (((text: string) => number) | undefined)[];
  readonly #findChannel: (name: string) => { index: number } | undefined;

  constructor(
    readonly schema: Schema,
    readonly options: RowOptions,
  ) {
    const missing = missingOf({ ...options, schema });
    const told = missing === false ? { ...schema, reading: { layout: "table" as const, missing } } : schema;
    this.times = new TimeReader(schema, options);
    this.#missing = new MissingValues(missing);
    this.#fills = {
      channels: schema.channels.map((input) => trainedFills(told, { ...input })),
      columns: schema.columns.map((input) => trainedFills(told, { ...input })),
    };
    this.#coders = schema.channels.map(({ name }) => {
      const levels = schema.windowing?.levels?.find((one) => one.name === name);
      return levels && levelCoder(levels);
    });
    this.#findChannel = nameFinder(schema.channels.map(({ name }, index) => ({ name, index })));
  }

  /** Takes the names of the cells to come. */
  expect(names: readonly string[]): Fields {
    const last = this.#fields?.names;
    if (last === names || (last?.length === names.length && last.every((name, k) => name === names[k])))
      return this.#fields as Fields;
    const fields = fieldsOf(names, this.schema, this.options);
    for (const name of inputsIn(fields, this.schema)) this.#known.add(name);
    checkFields(fields, this.schema, this.options, this.#known);
    this.#fields = fields;
    return fields;
  }

  /** A row is an object, or an array of the cells that `header` names. It gives nothing if it is of another channel. */
  read(row: unknown, header?: readonly string[]): Row | undefined {
    if (!isNested(row)) throw new InputError(`it must be an object or an array, not ${show(row)}.`);
    const cells = isList(row) ? row : Object.values(row);
    const fields = this.expect(
      isRecord(row) ? Object.keys(row) : (header ?? Array.from(cells, (_, k) => unnamedColumn(k))),
    );
    const values = this.#valuesOf(cells, fields);
    if (!values) return undefined;
    const columns = fields.columns.map((at, c) => this.#column(cells[at], c));
    const namesOf = (places: number[]): string[] => places.map((at) => fields.names[at]);
    const parts = fields.id.map((at) => labelOf(cells[at]));
    const hasId = parts.length > 0 && !parts.includes(null);
    if (!hasId && this.schema.windowing && (parts.length > 0 || this.idName))
      throw new InputError("the id is missing, and every row needs one.");
    if ((this.#isTimed || fields.stacked) && fields.time.length === 0)
      throw new InputError("the time is missing.");
    const timeCells = fields.time.map((at) => cells[at]);
    const time = timeCells.length > 0 ? this.times.read(namesOf(fields.time), timeCells) : undefined;
    if (parts.length > 0)
      this.idName ??= namesOf(fields.id)
        .join("/")
        .replace(/column \d+/g, "id");
    this.#isTimed ||= time !== undefined;
    return { id: hasId ? parts.join("/") : undefined, time, values, columns };
  }

  #valuesOf(cells: ArrayLike<unknown>, { stacked, channels }: Fields): number[] | undefined {
    const values = new Array<number>(channels.length);
    if (stacked) {
      const name = labelOf(cells[stacked.channel]);
      if (name === null) throw new InputError("the channel's name is missing.");
      const c = this.#findChannel(name)?.index;
      if (c === undefined) return undefined;
      values[c] = this.#reading(cells[stacked.value], c);
      return values;
    }
    for (let c = 0; c < values.length; c++) values[c] = this.#reading(cells[channels[c]], c);
    return values;
  }

  #reading(cell: unknown, c: number): number {
    const codeOf = this.#coders[c];
    if (!codeOf) return this.#number(cell, this.schema.channels[c].name, this.#fills.channels[c]);
    const label = labelOf(cell) ?? "";
    return codeOf(isMissing(label) || this.#missing.has(label) ? "" : label);
  }

  #number(cell: unknown, name: string, fills: FillSet): number {
    const value = typeof cell === "string" ? this.#parse(cell, name) : (cell ?? Number.NaN);
    if (typeof value !== "number" || Math.abs(value) === Number.POSITIVE_INFINITY)
      throw new InputError(`${quote(name)} must be a finite number, not ${show(cell)}.`);
    return fills.has(value) || (!this.#missing.isEmpty && this.#missing.has(value)) ? Number.NaN : value;
  }

  /** A cell's own marks tell its decimal mark, or else the training file's or the separator does. */
  #parse(cell: string, name: string): number {
    const { decimal } = this.options;
    const { reading } = this.schema;
    const usual = decimal ?? (reading?.delimiter === this.delimiter ? reading?.decimal : undefined);
    const plain = parsePlainNumber(cell, usual ?? ".");
    if (!Number.isNaN(plain)) return plain;
    const text = cleanText(cell);
    if (isMissingNumber(text) || this.#missing.has(text)) return Number.NaN;
    const marks = decimal ? [decimal] : usual === "," ? ([",", "."] as const) : ([".", ","] as const);
    const [first, second = first] = marks.map((mark) => parseNumber(text, mark)).filter(Number.isFinite);
    if (first === undefined) throw new InputError(`${quote(name)} must be a number, not ${quote(text)}.`);
    if (first === second || usual || text.includes(".")) return first;
    if (this.delimiter === ";") return second;
    throw new InputError(`${quote(text)} could have either decimal mark. Give ${option("decimal")}.`);
  }

  #column(cell: unknown, c: number): number | string | null {
    const { name, kind, dated } = this.schema.columns[c];
    if (isAbsent(cell) || this.#missing.has(cell)) return null;
    if (kind === "category") {
      if (isNested(cell)) throw new InputError(`${quote(name)} must be a category, not ${show(cell)}.`);
      const label = labelOf(cell);
      // The text NA is a category where it was one in training.
      const isGap = label && isMissing(label) && !this.schema.columns[c].summary?.categories?.includes(label);
      return isGap || (label && isFormulaError(label)) ? null : label;
    }
    const value =
      dated && typeof cell !== "number" ? this.#date(cell) : this.#number(cell, name, this.#fills.columns[c]);
    return Number.isNaN(value) ? null : value;
  }

  #date(cell: unknown): number {
    if (cell instanceof Date && !Number.isNaN(cell.getTime())) return cell.getTime() / 1000;
    const text = labelOf(cell) ?? "";
    if (isMissingNumber(text)) return Number.NaN;
    const dateOrder = this.options.dateOrder ?? this.schema.reading?.dateOrder;
    const order = inferDateOrder([text], { dateOrder, horizon: 1 });
    return readClock([text], order, (_, problem) => new InputError(problem)).seconds[0];
  }
}

function labelOf(cell: unknown): string | null {
  if (isAbsent(cell)) return null;
  // A slice of the input would keep all of its chunk alive. Joining two parts makes a copy.
  return cleanText(typeof cell === "string" ? cell.slice(0, 1) + cell.slice(1) : show(cell)) || null;
}
