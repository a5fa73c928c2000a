/** Finds the columns that tell a long file's rows apart: its id, its time and its channel. */

import { OptionError } from "../../common/errors.js";
import { listNames } from "../../common/text.js";
import { looksLikeClock } from "../table/clock.js";
import { type Field, keyAt, numberAt } from "../table/field.js";
import { keyOfRow, partition } from "../table/partition.js";
import {
  namesCalendarUnit,
  namesCase,
  namesChannel,
  namesDateOrPeriod,
  namesId,
  namesMeasure,
  namesPeriod,
  namesRowNumber,
  namesSpectralAxis,
  namesTime,
  namesValue,
  timePartNamed,
} from "../vocabulary.js";
import { holdsClock, kindOf } from "./inputs.js";
import { findPanelIds } from "./panel.js";
import type { Roles } from "./roles.js";
import { digitFormOf, holdsTimes } from "./time-spelling.js";
import { findTimeParts, holdsTimeOfDay } from "./times.js";

/** The columns of a long file that has one reading per row. */
export type Stacked = Record<"channel" | "value", Field>;

/** The layout is judged on the first rows. */
const SAMPLE_ROWS = 20_000;
const WEIGHTED_ROWS = 2000;
/** The fraction of rows that must differ in id and time for those to be a long file's. */
const MOSTLY = 0.9;
/** This many different labels may be the names of months or quarters, which come again each year. */
const MOST_PERIOD_NAMES = 12;
/** How the dates and times begin that models of format 1 were trained on. */
const READ_BY_FORMAT_1 =
  /^(\d+[-/.]\d+[-/.]\d|\d{4}-\d\d$|\d+:\d\d(?![.,])|\d\d?\.?[- ][a-z]{3,}[- ]\d|[a-z]{3,} (\d\d?,? )?\d{4})/i;

function sampleSize({ table }: Roles): number {
  return Math.min(table.size, SAMPLE_ROWS);
}

function distinctIn(roles: Roles, fields: Field[]): number {
  return partition(roles.table, fields, sampleSize(roles)).firstRows.length;
}

function tellRowsApart(roles: Roles, fields: Field[], stacked?: Stacked): boolean {
  return distinctIn(roles, stacked ? [...fields, stacked.channel] : fields) >= MOSTLY * sampleSize(roles);
}

export function findStacked(roles: Roles): Stacked | undefined {
  const { options, open, table, selector } = roles;
  const pick = (option: "channel" | "value", test: (field: Field) => boolean): Field | undefined =>
    selector.select(option, options[option])[0] ??
    selector.find(options.schema?.reading?.[option]).fields[0] ??
    // Beside another column of channel names, one such as sensor_id tells the cases apart.
    open
      .filter((field) => test(field) && !table.isEmpty(field))
      .sort((a, b) => Number(namesId(a.name)) - Number(namesId(b.name)))[0];
  const channel = pick("channel", (field) => namesChannel(field.name) && table.tally(field).fractions === 0);
  const value = pick("value", (field) => namesValue(field.name) && kindOf(roles, field) === "number");
  if (channel && value) return { channel, value };
  if (options.channel === undefined && options.value === undefined) return undefined;
  const [option, holds] = channel ? ["value", "readings"] : ["channel", "channel names"];
  throw new OptionError(option, `must name the column of ${holds}: one of ${listNames(open)}.`);
}

/** Columns that could be the axis, likeliest first. A date and a time of day make one together. */
export function timeCandidates(roles: Roles): Field[][] {
  if (roles.times.length > 0) return [roles.times];
  const { open, table } = roles;
  // A model of release 0.1.0 that counts rows was trained with any labels such as 2024-Q1 unread, in the file's order.
  const windowing = roles.options.schema?.windowing;
  const countsRows = windowing?.axis === "rows" && !windowing.calendar;
  // An export may repeat the start and the end of its query in every row.
  const clocks = open
    .filter((field) => holdsClock(field) || (namesTime(field.name) && holdsTimes(field)))
    .filter((field) => !countsRows || READ_BY_FORMAT_1.test(field.texts[0]))
    .sort((a, b) => Number(a.texts.length === 1) - Number(b.texts.length === 1));
  const numbered = (test: (name: string) => boolean): Field[] =>
    open.filter((field) => test(field.name) && kindOf(roles, field) === "number" && !table.isEmpty(field));
  const hour = clocks.find(holdsTimeOfDay);
  const day = clocks.find((field) => field !== hour && !field.texts.find(looksLikeClock)?.includes(":"));
  const singles = [
    ...numbered(namesTime),
    ...numbered(namesSpectralAxis),
    ...clocks,
    ...numbered(namesPeriod).sort((a, b) => rankOf(a) - rankOf(b)),
    ...open.filter((field) => !clocks.includes(field) && labelsPeriods(roles, field)),
  ];
  // In a table, a year and a month are inputs, unless they lead it. A model's plan names its own columns.
  const parts = roles.options.schema?.reading ? undefined : findTimeParts(roles);
  const leads = parts?.[0].index === 0 && timePartNamed(parts[0].name) === "year";
  const isTime = leads || roles.options.layout === "recording";
  const several = day && hour ? [day, hour] : isTime && parts;
  return [...(several ? [several] : []), ...singles.map((field) => [field])];
}

