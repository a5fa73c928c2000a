import type { Windows } from "./windowing.js";

/** A Date where the recording had dates, and otherwise a number on its own axis. */
export type Time = Date | number;

const DAY_SECONDS = 86_400;
const MONTH_DAYS = 365.25 / 12;

/** The time of a window's last row, or of the `lead`th row after it. */
export function timeOf({ ends, dated, spacing, windowing }: Windows, index: number, lead = 0): Time {
  const { horizon, axis } = windowing;
  const interval = horizon && "seconds" in horizon && axis === "clock" && dated ? windowing.spacing : spacing;
  const time = ends[index] + lead * interval;
  if (!dated) return Number(time.toPrecision(15));
  const months = Math.round(interval / DAY_SECONDS / MONTH_DAYS);
  const byMonths = months > 0 && Math.abs(interval / DAY_SECONDS - months * MONTH_DAYS) < 2.5;
  return byMonths ? addMonths(toDate(ends[index]), lead * months) : toDate(time);
}

function toDate(seconds: number): Date {
  return new Date(Math.round(1000 * seconds));
}

/** In UTC, as dates are read. A month's last day is followed by last days. */
function addMonths(date: Date, months: number): Date {
  const lastDay = (offset: number): number =>
    new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + offset + 1, 0)).getUTCDate();
  const day = date.getUTCDate() === lastDay(0) ? Infinity : date.getUTCDate();
  const later = new Date(date);
  later.setUTCMonth(date.getUTCMonth() + months, Math.min(day, lastDay(months)));
  return later;
}

/** A time as people read it: ISO 8601 in UTC, without the parts that no row of the recording needs. */
export function timeInWords(time: Time, { ends, spacing }: Windows): string | number {
  if (typeof time === "number") return time;
  const daily = spacing >= DAY_SECONDS && ends[0] % DAY_SECONDS === 0;
  return time.toISOString().replace(daily ? /T00:00:00\.000Z$/ : /\.000(?=Z$)/, "");
}
