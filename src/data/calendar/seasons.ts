// What a calendar tells a forecaster.
import { type Calendar, MONTH, periodsOf } from "./calendar.js";
import { DAY, HOUR, WEEK } from "./dates.js";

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
