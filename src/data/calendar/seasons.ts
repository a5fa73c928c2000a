// What a calendar tells a forecaster.
import { getISOWeek } from "date-fns/getISOWeek";
import { type Calendar, MONTH, periodsOf } from "./calendar.js";
import { DAY, HOUR, localNoon, midnightOf, modulo, monthOf, toDate, WEEK, weekdayOf } from "./dates.js";

/** The periods in an hour, a day, a week and a year, where those hold at least two. A year's may be a fraction. */
export function seasonsOf(calendar: Calendar, dated: boolean): number[] {
  if (calendar.kind === "irregular" || !dated) return [];
  const { spacing, step } = periodsOf(calendar);
  const days =
    calendar.kind === "weekly" && new Set(calendar.slots.map((slot) => Math.floor(slot / DAY))).size;
  const counts = [HOUR / step, days ? WEEK / spacing / days : DAY / step, WEEK / spacing];
  const whole = counts.filter((count) => Math.abs(count - Math.round(count)) < 1e-9).map(Math.round);
  return [...new Set([...whole, Number(((12 * MONTH) / spacing).toPrecision(10))])].filter(
    (count) => count >= 2,
  );
}

/** Where a time on the wall clock lies in its day, week, month and year. Weekdays count from 0 for Monday. */
export function calendarFeatures(
  time: number,
): Record<"hour" | "weekday" | "day" | "week" | "month" | "dayOfYear", number> {
  const month = monthOf(time);
  return {
    hour: modulo(time, DAY) / HOUR,
    weekday: weekdayOf(time),
    day: toDate(time).getUTCDate(),
    week: getISOWeek(localNoon(time)),
    month: modulo(month, 12) + 1,
    dayOfYear: Math.floor((time - midnightOf(month - modulo(month, 12))) / DAY) + 1,
  };
}