/**
 * Whether a recording's column of text is named as its time. A forecast takes it even in an unknown spelling, and
 * is then refused, because the rows may be newest first.
 */
function labelsPeriods(roles: Roles, field: Field): boolean {
  const { layout, horizon, schema } = roles.options;
  const { name, texts } = field;
  const isNamed = namesTime(name) || namesCalendarUnit(name) || namesDateOrPeriod(name);
  if (layout !== "recording" || schema || !isNamed || kindOf(roles, field) !== "category") return false;
  const numbered =
    (texts.length > MOST_PERIOD_NAMES || texts.length === roles.table.size) &&
    texts.some((text) => /\d/.test(text));
  return (horizon !== undefined && numbered) || digitFormOf(roles, field) !== undefined;
}

/** A day is a likelier axis than an age or a visit's number, and those than an index. */
function rankOf({ name }: Field): number {
  return Number(namesRowNumber(name)) - Number(namesCalendarUnit(name));
}

/** A time by its name or its content, as opposed to an age or a year, which a table may have as an input. */
function isCertain([field, second]: Field[]): boolean {
  return second !== undefined || namesTime(field.name) || namesSpectralAxis(field.name) || holdsClock(field);
}

/** The id that was given, or else each column that is named like one and repeats, and then all those together. */
export function idCandidates(roles: Roles, stacked?: Stacked): Field[][] {
  if (roles.ids.length > 0) return [roles.ids];
  const named = roles.open.filter(
    (field) =>
      (namesId(field.name) || namesCase(field.name)) &&
      (stacked !== undefined || !namesChannel(field.name)) &&
      field !== stacked?.channel &&
      field !== stacked?.value &&
      !roles.table.isEmpty(field) &&
      roles.table.tally(field).fractions === 0 &&
      rowsPerId(roles, [field]) > 1,
  );
  return [...named.map((field) => [field]), ...(named.length > 1 ? [named] : [])];
}

/** An id that repeats, and a time that with it tells the rows apart. */
export function findIdAndTime(roles: Roles, stacked?: Stacked): { ids: Field[]; time: Field[] } | undefined {
  const axes = timeCandidates(roles);
  if (axes.length === 0) return undefined;
  const panel =
    roles.options.layout === "recording" && findPanelIds(roles, axes.find(isCertain) ?? axes[0], stacked);
  if (panel) return panel;
  const candidates = idCandidates(roles, stacked).map((ids) => ({ ids, rows: rowsPerId(roles, ids) }));
  for (const time of axes) {
    // A table may list a few names twice, so the less the time's name says, the more rows each id needs.
    const fewest = namesTime(time[0].name) || namesSpectralAxis(time[0].name) ? 1 / MOSTLY : 1.5;
    const found = candidates.find(
      ({ ids, rows }) => rows >= fewest && tellRowsApart(roles, [...ids, ...time], stacked),
    );
    if (found) return { ids: found.ids, time };
  }
  const time = axes.find(isCertain) ?? axes[0];
  const others = roles.open.filter(
    (field) => !time.includes(field) && field !== stacked?.channel && field !== stacked?.value,
  );
  const id = others.find((field) => !namesMeasure(field.name) && actsAsId(roles, field, time, stacked));
  // Settings that an experiment varies over a grid look the same, but leave nothing else as an input.
  const leavesInputs = others.length > 1 || roles.options.layout === "recording";
  if (id && roles.ids.length === 0 && leavesInputs && (isCertain(time) || leadsCases(roles, id, time)))
    return { ids: [id], time };
  // Rows that contradict each other are for the long reader to report, unless each holds a curve.
  const [first] = candidates;
  if (!first || !namesTime(time[0].name) || roles.runs().length > 0) return undefined;
  return distinctIn(roles, [...first.ids, ...time]) >= 1.5 * distinctIn(roles, first.ids)
    ? { ids: first.ids, time }
    : undefined;
}

