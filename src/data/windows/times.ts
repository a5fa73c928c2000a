import { MONTH } from "../calendar/calendar.js";
import { DAY, daysInMonth, midnightOf, modulo, monthOf, toDate } from "../calendar/dates.js";
import { type Notation, timeOfRow } from "../calendar/rows.js";
import { spell } from "../calendar/spelling.js";
import { offsetAt } from "../calendar/zone.js";
import type { Windows } from "./windowing.js";

/** A Date where the recording had dates, and otherwise a number on its own axis. */
export type Time = Date | number;

/** The time of a window's last row, or of the `lead`th row after it. */
export function timeOf(windows: Windows, index: number, lead = 0): Time {
  const time = realTime(windows, index, lead);
  return windows.dated ? toDate(time) : Number(time.toPrecision(windows.grid ? 14 : 15));
}

/** The same as a number: seconds since 1970 where the recording had dates. */
export function realTime(windows: Windows, index: number, lead = 0): number {
  const { ends, units, dated, spacing, windowing, grid, notation } = windows;
  if (grid) {
    const unit = units[index];
    const row = Math.round((ends[index] - grid.units[unit].start) / spacing);
    return timeOfRow(grid, unit, row + lead, notation?.zones?.[unit]);
  }
  // Without a calendar, rows go on at their usual spacing, or by months if that is about some months.
  const { horizon, axis } = windowing;
  const interval = horizon && "seconds" in horizon && axis === "clock" && dated ? windowing.spacing : spacing;
  const months = dated ? Math.round(interval / MONTH) : 0;
  const byMonths = months > 0 && Math.abs(interval - months * MONTH) < 2.5 * DAY;
  return byMonths ? addMonths(ends[index], lead * months) : ends[index] + lead * interval;
}

/** A month's last day is followed by last days. */
function addMonths(time: number, months: number): number {
  const [month, day] = [monthOf(time), toDate(time).getUTCDate()];
  const last = daysInMonth(month + months);
  return (
    midnightOf(month + months, day === daysInMonth(month) ? last : Math.min(day, last)) + modulo(time, DAY)
  );
}

/**
 * A time in the file's own spelling, and in the zone of the unit of window `index`. Without a file it is ISO 8601
 * in UTC, less the parts that no row of the recording needs.
 */
export function timeInWords(time: Time, windows: Windows, index = 0): string | number {
  const { units, spacing, dated, notation } = windows;
  const written = writtenTime(dated ? Number(time) / 1000 : Number(time), dated, notation, units[index]);
  const daily = dated && !notation?.spelling && spacing >= DAY && realTime(windows, 0) % DAY === 0;
  return daily ? `${written}`.replace(/T00:00:00Z$/, "") : written;
}

export function writtenTime(
  time: number,
  dated: boolean,
  notation: Notation | undefined,
  unit: number,
): string | number {
  if (notation?.spelling) return spell(time, notation.spelling, offsetAt(notation.zones?.[unit], time));
  return dated ? toDate(time).toISOString().replace(".000Z", "Z") : time;
}
