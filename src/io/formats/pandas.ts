/** What pandas means by the row keys and the nesting of its JSON. */
import { DAY } from "../../data/calendar/dates.js";
import { isMissing, isNumber } from "../../data/numbers.js";
import { isNested, isRecord } from "../memory-curves.js";
import type { ReadOptions } from "../options.js";
import { looksLikeClock } from "../table/clock.js";
import { namesTarget } from "../vocabulary.js";
import type { Column } from "./columns.js";
import { dateText } from "./time-text.js";

/** Whole seconds from 2001 to 2096, in milliseconds. */
const RECENT_SECOND = /^[1-3]\d{9}000$/;
/** A key of a MultiIndex, written as Python's tuple. */
const TUPLE = /^\(([^,]*,.*)\)$/s;
const TUPLE_ITEM = /'([^']*)'|"([^"]*)"|(?:^|, )([^,'"(]+)(?=,|$)/g;

/** The row keys as columns. Of a MultiIndex, a level of dates or a last one of numbers is the time, and the rest are the id. */
export function indexColumns(keys: unknown[], taken: string[]): Column[] {
  const rows = keys.map(levelsOf);
  const depth = rows.every(({ length }) => length === rows[0].length) ? (rows[0]?.length ?? 0) : 0;
  if (depth === 0) return [];
  const levels = rows[0].map((_, level) => rows.map((row) => row[level]));
  const dated = levels.findIndex(areDates);
  const time = dated < 0 && depth > 1 && levels[depth - 1].every((key) => isNumber(key)) ? depth - 1 : dated;
  const free = (name: string): string =>
    taken.some((other) => other.toLowerCase() === name) ? `row ${name}` : name;
  const columns: Column[] = [];
  if (depth > 1 || time < 0)
    columns.push([
      free(depth > 1 ? "id" : "index"),
      rows.map((row) => row.filter((_, level) => level !== time).join(" ")),
    ]);
  if (time >= 0)
    columns.push([
      free("time"),
      areEpochMilliseconds(levels[time]) ? levels[time].map((key) => dateText(Number(key))) : levels[time],
    ]);
  return columns;
}

function areDates(keys: string[]): boolean {
  return keys.every(looksLikeClock) || areEpochMilliseconds(keys);
}

/** Dates are written as milliseconds since 1970. Early ones are told from other numbers by falling on midnights. */
function areEpochMilliseconds(keys: string[]): boolean {
  const isMidnight = (key: string): boolean => /^-?\d+$/.test(key) && Number(key) % (1000 * DAY) === 0;
  return keys.some((key) => key !== "0") && keys.every((key) => RECENT_SECOND.test(key) || isMidnight(key));
}

function levelsOf(key: unknown): string[] {
  if (Array.isArray(key)) return key.map((level) => (isNested(level) ? "" : `${level}`));
  const text = isNested(key) ? "" : `${key}`.trim();
  const tuple = TUPLE.exec(text)?.[1];
  return tuple ? Array.from(tuple.matchAll(TUPLE_ITEM), (match) => match[1] ?? match[2] ?? match[3]) : [text];
}

/** A column's name, with the levels of a MultiIndex joined. */
export function columnName(key: unknown): string {
  return levelsOf(key).filter(Boolean).join("_");
}

/**
 * Whether an object of objects has a row under each key (orient="index"), and not a column (the default). The first
 * evidence that differs decides: where the target is named, along which keys values keep one type, and which keys count rows.
 */
export function isKeyedByRow(value: Record<string, unknown>, { target, schema }: ReadOptions): boolean {
  const parts = Object.values(value);
  if (!parts.every(isRecord)) return false;
  const [outer, inner] = [Object.keys(value), Object.keys(parts[0] ?? {})];
  const known = new Set([target || [], schema?.columns.map(({ name }) => name) ?? []].flat());
  const namesColumns = (keys: string[]): number =>
    Number(keys.some((key) => known.has(key) || namesTarget(key)));
  const evidence =
    namesColumns(inner) - namesColumns(outer) ||
    Number(isMixed(Object.values(parts[0] ?? {}))) - Number(isMixed(parts.map((part) => part[inner[0]]))) ||
    countsRows(outer) - countsRows(inner);
  return evidence > 0;
}

function isMixed(values: unknown[]): boolean {
  const present = values.filter(
    (value) => value !== null && value !== undefined && !(typeof value === "string" && isMissing(value)),
  );
  return present.some((value) => typeof value !== typeof present[0]);
}

/** 3 for dates, 2 for the numbers from 0 in any order, 1 for other numbered keys, and 0 for names. */
function countsRows(keys: string[]): number {
  const trimmed = keys.map((key) => key.trim());
  if (areDates(trimmed)) return 3;
  if (trimmed.every((key) => /^\d+$/.test(key) && Number(key) < keys.length)) return 2;
  return Number(trimmed.every((key) => /\d\)?$/.test(key)));
}