/** Where the time may be an input, such as an age, the id must be the first column, and each id have one target. */
function leadsCases(roles: Roles, id: Field, [time]: Field[]): boolean {
  const count = distinctIn(roles, [id]);
  return (
    id.index === 0 && time.index === 1 && count > 5 && distinctIn(roles, [id, ...roles.targets]) === count
  );
}

function rowsPerId(roles: Roles, ids: Field[]): number {
  const inSample = sampleSize(roles) / distinctIn(roles, ids);
  const { size } = roles.table;
  if (inSample >= 2 || size <= SAMPLE_ROWS) return inSample;
  // The first rows of a large file show few of its repeats, if it is shuffled or in order of time.
  // So rows are sampled from all over it, each weighted by one over the number of rows of its id.
  const keys = Array.from({ length: WEIGHTED_ROWS }, (_, k) =>
    keyOfRow(ids, Math.floor((k * size) / WEIGHTED_ROWS)),
  );
  const counts = new Map(keys.map((key) => [key, 0]));
  for (let row = 0; row < size; row++) {
    const key = keyOfRow(ids, row);
    const count = counts.get(key);
    if (count !== undefined) counts.set(key, count + 1);
  }
  return keys.length / keys.reduce<number>((sum, key) => sum + 1 / (counts.get(key) as number), 0);
}

/** Whether a column of any name splits the rows into cases that each go over the same stretch of time. */
function actsAsId(roles: Roles, field: Field, time: Field[], stacked?: Stacked): boolean {
  const { table } = roles;
  const size = sampleSize(roles);
  if (table.tally(field).fractions > 0) return false;
  const { of, firstRows } = partition(table, [field], size);
  const count = firstRows.length;
  if (count < 2 || count > size / 1.5 || firstRows.some((row) => keyAt(field, row) === null)) return false;
  const moments = stacked ? [...time, stacked.channel] : time;
  if (distinctIn(roles, [field, ...moments]) < size) return false;
  if (count * distinctIn(roles, moments) === size) return true;
  const inBlocks = of.every((set, row) => row === 0 || set >= of[row - 1]);
  // In any other order, only a leading column of many names counts.
  if (!inBlocks) return field.index === 0 && time[0].index === 1 && count > 12;
  if (time.length > 1 || holdsTimes(time[0]))
    return !tellRowsApart(roles, time, stacked) || (field.index === 0 && count > 12);
  const fallsAt = (row: number): boolean => row > 0 && numberAt(time[0], row) < numberAt(time[0], row - 1);
  const inOrder = stacked !== undefined || of.every((set, row) => row === firstRows[set] || !fallsAt(row));
  return inOrder && firstRows.some(fallsAt);
}

/** The time of a file whose rows are successive moments of one recording, not separate cases with a date each. */
export function findRunningTime(roles: Roles, stacked?: Stacked): Field[] | undefined {
  const size = sampleSize(roles);
  const time = timeCandidates(roles).find(
    (axis) => (isCertain(axis) || leadsWithCalendar(axis[0])) && size > 1 && advances(roles, axis, stacked),
  );
  const namesEachRow = (field: Field): boolean =>
    (namesCase(field.name) || (namesId(field.name) && kindOf(roles, field) === "category")) &&
    distinctIn(roles, [field]) === size;
  return time && roles.ids.length === 0 && !roles.open.some(namesEachRow) ? time : undefined;
}

function leadsWithCalendar(field: Field): boolean {
  return field.index === 0 && namesCalendarUnit(field.name);
}

function advances(roles: Roles, time: Field[], stacked?: Stacked): boolean {
  const [field] = time;
  const stamped = /stamp|date ?time/i.test(field.name);
  // A logger that writes faster than its clock ticks repeats each time, but only in a row.
  const { of } = partition(roles.table, time, sampleSize(roles));
  const ticking =
    stamped && of[of.length - 1] > 10 && of.every((set, row) => row === 0 || set >= of[row - 1]);
  if (!ticking && !tellRowsApart(roles, time, stacked)) return false;
  if (stamped || time.length > 1 || holdsTimes(field)) return namesTime(field.name) || field.index === 0;
  const times = roles.table.numbers(field).subarray(0, sampleSize(roles));
  const stepsOf = (values: Float64Array): Float64Array =>
    values.subarray(1).map((value, k) => value - values[k]);
  const steps = stepsOf(times);
  if (stacked || steps.every((step) => step >= 0) || steps.every((step) => step <= 0)) return true;
  const sorted = stepsOf(times.toSorted());
  return sorted.every((step) => Math.abs(step / sorted[0] - 1) < 0.01);
}
