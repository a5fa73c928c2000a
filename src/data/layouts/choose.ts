import { OptionError } from "../../common/errors.js";
import type { Layout } from "../dataset.js";
import { listNames } from "../names.js";
import { looksLikeClock } from "../table/clock.js";
import type { Run } from "../table/runs.js";
import type { Field } from "../table/table.js";
import {
  namesCase,
  namesChannel,
  namesId,
  namesPeriod,
  namesSensor,
  namesSpectralAxis,
  namesTime,
  namesValue,
} from "../vocabulary.js";
import { holdsClock, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";
import { partition } from "./timeline.js";

/** The columns of a long file that has one reading per row. */
export interface Stacked {
  channel: Field;
  value: Field;
}

export interface Choice {
  /** A long file may still turn out to be a recording, once its target is seen to change within a case. */
  layout: Layout;
  stacked?: Stacked;
}

/** The layout is judged on the first rows. */
const SAMPLE_ROWS = 20_000;
/** The share of rows that must differ in id and time for those to be a long file's. */
const MOSTLY = 0.9;
/** Up to this many numbered columns may be sensors: beside an id and a time, and beside a time alone. */
const MOST_SENSORS = { long: 64, recording: 16 };

/** Decides the layout, and takes the id and time columns that it needs. */
export function chooseLayout(roles: Roles): Choice {
  const { table, options } = roles;
  const trained = options.schema?.reading?.layout;
  const layout = options.layout ?? (trained === "recording" ? trained : undefined);
  if (layout === "table" || layout === "wide" || layout === "columns") return { layout };
  const told = layout !== undefined || options.time !== undefined;
  const plain = table.headerless || options.schema?.channels.length === 0;
  if (table.curves.length > 0 || (plain && !told)) return { layout: "wide" };

  const runs = told ? [] : roles.runs();
  const stacked = findStacked(roles);
  const axes = roles.times.length > 0 ? [roles.times.slice()] : timeCandidates(roles);
  const fits = (most: number): boolean => runs.every((run) => mayBeSensors(run, most));
  const long = fits(MOST_SENSORS.long) ? findLong(roles, axes, stacked) : undefined;
  if (long) return take(roles, layout ?? "long", long.ids, long.time, stacked);

  const named = (): Field[] => (roles.ids.length > 0 ? roles.ids.slice() : idCandidates(roles).slice(0, 1));
  if (told || (trained === "long" && roles.times.length > 0)) {
    const ids = named();
    if (layout === "long" && ids.length === 0 && !options.schema) {
      throw new OptionError(
        "id",
        `must name the column that tells cases apart: one of ${listNames(roles.open)}.`,
      );
    }
    return take(
      roles,
      layout ?? (ids.length > 0 || options.schema ? "long" : "recording"),
      ids,
      axes[0] ?? [],
      stacked,
    );
  }
  const axis = axes.find((time) => isCertain(time) && runsOn(roles, time, stacked));
  if (!axis || !fits(MOST_SENSORS.recording) || roles.ids.length > 0) return { layout: "wide" };
  if (trained === "columns" || (namesSpectralAxis(axis[0].name) && roles.targets.length === 0)) {
    return take(roles, "columns", [], axis);
  }
  if (namesSpectralAxis(axis[0].name)) return { layout: "wide" };
  return take(roles, options.schema ? "long" : "recording", [], axis, stacked);
}

function take(roles: Roles, layout: Layout, ids: Field[], time: Field[], stacked?: Stacked): Choice {
  roles.ids.splice(0, roles.ids.length, ...ids);
  roles.times.splice(0, roles.times.length, ...time);
  for (const field of [...ids, ...time]) roles.free.delete(field);
  return { layout, stacked };
}

function mayBeSensors(run: Run, most: number): boolean {
  return !run.unnamed && (run.fields.length <= most || namesSensor(run.name));
}

function findStacked(roles: Roles): Stacked | undefined {
  const { options, open, table } = roles;
  const pick = (option: "channel" | "value", test: (field: Field) => boolean): Field | undefined =>
    roles.select(option, options[option])[0] ??
    open.find((field) => field.name === options.schema?.reading?.[option]) ??
    open.find(test);
  const channel = pick("channel", (field) => namesChannel(field.name) && table.tally(field).fractions === 0);
  const value = pick("value", (field) => namesValue(field.name) && kindOf(roles, field) === "number");
  if (channel && value) return { channel, value };
  if (options.channel === undefined && options.value === undefined) return undefined;
  const [option, holds] = channel ? ["value", "readings"] : ["channel", "channel names"];
  throw new OptionError(option, `must name the column of ${holds}: one of ${listNames(open)}.`);
}

/** A time by its name or its content, as opposed to an age or a year, which a table may have as an input. */
function isCertain([field]: Field[]): boolean {
  return namesTime(field.name) || namesSpectralAxis(field.name) || holdsClock(field);
}

/** Columns that could be the axis, likeliest first. A date and a time of day make one together. */
export function timeCandidates(roles: Roles): Field[][] {
  const { open } = roles;
  const clocks = open.filter(holdsClock);
  const numbered = (test: (name: string) => boolean): Field[] =>
    open.filter(
      (field) => test(field.name) && kindOf(roles, field) === "number" && !roles.table.isEmpty(field),
    );
  const textOf = (field: Field): string => field.texts.find((text) => text && looksLikeClock(text)) ?? "";
  const day = clocks.find((field) => !/:|^1899-/.test(textOf(field)));
  const hour = clocks.find((field) => /^(\d+:|1899-)/.test(textOf(field)));
  const singles = [
    ...numbered((name) => namesTime(name) || namesSpectralAxis(name)),
    ...clocks,
    ...numbered(namesPeriod),
  ];
  return [...(day && hour ? [[day, hour]] : []), ...singles.map((field) => [field])];
}

function distinctIn(roles: Roles, fields: Field[]): number {
  return partition(roles.table, fields, sampleSize(roles)).firstRows.length;
}

function sampleSize({ table }: Roles): number {
  return Math.min(table.size, SAMPLE_ROWS);
}

/** Columns that are named like an id, and repeat. */
function idCandidates(roles: Roles): Field[] {
  return roles.open.filter(
    (field) =>
      (namesId(field.name) || namesCase(field.name)) &&
      !namesChannel(field.name) &&
      !roles.table.isEmpty(field) &&
      distinctIn(roles, [field]) < sampleSize(roles),
  );
}

/** An id that repeats and a time that, with it, tells the rows apart. */
function findLong(
  roles: Roles,
  axes: Field[][],
  stacked?: Stacked,
): { ids: Field[]; time: Field[] } | undefined {
  if (axes.length === 0) return undefined;
  const size = sampleSize(roles);
  const extra = stacked ? [stacked.channel] : [];
  const named = roles.ids.length > 0 ? [] : idCandidates(roles);
  const given = roles.ids.length > 0 && distinctIn(roles, roles.ids) < size ? [roles.ids.slice()] : [];
  const choices = [...given, ...named.map((field) => [field]), ...(named.length > 1 ? [named] : [])];
  const separates = (ids: Field[], time: Field[]): boolean =>
    distinctIn(roles, [...ids, ...time, ...extra]) >= MOSTLY * size;
  for (const time of axes) {
    const ids = choices.find(
      (one) => separates(one, time) && (isCertain(time) || distinctIn(roles, one) <= MOSTLY * size),
    );
    if (ids) return { ids, time };
  }
  const time = axes.find(isCertain);
  if (!time) return undefined;
  // Rows that contradict each other are for the long reader to report, unless there is a curve in each.
  if (choices.length > 0 && roles.runs().length === 0 && distinctIn(roles, choices[0]) <= size / 2) {
    if (distinctIn(roles, [...choices[0], ...time]) > distinctIn(roles, choices[0]))
      return { ids: choices[0], time };
  }
  if (roles.ids.length > 0) return undefined;
  const id = roles.open.find(
    (field) =>
      !time.includes(field) &&
      !extra.includes(field) &&
      actsAsId(roles, field, time, extra) &&
      separates([field], time),
  );
  return id && { ids: [id], time };
}

/** Whether a column of any name splits the rows into cases that each go over the same stretch of time. */
function actsAsId(roles: Roles, field: Field, time: Field[], extra: Field[]): boolean {
  const { table } = roles;
  const size = sampleSize(roles);
  const { of, firstRows } = partition(table, [field], size);
  const count = firstRows.length;
  if (count < 2 || count > size / 2 || table.tally(field).fractions > 0) return false;
  if (count * distinctIn(roles, [...time, ...extra]) === size) return true;
  const inBlocks = of.every((set, row) => row === 0 || set >= of[row - 1]);
  if (!inBlocks || holdsClock(time[0])) return inBlocks && distinctIn(roles, time) < MOSTLY * size;
  const times = table.numbers(time[0]).subarray(0, size);
  const fallsAt = (row: number): boolean => times[row] < times[row - 1];
  return (
    firstRows.some(fallsAt) &&
    of.every((set, row) => row === firstRows[set] || extra.length > 0 || !fallsAt(row))
  );
}

/** Whether the rows are successive moments of one recording, and not separate cases that each have a date. */
function runsOn(roles: Roles, time: Field[], stacked?: Stacked): boolean {
  const { table } = roles;
  const size = sampleSize(roles);
  if (size < 2 || distinctIn(roles, stacked ? [...time, stacked.channel] : time) < MOSTLY * size)
    return false;
  const namesEach = (field: Field): boolean =>
    (namesCase(field.name) || (namesId(field.name) && kindOf(roles, field) === "category")) &&
    distinctIn(roles, [field]) === size;
  if (roles.open.some(namesEach)) return false;
  if (holdsClock(time[0])) return namesTime(time[0].name) || time[0].index === 0;
  const times = table.numbers(time[0]).subarray(0, size);
  const steps = (values: Float64Array): Float64Array =>
    values.subarray(1).map((value, k) => value - values[k]);
  const inFile = steps(times);
  if (inFile.every((step) => step >= 0) || inFile.every((step) => step <= 0)) return true;
  const sorted = steps(times.toSorted());
  return /stamp|date/i.test(time[0].name) || sorted.every((step) => Math.abs(step / sorted[0] - 1) < 0.01);
}
