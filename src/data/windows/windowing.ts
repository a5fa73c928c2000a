import { brief, counted } from "../../common/text.js";
import { type Calendar, periodsOf, periodsWithin } from "../calendar/calendar.js";
import type { Grid, Notation } from "../calendar/rows.js";
import type { Panel } from "./panel.js";

export const ABSENT = ["zero", "gap"] as const;
export const SUM_PERIODS = ["hour", "day", "week", "month", "quarter", "year"] as const;
export type SumPeriod = (typeof SUM_PERIODS)[number];

/** A length along a recording. */
export type Extent = { rows: number } | { seconds: number };

/** The levels of a known input that holds text, the commonest first. */
export interface Levels {
  name: string;
  levels: string[];
}

/** How a recording is cut. A model keeps this, to cut new recordings in the same way. */
export interface Windowing {
  window: Extent;
  step: Extent;
  /** Present where the target is a channel's next values. */
  horizon?: Extent;
  /** What the times are: row numbers, the user's own numbers, or seconds on a clock. */
  axis: "rows" | "numbers" | "clock";
  /** The usual time from one row to the next. Where rows are periods, their mean length. */
  spacing: number;
  /** The times at which rows are due. Models of release 0.1.0 lack it. */
  calendar?: Calendar;
  /** Present where rows are periods of the calendar: what a period without a row holds. */
  absent?: (typeof ABSENT)[number];
  sum?: true | SumPeriod;
  /** The target is the time that a unit has left, up to this cap if it is a number. */
  remainingLife?: true | number;
  /** No window was given. Every row with a target value is then an origin, and early windows begin with gaps. */
  defaultWindow?: true;
  /** The rest is a forecast's, and models of release 0.1.0 lack it. The lengths of its cycles in rows, the shortest first. */
  seasons?: number[];
  /** The channels to forecast. The first is the dataset's target. */
  targets?: string[];
  /** The channels that are known in advance, and the levels of those that hold text. */
  known?: string[];
  levels?: Levels[];
}

/** Where the cases of a dataset lie in the recording that they were cut from. */
export interface Windows {
  windowing: Windowing;
  /** Per case: its unit, numbered from 0, and the time of its last row. A unit's cases are in time order. */
  units: Int32Array;
  ends: Float64Array;
  /** The ends are seconds since 1970. */
  dated: boolean;
  /** Present where rows are periods. The ends then lie on its even axis, and `realTime` gives their times. */
  grid?: Grid;
  notation?: Notation;
  /** The usual time between this recording's rows, on the axis of its ends. */
  spacing: number;
  /** In a forecast: every unit's whole series, and per case the row of its origin in `panel.series[units[i]]`. */
  panel?: Panel;
  rows?: Int32Array;
}

/** A length is a number of rows, or a duration such as "90s", "15min", "6h", "7d" or "2w". */
export interface WindowOptions {
  /** How much of a long recording makes one case. A forecast needs none. */
  window?: number | string;
  /** How far each window lies after the last: one row by default. */
  step?: number | string;
  /** Forecast the target this far past each window. */
  horizon?: number | string;
  /** What a period without a row holds: a target of 0, or an unknown one. A gap by default, and 0 in a sum. */
  absent?: (typeof ABSENT)[number];
  /** Sum the target over the rows that share a time, or that lie in one period such as "day". */
  sum?: boolean | SumPeriod;
  /** The length of a forecast's cycle in rows, or of several. 1 means none. By default they are found. */
  season?: number | readonly number[];
  /** The inputs whose next values are known, or `false` for none. By default, those filled in past the last target value. */
  known?: string | readonly string[] | false;
  /** Every unit ran until it failed, and the target is the time that it has left. A number caps that. */
  remainingLife?: boolean | number;
}

/** Whether the options ask for a recording to be cut. */
export function asksForWindows({ window, horizon }: WindowOptions): boolean {
  return window !== undefined || horizon !== undefined;
}

const SECONDS = { w: 604_800, d: 86_400, h: 3600, min: 60, s: 1, ms: 0.001 };
const UNIT_NAMES: [RegExp, number][] = [
  [/^(w|weeks?)$/, SECONDS.w],
  [/^(d|days?)$/, SECONDS.d],
  [/^(h|hrs?|hours?)$/, SECONDS.h],
  [/^(m|mins?|minutes?)$/, SECONDS.min],
  [/^(s|secs?|seconds?)$/, SECONDS.s],
  [/^ms$/, SECONDS.ms],
];

/** Undefined for what is neither rows nor a duration. */
export function toExtent(given: unknown): Extent | undefined {
  if (typeof given !== "number" && typeof given !== "string") return undefined;
  const [, amount, unit] = /^\s*(\d*\.?\d+)\s*([a-z]*)\s*$/i.exec(`${given}`) ?? [];
  if (!(Number(amount) > 0)) return undefined;
  if (unit === "") return Number.isSafeInteger(Number(amount)) ? { rows: Number(amount) } : undefined;
  // A capital M often means months, which have no fixed length.
  const [, seconds] = UNIT_NAMES.find(([name]) => unit !== "M" && name.test(unit.toLowerCase())) ?? [];
  return seconds === undefined ? undefined : { seconds: Number(amount) * seconds };
}

export function extentInWords(extent: Extent): string {
  if ("rows" in extent) return counted(extent.rows, "row");
  const whole = Object.entries(SECONDS).find(([unit, size]) => unit !== "w" && extent.seconds % size === 0);
  return whole ? `${extent.seconds / whole[1]}${whole[0]}` : `${brief(extent.seconds)}s`;
}

/** The number of rows that an extent usually holds. */
export function rowsIn(extent: Extent, spacing: number): number {
  return "rows" in extent ? extent.rows : Math.floor(extent.seconds / spacing + 1e-6);
}

/** An extent as it is cut. Where rows are periods of unequal length, a duration is the most rows that it holds. */
export function extentOn(
  { calendar, absent }: Pick<Windowing, "calendar" | "absent">,
  extent: Extent,
): Extent {
  if ("rows" in extent || !absent || (calendar?.kind !== "months" && calendar?.kind !== "weekly"))
    return extent;
  return { rows: periodsWithin(periodsOf(calendar), extent.seconds) };
}

export function isForecast({ windows }: { windows?: Windows }): boolean {
  return windows?.windowing.horizon !== undefined;
}
