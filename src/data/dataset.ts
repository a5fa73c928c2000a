import type { Column } from "./column.js";
import type { DataSource } from "./source.js";
import type { Windows } from "./windows/windowing.js";

export type { Column };

/** A class, exactly as the user wrote it. Labels read from files are always strings. */
export type Label = string | number | boolean;

/**
 * One quantity over time, for every case. Cases are spans of shared arrays, so a subset of cases
 * or a set of overlapping windows copies no readings.
 */
export interface Channel {
  name: string;
  /** Readings. NaN is a gap; there are no infinities. */
  values: Float64Array;
  /** Strictly ascending within each case's span. Cases on one grid share one span. */
  times: Float64Array;
  /** Per case: where its readings start in `values`. */
  valueStart: Uint32Array;
  /** Per case: where its times start in `times`. */
  timeStart: Uint32Array;
  /** Per case: the number of readings, which may be 0. */
  length: Uint32Array;
  /** Per case without times: its number of values, with any gaps at its end. `bareLengths` reads it. */
  bareLength?: Uint32Array;
  /** Per case: what to subtract from `times` to reach the axis that all cases share. Absent means 0. */
  origin?: Float64Array;
  /** Per case: what `readingsAt` subtracts from `values`, so that a shifted curve needs no copy. Absent means 0. */
  offset?: Float64Array;
  /** For uneven windows: the stretch that nearly all lie in, which the few that span a pause exceed. */
  range?: { start: number; end: number };
  /** The times are only positions 0, 1, 2…, because the user gave none. */
  positional?: boolean;
  /** Only some cases came without times, and those lie at such positions. */
  partlyPositional?: boolean;
  /** The name is ours, because the user gave none. Such channels are matched by position. */
  unnamed?: boolean;
  /** The times are seconds since each case's start, taken from dates or times of day. */
  clock?: boolean;
  /** For a known input that holds text: its readings are positions in this list. */
  levels?: string[];
}

/** One case of one channel: reading k was taken at `times[k] - origin`. */
export interface Curve {
  times: Float64Array;
  values: Float64Array;
  origin: number;
}

export function isDated(column: Column): boolean {
  return column.kind === "number" && column.dated === true;
}

/** What makes a target curve a forecast: it is learned as the change from its anchor. */
export interface Lookahead {
  /** The times to forecast, counted from the window's end. */
  leads: Float64Array;
  /** Per case: the channel's last value in the window. */
  anchors: Float64Array;
  /** Per case: how long after the window's end its last target value was really taken. */
  reaches: Float64Array;
}

/** What to predict. Null, NaN or an empty curve means that the case has no target. */
export type Target =
  | { kind: "classes"; name: string; values: (Label | null)[] }
  | { kind: "numbers"; names: string[] /** One row per case. */; values: Float64Array }
  | { kind: "curve"; channel: Channel; forecast?: Lookahead };

export interface Dataset {
  /** The number of cases. */
  size: number;
  channels: Channel[];
  columns: Column[];
  target?: Target;
  /** Echoed in predictions, and never an input. Cases that repeat an id stay on one side of every split. */
  ids?: { name: string; values: string[] };
  /** Cases with the same value stay on one side of every split. */
  groups?: string[];
  /** Present when the cases were cut from a long recording. */
  windows?: Windows;
  /** Present when the cases are the rows of a recording. Per case: its unit, numbered from 0, and its time. */
  sequence?: { units: Int32Array; times: Float64Array; dated: boolean };
  /** Present when the cases came from a file or folder. */
  source?: DataSource;
}

/** A forecast's anchors, if the target is one. */
export function anchorsOf(target: Target | undefined): Float64Array | undefined {
  return target?.kind === "curve" ? target.forecast?.anchors : undefined;
}

export function curveAt(channel: Channel, index: number): Curve {
  const length = channel.length[index];
  const timeStart = channel.timeStart[index];
  const valueStart = channel.valueStart[index];
  return {
    times: channel.times.subarray(timeStart, timeStart + length),
    values: channel.values.subarray(valueStart, valueStart + length),
    origin: channel.origin?.[index] ?? 0,
  };
}

/** The readings of all the cases and channels. */
export function readingCount({ channels }: Dataset): number {
  return channels.reduce((sum, { length }) => length.reduce((a, b) => a + b, sum), 0);
}

/** The given cases, in the given order. Readings are shared, not copied. */
export function subset(dataset: Dataset, cases: ArrayLike<number>): Dataset {
  const { channels, columns, target, ids, groups, windows, sequence } = dataset;
  return {
    ...dataset,
    size: cases.length,
    channels: channels.map((channel) => subsetChannel(channel, cases)),
    columns: columns.map((column) => ({ ...column, values: take(column.values, cases) }) as Column),
    target: target && subsetTarget(target, cases),
    ids: ids && { name: ids.name, values: take(ids.values, cases) },
    groups: groups && take(groups, cases),
    ...(sequence && {
      sequence: { ...sequence, units: take(sequence.units, cases), times: take(sequence.times, cases) },
    }),
    windows: windows && {
      ...windows,
      units: take(windows.units, cases),
      ends: take(windows.ends, cases),
      rows: windows.rows && take(windows.rows, cases),
    },
  };
}

export function subsetChannel(channel: Channel, cases: ArrayLike<number>): Channel {
  return {
    ...channel,
    valueStart: take(channel.valueStart, cases),
    timeStart: take(channel.timeStart, cases),
    length: take(channel.length, cases),
    bareLength: channel.bareLength && take(channel.bareLength, cases),
    origin: channel.origin && take(channel.origin, cases),
    offset: channel.offset && take(channel.offset, cases),
  };
}

function subsetTarget(target: Target, cases: ArrayLike<number>): Target {
  if (target.kind === "curve") {
    const all = target.forecast;
    const forecast = all && { ...all, anchors: take(all.anchors, cases), reaches: take(all.reaches, cases) };
    return { ...target, channel: subsetChannel(target.channel, cases), forecast };
  }
  if (target.kind === "classes") return { ...target, values: take(target.values, cases) };
  return { ...target, values: take(target.values, cases, target.names.length) };
}

/** The entries at `cases` of an array or typed array that holds `width` entries per case. */
export function take<T extends ArrayLike<unknown>>(items: T, cases: ArrayLike<number>, width = 1): T {
  const taken = new (items.constructor as new (length: number) => unknown[])(cases.length * width);
  // One loop for both would see too many types of array, and take several times as long.
  if (Array.isArray(items))
    for (let at = 0; at < taken.length; at++) taken[at] = items[sourceOf(at, cases, width)];
  else for (let at = 0; at < taken.length; at++) taken[at] = items[sourceOf(at, cases, width)];
  return taken as unknown as T;
}

function sourceOf(at: number, cases: ArrayLike<number>, width: number): number {
  return width === 1 ? cases[at] : cases[Math.floor(at / width)] * width + (at % width);
}

/** A long recording, which must be cut into windows before a model can learn from it. */
export interface Recording {
  /**
   * One case for each unit, with a target only if that holds for the whole unit. Channels hold the whole
   * recording, with NaN for gaps. Columns are what stays the same within a unit.
   */
  units: Dataset;
  /** The target at every time, one channel for each target column. They are not among the units' channels. */
  targets: Channel[];
  /** Present if the target is classes: its readings are then positions in this list. */
  classes?: Label[];
  /** Present if the times are dates: each unit's start in seconds since 1970. Its times are seconds since then. */
  starts?: Float64Array;
}
