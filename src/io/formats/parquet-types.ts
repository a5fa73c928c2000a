/** Turns Parquet's logical types, and those that pandas adds to them, into numbers and text. */

import type { FileMetaData, ParquetParsers, SchemaTree } from "hyparquet";
import { modulo } from "../../data/calendar/dates.js";
import { isList, isRecord } from "../memory-curves.js";
import { dateText, durationText, MS_PER_DAY, zonedText } from "./time-text.js";

/** What pandas records of a column. */
interface PandasColumn {
  field_name: string;
  pandas_type?: string;
  numpy_type?: string;
  metadata?: { timezone?: string } | null;
}

export type Convert = (value: unknown) => unknown;

const NANOSECONDS: Record<string, bigint> = {
  s: 10n ** 9n,
  ms: 10n ** 6n,
  us: 1000n,
  ns: 1n,
  MILLIS: 10n ** 6n,
  MICROS: 1000n,
  NANOS: 1n,
};
const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
/** pandas stores a period as a count since 1970. A week is named for its last day, and is dated here by its first. */
const PERIODS: Record<string, (count: number, anchor?: string) => string> = {
  Y: (count) => `${1970 + count}`,
  A: (count) => PERIODS.Y(count),
  Q: (count) => `${1970 + Math.floor(count / 4)}Q${1 + modulo(count, 4)}`,
  M: (count) => dateText(Date.UTC(1970, count)).slice(0, 7),
  W: (count, anchor = "SUN") => PERIODS.D(7 * count - 10 + WEEKDAYS.indexOf(anchor)),
  D: (count) => dateText(count * MS_PER_DAY),
  h: (count) => dateText(count * 3_600_000),
  min: (count) => dateText(count * 60_000),
  s: (count) => dateText(count * 1000),
};
/** Zones change their offsets only on a quarter hour. */
const QUARTER_HOUR = 900_000;

/** Every timestamp comes as nanoseconds, since a `Date` would drop all below a millisecond. */
export const PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (count) => count * NANOSECONDS.ms,
  timestampFromMicroseconds: (count) => count * NANOSECONDS.us,
  timestampFromNanoseconds: (count) => count,
  dateFromDays: (days) => dateText(days * MS_PER_DAY),
};

export function pandasOf({ key_value_metadata }: FileMetaData): {
  index: unknown[];
  columns: Map<string, PandasColumn>;
} {
  const { index_columns = [], columns = [] } = JSON.parse(
    key_value_metadata?.find(({ key }) => key === "pandas")?.value ?? "{}",
  );
  return {
    index: index_columns,
    columns: new Map(columns.map((column: PandasColumn) => [column.field_name, column])),
  };
}

export function converterOf({ element, children }: SchemaTree, pandas?: PandasColumn): Convert {
  const convert =
    children.length > 0
      ? nestedConverter(children, element.converted_type === "LIST")
      : leafConverter(element, pandas);
  if (!convert) return (value) => value;
  const apply: Convert = (value) =>
    value === null || value === undefined ? null : isList(value) ? Array.from(value, apply) : convert(value);
  return apply;
}

/** A list's element lies under a repeated group, which the values do not show. */
function nestedConverter(children: SchemaTree[], isListed: boolean): Convert {
  if (isListed) return converterOf(children[0].children.length === 1 ? children[0].children[0] : children[0]);
  const fields = children.map((child) => [child.element.name, converterOf(child)] as const);
  return (value) =>
    isRecord(value)
      ? Object.fromEntries(fields.map(([name, convert]) => [name, convert(value[name])]))
      : value;
}

function leafConverter(
  { type, converted_type, logical_type }: SchemaTree["element"],
  pandas?: PandasColumn,
): Convert | undefined {
  const period = /^period\[([A-Za-z]+)(?:-(\w+))?\]$/.exec(`${pandas?.numpy_type}`);
  if (period && Object.hasOwn(PERIODS, period[1]))
    return (count) => PERIODS[period[1]](Number(count), period[2]);
  const unit =
    logical_type?.type === "TIME"
      ? logical_type.unit
      : /^(?:timedelta64\[|TIME_)(\w+)/.exec(`${converted_type ?? pandas?.numpy_type}`)?.[1];
  if (unit) return (count) => durationText(BigInt(count as bigint | number) * NANOSECONDS[unit]);
  const isStamp = logical_type?.type === "TIMESTAMP";
  if (!isStamp && type !== "INT96" && !converted_type?.startsWith("TIMESTAMP")) return undefined;
  const offsetAt =
    isStamp && logical_type.isAdjustedToUTC ? zoneOffsets(pandas?.metadata?.timezone ?? "UTC") : undefined;
  return (value) => {
    const below = (((value as bigint) % NANOSECONDS.ms) + NANOSECONDS.ms) % NANOSECONDS.ms;
    const time = Number(((value as bigint) - below) / NANOSECONDS.ms);
    const fraction = below === 0n ? "" : `${below}`.padStart(6, "0").replace(/0+$/, "");
    if (!offsetAt) return dateText(time, fraction);
    const offset = offsetAt(time);
    const [hours = 0, minutes = 0] = offset.slice(1).split(":").map(Number);
    return zonedText(
      time + (offset[0] === "-" ? -60_000 : 60_000) * (60 * hours + minutes),
      offset,
      fraction,
    );
  };
}

/** The offset of a zone at any time, as "Z" or "+01:00". */
function zoneOffsets(timeZone: string): (time: number) => string {
  if (/^(UTC$|[+-]\d)/.test(timeZone)) return () => timeZone.replace("UTC", "Z");
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  let [period, offset] = [Number.NaN, ""];
  return (time) => {
    if (period !== Math.floor(time / QUARTER_HOUR))
      offset = /GMT([+-]\d\d:\d\d)/.exec(format.format(time))?.[1] ?? "+00:00";
    period = Math.floor(time / QUARTER_HOUR);
    return offset;
  };
}
