import { InputError } from "../../common/errors.js";
import { counted, listOf, quote } from "../../common/text.js";
import { checkSparse } from "../../data/limits.js";
import { toTarget } from "../memory.js";
import { isList, isNested, isRecord, show } from "../memory-curves.js";
import type { ReadOptions } from "../options.js";
import { reportReading } from "../progress.js";
import { filledRows } from "../table/cells.js";
import type { Table } from "../table/table.js";
import { type Column, namesAxis, tableOfColumns } from "./columns.js";
import type { Input } from "./input.js";
import { parseJson } from "./json-text.js";
import { columnName, indexColumns, isKeyedByRow } from "./pandas.js";
import { fillGrid, toCell } from "./rows.js";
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

/** Reads JSON or JSON Lines: records, rows, columns, any of pandas' forms, or the object that `train` takes. */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  const { name } = input;
  const value = unwrap(parseJson(wholeText(input, options.encoding), name));
  await reportReading(options, 0.5);
  if (Array.isArray(value) && value.every(Array.isArray) && !Array.isArray(value[0]?.[0])) {
    const rows = filledRows(value, toCell);
    const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    checkSparse(
      rows.length,
      width,
      rows.reduce((sum, { cells }) => sum + cells.length, 0),
      name,
    );
    return fillGrid({ name, format: "JSON", unit: "row" }, rows.length, (i) => rows[i], options);
  }
  const from = { name, format: "JSON", unit: "record" } as const;
  if (Array.isArray(value))
    return tableOfColumns({ ...from, columns: [...fieldsOfRecords(value, name)] }, options);
  if (!isRecord(value)) throw new InputError(`${name} must hold an array or an object, not ${show(value)}.`);
  if (isSplit(value)) return tableOfColumns({ ...from, columns: columnsOfSplit(value, name) }, options);
  if (isKeyedByRow(value, options)) {
    const columns = withIndex(Object.keys(value), [...fieldsOfRecords(Object.values(value), name)]);
    return tableOfColumns({ ...from, format: "JSON keyed by row", columns }, options);
  }
  const fields = fieldsOfColumns(value, name);
  const targets =
    "targets" in value && options.schema?.target?.kind !== "curve" && spreadTargets(fields, name);
  const declared = { ...(targets && { targets }), ...("groups" in value && { group: "group" }) };
  return tableOfColumns({ ...from, columns: [...fields], declared }, options);
}

/** Takes the cases out of an envelope such as { "data": […] }. An object that holds no table is one record. */
function unwrap(value: unknown): unknown {
  if (!isRecord(value) || "curves" in value || "targets" in value || isSplit(value)) return value;
  const lists = Object.values(value).filter(Array.isArray);
  if (lists.length === 1 && lists[0].every(isNested)) return lists[0];
  return Object.values(value).some(isNested) && lists.length !== 1 ? value : [value];
}

/** pandas' orient="split". */
interface Split extends Record<string, unknown> {
  columns: unknown[];
  data: unknown[][];
}

function isSplit(value: Record<string, unknown>): value is Split {
  return Array.isArray(value.columns) && Array.isArray(value.data) && value.data.every(Array.isArray);
}

function columnsOfSplit({ columns, data, index }: Split, file: string): Column[] {
  const uneven = data.findIndex((row) => row.length !== columns.length);
  if (uneven >= 0)
    throw new InputError(
      `${file}, record ${uneven + 1}: the row has ${counted(data[uneven].length, "value")}, not ${columns.length}.`,
    );
  const keys = Array.isArray(index) && index.some((key, r) => key !== r) ? index : [];
  if (keys.length > 0 && keys.length !== data.length)
    throw new InputError(
      `${file} has ${counted(data.length, "row")}, but its index has ${counted(keys.length, "key")}.`,
    );
  return withIndex(
    keys,
    columns.map((name, c) => [columnName(name), data.map((row) => row[c])]),
  );
}

function withIndex(keys: unknown[], columns: Column[]): Column[] {
  return [
    ...indexColumns(
      keys,
      columns.map(([name]) => name),
    ),
    ...columns,
  ];
}

function fieldsOfRecords(records: unknown[], file: string): Fields {
  const forEachValue = (put: (key: string, i: number, value: unknown) => void): void => {
    for (const [i, given] of records.entries()) {
      const record = Array.isArray(given) ? { curves: given } : given;
      if (!isRecord(record))
        throw new InputError(`${file}, record ${i + 1}: expected an object, not ${show(record)}.`);
      for (const key in record) {
        const value = record[key];
        if (!isRecord(value) || "values" in value) put(key, i, value);
        else for (const inner in value) put(`${key.trim()}.${inner.trim()}`, i, value[inner]);
      }
    }
  };
  const keys = new Set<string>();
  let given = 0;
  forEachValue((key) => {
    keys.add(key);
    given++;
  });
  checkSparse(records.length, keys.size, given, file);
  const fields: Fields = new Map(Array.from(keys, (key) => [key, new Array(records.length).fill(null)]));
  forEachValue((key, i, value) => {
    (fields.get(key) as unknown[])[i] = value;
  });
  return fields;
}

/** An object of columns. Each is an array, or an object keyed by row as pandas writes by default. */
function fieldsOfColumns(value: Record<string, unknown>, file: string): Fields {
  const keyed = Object.values(value).filter(isRecord);
  const given = keyed.flatMap((column) => Object.keys(column));
  const rowKeys = [...new Set(given)];
  checkSparse(rowKeys.length, keyed.length, given.length, file);
  const fields: Fields = new Map(indexColumns(rowKeys, Object.keys(value)));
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
        columnName(key),
        rowKeys.map((row) => (Object.hasOwn(column, row) ? column[row] : null)),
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

/** One list of times beside a list of curves is every curve's axis. */
function shareAxis(fields: Fields): void {
  const curves = [...fields.values()].find((values) => isList(values[0]));
  if (!curves) return;
  for (const [key, times] of fields) {
    const fits = namesAxis(key) && times.length === (curves[0] as unknown[]).length;
    if (fits && times.every(Number.isFinite)) fields.set(key, new Array(curves.length).fill(times));
  }
}
