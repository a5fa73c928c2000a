// Days and months of times in seconds since 1970. Nothing here depends on the zone of the machine.
import { getDaysInMonth } from "date-fns/getDaysInMonth";

export const HOUR = 3600;
export const DAY = 86_400;
export const WEEK = 7 * DAY;

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");
export const WEEKDAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

/** The remainder from 0 up to `divisor`, also of a negative number. */
export function modulo(value: number, divisor: number): number {
  return value - Math.floor(value / divisor) * divisor;
}

export function toDate(seconds: number): Date {
  return new Date(Math.round(1000 * seconds));
}

/** Months since January 1970. */
export function monthOf(time: number): number {
  const date = toDate(time);
  return 12 * (date.getUTCFullYear() - 1970) + date.getUTCMonth();
}

/** The start of a day in a month that is counted from January 1970. */
export function midnightOf(month: number, day = 1): number {
  return Date.UTC(1970, month, day) / 1000;
}

export function daysInMonth(month: number): number {
  return getDaysInMonth(new Date(1970, month, 15));
}

/** From 0 for Monday. */
export function weekdayOf(time: number): number {
  return modulo(Math.floor(time / DAY) + 3, 7);
}

/** Noon of the same date in the machine's zone, which is the one that date-fns works in. */
export function localNoon(time: number): Date {
  const date = toDate(time);
  return new Date(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), 12);
}
