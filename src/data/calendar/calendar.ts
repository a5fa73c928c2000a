// A calendar numbers the times at which a series can have a row. Times are seconds since 1970, or plain numbers.
import * as v from "valibot";
import { finite, positive, wholeNumber } from "../../common/options.js";
import { locate } from "../../math/interpolation.js";
import { DAY, daysInMonth, midnightOf, modulo, monthOf, WEEK, weekdayOf } from "./dates.js";

export const DAY_RULES = ["last", "last working", "first working"] as const;

export type Calendar =
  /** Equal steps. `local` ones follow the wall clock, and so are an hour off when its zone changes. */
  | { kind: "steps"; size: number; local?: boolean }
  /** Every `size`th month, on one day. `month` is the first such month of a year, from 0. */
  | { kind: "months"; size: number; month: number; day: number | (typeof DAY_RULES)[number] }
  /** Working days or opening hours: `slots` are seconds since Monday 00:00, mostly `size` apart. */
  | { kind: "weekly"; size: number; slots: number[] }
  /** Rows at any time. */
  | { kind: "irregular" };

export type RegularCalendar = Exclude<Calendar, { kind: "irregular" }>;

/** The arithmetic of a calendar. Period 0 lies at or near the time 0. */
export interface Periods {
  timeOf(period: number): number;
  nearest(time: number): number;
  /** The mean length of a period, closed times included. */
  spacing: number;
  /** The usual time from one row to the next. */
  step: number;
  /** After this many periods, their lengths repeat. */
  cycle: number;
  /** Its times are those of the wall clock. */
  local: boolean;
}

/** The mean Gregorian month. */
export const MONTH = (365.2425 * DAY) / 12;
/** 29 December 1969. */
export const MONDAY = -3 * DAY;

export function periodsOf(calendar: RegularCalendar): Periods {
  if (calendar.kind === "months") return monthly(calendar);
  if (calendar.kind === "weekly") return weekly(calendar);
  const { size, local = false } = calendar;
  return {
    timeOf: (period) => period * size,
    nearest: (time) => Math.round(time / size),
    spacing: size,
    step: size,
    cycle: 1,
    local,
  };
}

function monthly({ size, month, day }: Calendar & { kind: "months" }): Periods {
  const known = new Map<number, number>();
  const timeOf = (period: number): number => {
    const time = known.get(period) ?? dayIn(period * size + month, day);
    known.set(period, time);
    return time;
  };
  const nearest = (time: number): number => {
    const period = Math.floor((monthOf(time) - month) / size);
    const other = time < timeOf(period) ? period - 1 : period + 1;
    return Math.abs(timeOf(other) - time) < Math.abs(timeOf(period) - time) ? other : period;
  };
  return { timeOf, nearest, spacing: size * MONTH, step: size * MONTH, cycle: 48, local: true };
}

/** The midnight of a day in a month that is counted from January 1970. */
function dayIn(month: number, day: (Calendar & { kind: "months" })["day"]): number {
  const last = daysInMonth(month);
  if (typeof day === "number") return midnightOf(month, Math.min(day, last));
  const forward = day === "first working";
  let time = midnightOf(month, forward ? 1 : last);
  while (day !== "last" && weekdayOf(time) > 4) time += forward ? DAY : -DAY;
  return time;
}

function weekly({ size, slots }: Calendar & { kind: "weekly" }): Periods {
  const count = slots.length;
  const around = Float64Array.from([slots[count - 1] - WEEK, ...slots, slots[0] + WEEK]);
  return {
    timeOf: (period) => MONDAY + Math.floor(period / count) * WEEK + slots[modulo(period, count)],
    nearest(time) {
      const week = Math.floor((time - MONDAY) / WEEK);
      const { left, fraction } = locate(around, time - MONDAY - week * WEEK);
      return week * count + left - 1 + Math.round(fraction);
    },
    spacing: WEEK / count,
    step: size,
    cycle: count,
    local: true,
  };
}

/** Whether a calendar counts whole days, whatever the time of day. */
export function countsDays({ local, step }: Periods): boolean {
  return local && step >= DAY;
}

/** The most periods that follow any one within a duration: 5 working days in 7 days, and 1 in 1. */
export function periodsWithin({ timeOf, nearest, cycle }: Periods, seconds: number): number {
  let most = 0;
  for (let period = 0; period < cycle; period++) {
    const end = timeOf(period) + seconds;
    const last = nearest(end);
    most = Math.max(most, last - period - Number(timeOf(last) > end));
  }
  return most;
}

/** Checks a `Calendar` that comes from a file. */
export const calendarFormat: v.GenericSchema<Calendar> = v.variant("kind", [
  v.object({ kind: v.literal("steps"), size: positive, local: v.optional(v.boolean()) }),
  v.object({
    kind: v.literal("months"),
    size: wholeNumber(1),
    month: wholeNumber(0),
    day: v.union([wholeNumber(1), v.picklist(DAY_RULES)]),
  }),
  v.object({
    kind: v.literal("weekly"),
    size: positive,
    slots: v.pipe(
      v.array(finite),
      v.nonEmpty(),
      v.check(
        (slots) => slots.every((slot, k) => slot >= 0 && slot < (slots[k + 1] ?? WEEK)),
        "its slots must ascend within a week",
      ),
    ),
  }),
  v.object({ kind: v.literal("irregular") }),
]);
