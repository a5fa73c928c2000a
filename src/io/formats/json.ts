import { InputError, messageOf } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import type { Channel } from "../../data/dataset.js";
import { checkLimit } from "../../data/limits.js";
import { toTarget } from "../memory.js";
import { isList, isNested, isRecord, show, toChannels } from "../memory-curves.js";
import type { ReadOptions } from "../options.js";
import { fillTable } from "../table/builder.js";
import { type Cell, cleanText, filledRows } from "../table/cells.js";
import { fieldsNamed } from "../table/field.js";
import { finishGrid, startGrid } from "../table/grid.js";
import { isWord } from "../table/head.js";
import { Table } from "../table/table.js";
import { namesSpectralAxis, namesTime } from "../vocabulary.js";
import type { Input } from "./input.js";
import { wholeText } from "./text.js";

/** The values of each named field, one for each case. */
type Fields = Map<string, unknown[]>;

/** The names that the library's own lists go by as columns. */
const SINGULAR = new Map([
  ["targets", "target"],
  ["labels", "label"],
  ["ids", "id"],
  ["groups", "group"],
]);

/** Reads JSON or JSON Lines: records, rows, columns, or the object that `train` takes. */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  const { name } = input;
  const value = unwrap(parse(wholeText(input, options.encoding), name));
  if (Array.isArray(value) && value.every(Array.isArray) && !Array.isArray(value[0]?.[0])) {
    return finishGrid(
      startGrid({ name, format: "JSON", unit: "row", head: filledRows(value, toCell) }, options),
    );
  }
  const fields = Array.isArray(value) ? fieldsOfRecords(value, name) : fieldsOfColumns(value, name);
  const isCases = isRecord(value) && "targets" in value && options.schema?.target?.kind !== "curve";
  const targets = isCases ? spreadTargets(fields, name) : undefined;
  const size = fields.values().next().value?.length ?? 0;
  const plain = [...fields].filter(([, values]) => !values.some(isNested));
  const table = new Table(name, "JSON", fieldsNamed(plain.map(([key]) => cleanText(key))), "record");
  const rows = Array.from({ length: size }, (_, i) => ({
    cells: plain.map(([, values]) => toCell(values[i])),
    line: i + 1,
  }));
  if (targets) table.declared = { targets };
  if (isRecord(value) && "groups" in value) table.declared.group = "group";
  for (const field of table.fields) field.unnamed ||= field.name === `column ${field.index + 1}`;
  const nested = [...fields].filter(([, values]) => values.some(isNested));
  const tags = nested.filter(
    ([key, values]) => !namesAxis(key) && values.some((one) => isList(one) && isWordy(one)),
  );
  for (const [key] of tags) table.notes.push(`Left out ${quote(key)}, which holds lists of text.`);
  table.curves = curvesOf(
    nested.filter((field) => !tags.includes(field)),
    name,
  );
  return fillTable(table, rows, options);
}

