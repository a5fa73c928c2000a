/** Named columns of values, as JSON and Parquet hold them. A column of lists is a curve. */

import { InputError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { Channel } from "../../data/dataset.js";
import { checkLimit } from "../../data/limits.js";
import { isList, isNested, isRecord, toChannels } from "../memory-curves.js";
import type { ReadOptions } from "../options.js";
import { cleanText } from "../table/cells.js";
import { inferDateOrder, looksLikeClock, readClock } from "../table/clock.js";
import { fieldsNamed } from "../table/field.js";
import { isWord } from "../table/head.js";
import { Table } from "../table/table.js";
import { namesSpectralAxis, namesTime } from "../vocabulary.js";
import { type Counter, fillWithValues, noteInfinities } from "./rows.js";

export type Column = [name: string, values: unknown[]];

export interface Columns extends Pick<Table, "name" | "format" | "unit"> {
  columns: Column[];
  declared?: Table["declared"];
  /** The names of those that the format marks as categories. */
  categorical?: string[];
}

/** Reading the file took the first half of the progress. */
export function tableOfColumns(
  { name, format, unit, columns, declared = {}, categorical = [] }: Columns,
  options: ReadOptions,
): Promise<Table> {
  const nested = new Set(columns.filter(([, values]) => values.some(isNested)));
  const plain = columns.filter((column) => !nested.has(column));
  checkLimit("channels", nested.size, name);
  const table = new Table(name, format, fieldsNamed(plain.map(([key]) => cleanText(key))), unit);
  table.declared = declared;
  for (const field of table.fields) {
    field.unnamed ||= field.name === `column ${field.index + 1}`;
    if (categorical.includes(field.name)) field.categorical = true;
  }
  for (const column of nested) {
    const [key, values] = column;
    if (namesAxis(key) || !values.some((one) => isList(one) && isWordy(one))) continue;
    table.notes.push(`Left out ${quote(key)}, which holds lists of text.`);
    nested.delete(column);
  }
  table.curves = curvesOf([...nested], table, options);
  return fillWithValues(table, columns[0]?.[1].length ?? 0, (i, c) => plain[c][1][i], options, 0.5);
}

export function namesAxis(key: string): boolean {
  return namesTime(key) || namesSpectralAxis(key);
}

function isWordy(list: ArrayLike<unknown>): boolean {
  return list.length > 0 && Array.from(list).every((item) => typeof item === "string" && isWord(item));
}

/** Columns that hold lists are curves. One that is named like an axis gives the others their times. */
function curvesOf(columns: Column[], table: Table, options: ReadOptions): Channel[] {
  const axis = columns.length > 1 ? columns.find(([key]) => namesAxis(key)) : undefined;
  const times = axis && timesOf(axis, table.name, options);
  const infinite = { count: 0 };
  const curves = columns
    .filter((column) => column !== axis)
    .flatMap(([given, lists]) => {
      const key = cleanText(given);
      const timed = Array.from(lists, (list, i) => {
        const values = asReadings(list ?? null, infinite);
        return times && isList(values) ? { t: times[i], values } : values;
      });
      const channels = toChannels(timed, `${table.name}: ${key}`);
      if (key === "curves" || key === "values") return channels;
      const nameOf = ({ name }: Channel): string => (channels.length === 1 ? key : `${key}.${name}`);
      return channels.map((channel) => ({ ...channel, name: nameOf(channel), unnamed: undefined }));
    });
  noteInfinities(table, infinite.count);
  return curves;
}

/** Each case's times. Dates and durations become `Date`s. */
function timesOf([key, lists]: Column, file: string, options: ReadOptions): unknown[] {
  const isClock = (list: unknown): list is string[] =>
    Array.isArray(list) && list.every((time) => typeof time === "string" && looksLikeClock(time));
  const order = inferDateOrder(lists.filter(isClock).flat(), options);
  return Array.from(lists, (list, i) => {
    if (!isClock(list)) return asReadings(list, { count: 0 });
    const { seconds } = readClock(
      list,
      order,
      (k, problem) => new InputError(`${file}: ${key}[${i}][${k}]: ${problem}`),
    );
    return Array.from(seconds, (second) => new Date(Math.round(1000 * second)));
  });
}

/** A curve is at most an object of channels within { t, values }, so nothing deeper is visited. */
const DEEPEST = 3;

/** A curve with long integers as numbers, and infinities as gaps. */
function asReadings(value: unknown, infinite: Counter, depth = 0): unknown {
  if (typeof value === "number")
    return Math.abs(value) === Number.POSITIVE_INFINITY ? void infinite.count++ : value;
  if (typeof value === "bigint" || (typeof value === "string" && /^-?\d{16,}$/.test(value)))
    return Number(value);
  if (depth === DEEPEST) return value;
  const inner = (part: unknown): unknown => asReadings(part, infinite, depth + 1);
  if (isList(value))
    return Array.isArray(value) && value.every(Number.isFinite) ? value : Array.from(value, inner);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key.trim(), inner(part)]));
}
