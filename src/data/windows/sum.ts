import { OptionError } from "../../common/errors.js";
import { MONDAY, periodsOf, type RegularCalendar } from "../calendar/calendar.js";
import { DAY, HOUR, WEEK } from "../calendar/dates.js";
import { inferCalendar } from "../calendar/infer.js";
import { wallTimes } from "../calendar/place.js";
import { offsetAt } from "../calendar/zone.js";
import { packChannel, type RawCurve } from "../channels.js";
import { type Channel, curveAt } from "../dataset.js";
import { seriesTimesOf, type TimedRecording } from "./grid.js";
import type { SumPeriod } from "./windowing.js";

const months = (size: number): RegularCalendar => ({ kind: "months", size, month: 0, day: 1 });

export const SUM_CALENDARS: Record<SumPeriod, RegularCalendar> = {
  hour: { kind: "steps", size: HOUR },
  day: { kind: "steps", size: DAY, local: true },
  week: { kind: "steps", size: WEEK, local: true },
  month: months(1),
  quarter: months(3),
  year: months(12),
};

/** Makes the function that gives the start of the period in which a time on the wall clock lies. */
export function periodStarts(period: SumPeriod): (wall: number) => number {
  const { timeOf, nearest } = periodsOf(SUM_CALENDARS[period]);
  const phase = period === "week" ? MONDAY : 0;
  return (wall) => {
    const near = nearest(wall - phase);
    return timeOf(timeOf(near) + phase > wall ? near - 1 : near) + phase;
  };
}

/**
 * One row for each period that has any, dated at its start. The targets are summed and other channels averaged.
 * Where the rows have a calendar of their own, a first or last period that they cover only in part is left out.
 */
export function summedBy(period: SumPeriod, recording: TimedRecording, reference: Channel): TimedRecording {
  const { starts, units } = recording;
  if (!starts) throw new OptionError("sum", `cannot be ${period}, since the times are not dates.`);
  const { local } = periodsOf(SUM_CALENDARS[period]);
  const startOf = periodStarts(period);
  const [from, to, toValued] = wholePeriods(recording, reference, startOf);

  const summed = (channel: Channel, isTarget: boolean): Channel => {
    const curves = seriesTimesOf(recording, channel).map((series, unit): RawCurve => {
      const { start, zone } = series;
      const { values } = curveAt(channel, unit);
      const totals = new Map<number, [sum: number, count: number]>();
      wallTimes(series).forEach((wall, k) => {
        const begin = startOf(wall);
        if (begin <= from || begin >= to) return;
        const offset = offsetAt(zone, start + series.times[k]);
        const time =
          begin - (local ? offsetAt(zone, begin - offsetAt(zone, begin - offset)) : offset) - start;
        const [sum, count] = totals.get(time) ?? [0, 0];
        const isGap = Number.isNaN(values[k]) || (isTarget && begin >= toValued);
        // Of several levels the rarest counts, so that a week with a holiday has one.
        const added: [number, number] = channel.levels
          ? [Math.max(sum, values[k]), 1]
          : [sum + values[k], count + 1];
        totals.set(time, isGap ? [sum, count] : added);
      });
      const combine = ([sum, count]: number[]): number => (isTarget && count > 0 ? sum : sum / count);
      return { times: Float64Array.from(totals.keys()), values: Float64Array.from(totals.values(), combine) };
    });
    const length = Uint32Array.from(curves, ({ values }) => values.length);
    return { ...channel, ...packChannel(channel.name, curves, String), length };
  };
  return {
    ...recording,
    units: { ...units, channels: units.channels.map((channel) => summed(channel, false)) },
    targets: recording.targets.map((channel) => summed(channel, true)),
  };
}

/** The starts of the periods that hold the row before the recording's first, the row after its last, and the row after its last value. */
function wholePeriods(
  recording: TimedRecording,
  reference: Channel,
  startOf: (wall: number) => number,
): number[] {
  const all = seriesTimesOf(recording, reference);
  const fit = inferCalendar(all, true);
  if (!fit || fit.sparse) return [-Infinity, Infinity, Infinity];
  const { timeOf } = periodsOf(fit.calendar);
  let [from, to, toValued] = [Infinity, -Infinity, -Infinity];
  fit.placements.forEach(({ periods }, unit) => {
    const [walls, last] = [wallTimes(all[unit]), periods.length - 1];
    if (last < 0) return;
    from = Math.min(from, startOf(walls[0] + timeOf(periods[0] - 1) - timeOf(periods[0])));
    const after = (row: number): number =>
      startOf(walls[row] + timeOf(periods[row] + 1) - timeOf(periods[row]));
    const valued = curveAt(reference, unit).values.findLastIndex((value) => !Number.isNaN(value));
    to = Math.max(to, after(last));
    if (valued >= 0) toValued = Math.max(toValued, after(valued));
  });
  return [from, to, toValued];
}