function parse(whole: string, file: string): unknown {
  // Python writes NaN for a gap, although JSON has no such word.
  const text = (
    whole.includes("NaN")
      ? whole.replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|\bNaN\b/g, (_, string) => string ?? "null")
      : whole
  ).replace(/^```.*$/gm, "");
  if (text.trim() === "") throw new InputError(`${file} is empty.`);
  const parsePart = (part: string, place: string): unknown => {
    try {
      return JSON.parse(part);
    } catch (cause) {
      throw new InputError(`${place} is not valid JSON: ${messageOf(cause).replace(/\s+/g, " ")}.`, {
        cause,
      });
    }
  };
  // In one JSON value, a comma would stand between the end of an object and the start of the next.
  if (!/[}\]][ \t]*\n\s*[{[]/.test(text)) return parsePart(text, file);
  return text
    .split("\n")
    .flatMap((line, index) => (line.trim() === "" ? [] : [parsePart(line, `${file}, line ${index + 1},`)]));
}

/** Takes the cases out of pandas' "split" form, or out of an envelope such as { "data": […] }. */
function unwrap(value: unknown): unknown {
  if (!isRecord(value) || "curves" in value || "targets" in value) return value;
  const { columns, data, index } = value;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    const keys =
      Array.isArray(index) && index.some((key, r) => key !== r && !isList(key)) ? index : undefined;
    return data.map((row, r) => ({
      ...(keys && { index: keys[r] }),
      ...Object.fromEntries(columns.map((name, c) => [name, row[c]])),
    }));
  }
  const lists = Object.values(value).filter(Array.isArray);
  if (lists.length === 1 && lists[0].every(isNested)) return lists[0];
  return Object.values(value).some(isNested) && lists.length !== 1 ? value : [value];
}

function fieldsOfRecords(records: unknown[], file: string): Fields {
  const fields: Fields = new Map();
  const put = (key: string, i: number, value: unknown): void => {
    if (!fields.has(key)) {
      checkLimit("cells", (fields.size + 1) * records.length, file);
      fields.set(key, new Array(records.length).fill(null));
    }
    (fields.get(key) as unknown[])[i] = value;
  };
  for (const [i, given] of records.entries()) {
    const record = Array.isArray(given) ? { curves: given } : given;
    if (!isRecord(record))
      throw new InputError(`${file}, record ${i + 1}: expected an object, not ${show(record)}.`);
    for (const [key, value] of Object.entries(record)) {
      if (!isRecord(value) || "values" in value) put(key, i, value);
      else for (const [inner, part] of Object.entries(value)) put(`${key}.${inner}`, i, part);
    }
  }
  return fields;
}

/** An object of columns. Each is an array, or an object keyed by row as pandas writes by default. */
function fieldsOfColumns(value: unknown, file: string): Fields {
  if (!isRecord(value)) throw new InputError(`${file} must hold an array or an object, not ${show(value)}.`);
  const fields: Fields = new Map();
  const rowKeys = Object.keys(Object.values(value).find(isRecord) ?? {});
  // Parsing sorts whole-number keys, so only the keys themselves still say which row is which.
  if (rowKeys.length > 0) fields.set("index", rowKeys);
  // Rows come first, so that the position in an array of them is the column's.
  for (const [key, column] of Object.entries<unknown>({ rows: undefined, ...value })) {
    if (key === "rows" && Array.isArray(column)) {
      const records = column.map((row) =>
        Array.isArray(row) ? Object.fromEntries(row.map((cell, c) => [`column ${c + 1}`, cell])) : row,
      );
      for (const [name, values] of fieldsOfRecords(records, file)) fields.set(name, values);
    } else if (Array.isArray(column)) fields.set(SINGULAR.get(key) ?? key, column);
    else if (isRecord(column))
      fields.set(
        key,
        rowKeys.map((row) => column[row]),
      );
  }
  shareAxis(fields);
  if (new Set([...fields.values()].map((values) => values.length)).size > 1) {
    const lengths = [...fields].map(([key, values]) => `${quote(key)} has ${values.length}`);
    throw new InputError(`${file} must have one entry for each case in every list, but ${listOf(lengths)}.`);
  }
  return fields;
}

/** Gives each of several numeric targets a field of its own, as `train` reads them. Returns their names. */
function spreadTargets(fields: Fields, file: string): string[] | undefined {
  const given = fields.get("target") ?? [];
  const target = given.some(isNested) ? toTarget(given) : undefined;
  if (target?.kind !== "numbers") return undefined;
  const { names, values } = target;
  fields.delete("target");
  for (const [c, name] of names.entries()) {
    if (fields.has(name))
      throw new InputError(`${file} has ${quote(name)} both as an input and as a target.`);
    fields.set(
      name,
      given.map((_, i) => values[i * names.length + c]),
    );
  }
  return names;
}

function isWordy(list: ArrayLike<unknown>): boolean {
  return list.length > 0 && Array.from(list).every((item) => typeof item === "string" && isWord(item));
}

function namesAxis(key: string): boolean {
  return namesTime(key) || namesSpectralAxis(key);
}

/** One list of times beside a list of curves is every curve's axis. */
function shareAxis(fields: Fields): void {
  const curves = [...fields.values()].find((values) => isList(values[0]));
  if (!curves) return;
  for (const [key, times] of fields) {
    const fits = namesAxis(key) && times.length === (curves[0] as unknown[]).length;
    if (fits && times.every(Number.isFinite)) fields.set(key, new Array(curves.length).fill(times));
  }
}

/** Fields that hold arrays are curves. One that is named like an axis gives the others their times. */
function curvesOf(fields: [string, unknown[]][], file: string): Channel[] {
  const axis = fields.length > 1 ? fields.find(([key]) => namesAxis(key)) : undefined;
  return fields
    .filter((field) => field !== axis)
    .flatMap(([key, curves]) => {
      const timed = curves.map((values, i) =>
        axis && isList(values) ? { t: axis[1][i], values } : (values ?? null),
      );
      const channels = toChannels(timed, `${file}: ${key}`);
      if (key === "curves" || key === "values") return channels;
      const nameOf = ({ name }: Channel): string => (channels.length === 1 ? key : `${key}.${name}`);
      return channels.map((channel) => ({ ...channel, name: nameOf(channel), unnamed: undefined }));
    });
}

function toCell(value: unknown): Cell {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  return typeof value === "object" || value === undefined ? (value ? show(value) : "") : `${value}`;
}
