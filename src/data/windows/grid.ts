// Lays a recording out with one row for each period of its calendar, so that an absent row is an empty one.
import { InputError } from "../../common/errors.js";
import { locate } from "../../math/interpolation.js";
import { periodsOf } from "../calendar/calendar.js";
import { type CalendarFit, mostPeriods } from "../calendar/infer.js";
import type { SeriesTimes } from "../calendar/place.js";
import type { Grid, Notation } from "../calendar/rows.js";
import { offsetAt } from "../calendar/zone.js";
import { positions, sameTimes } from "../channels.js";
import { type Channel, curveAt, type Recording } from "../dataset.js";

export interface TimedRecording extends Recording {
  notation?: Notation;
  grid?: Grid;
}

export function seriesTimesOf({ starts, notation }: TimedRecording, reference: Channel): SeriesTimes[] {
  return Array.from(reference.length, (_, unit) => ({
    start: starts?.[unit] ?? 0,
    times: curveAt(reference, unit).times,
    zone: notation?.zones?.[unit],
  }));
}

/**
 * `fit` places the rows of `reference`. With `zero`, the targets are 0 in absent periods, and every unit runs on
 * to the last period in which any has a value.
 */
export function onGrid(
  recording: TimedRecording,
  reference: Channel,
  fit: CalendarFit,
  zero: boolean,
): TimedRecording {
  const { calendar, placements } = fit;
  const { timeOf, spacing } = periodsOf(calendar);
  const series = seriesTimesOf(recording, reference);
  const latest = placements.reduce((most, { periods }, unit) => {
    const last = curveAt(reference, unit).values.findLastIndex((value) => !Number.isNaN(value));
    return zero && last >= 0 ? Math.max(most, periods[last]) : most;
  }, -Infinity);
  const counts = placements.map(({ periods }) =>
    periods.length > 0 ? Math.max(latest, periods[periods.length - 1]) - periods[0] + 1 : 0,
  );
  const total = counts.reduce((a, b) => a + b, 0);
  if (total > 2 * mostPeriods(fit.rows)) {
    throw new InputError(
      `${recording.units.source?.name ?? "The recording"} has ${fit.rows.toLocaleString("en")} rows in ` +
        `${total.toLocaleString("en")} periods, which is too few to fill in the rest.`,
    );
  }
  const units = placements.map(({ periods, phase }, unit) => {
    const [first = 0] = periods;
    const times = new Float64Array(counts[unit]).fill(Number.NaN);
    for (let k = 0; k < periods.length; k++)
      times[periods[k] - first] = series[unit].start + series[unit].times[k];
    return { first, phase, start: timeOf(0) + first * spacing + phase, times };
  });
  const grid = { calendar, units };

  const length = Uint32Array.from(counts);
  const even = {
    times: positions(counts.reduce((a, b) => Math.max(a, b), 0)).map((k) => k * spacing),
    timeStart: new Uint32Array(length.length),
    length,
  };
  const filled = (channel: Channel, isTarget: boolean): Channel => {
    if (total === fit.rows) return { ...channel, ...even };
    const values = new Float64Array(total).fill(Number.NaN);
    const valueStart = startsOf(length);
    placements.forEach(({ periods }, unit) => {
      const [own, from] = [curveAt(channel, unit).values, valueStart[unit]];
      if (zero && isTarget && latest >= periods[0]) values.fill(0, from, from + latest - periods[0] + 1);
      for (let k = 0; k < own.length; k++) values[from + periods[k] - periods[0]] = own[k];
    });
    return { ...channel, ...even, values, valueStart };
  };
  const move = (channel: Channel, isTarget: boolean): Channel =>
    series.every(({ times }, unit) => sameTimes(times, curveAt(channel, unit).times))
      ? filled(channel, isTarget)
      : between(channel, series, fit, spacing);
  return {
    ...recording,
    units: { ...recording.units, channels: recording.units.channels.map((channel) => move(channel, false)) },
    targets: recording.targets.map((channel) => move(channel, !recording.classes)),
    grid,
  };
}

function startsOf(length: Uint32Array): Uint32Array {
  const starts = new Uint32Array(length.length);
  for (let i = 1; i < starts.length; i++) starts[i] = starts[i - 1] + length[i - 1];
  return starts;
}

/** A channel with times of its own keeps its readings, each between the same two rows as before. */
function between(
  channel: Channel,
  series: SeriesTimes[],
  { calendar, placements }: CalendarFit,
  spacing: number,
): Channel {
  const timeStart = startsOf(channel.length);
  const times = new Float64Array(channel.length.reduce((a, b) => a + b, 0));
  const { timeOf, nearest, local } = periodsOf(calendar);
  series.forEach(({ times: rows, start, zone }, unit) => {
    const { periods } = placements[unit];
    const wall = (time: number): number => start + time + (local ? offsetAt(zone, start + time) : 0);
    const last = rows.length - 1;
    const evenAt = (row: number): number => (periods[row] - periods[0]) * spacing;
    const moved = curveAt(channel, unit).times.map((time) => {
      if (last < 0) return time;
      if (time <= rows[0]) return time - rows[0];
      if (time >= rows[last]) {
        // Known inputs go on past the last row, in periods that may differ in length.
        const due = timeOf(periods[last]) + Math.max(0, wall(time) - wall(rows[last]));
        const period = nearest(due) - Number(timeOf(nearest(due)) > due);
        return (
          (period - periods[0] + (due - timeOf(period)) / (timeOf(period + 1) - timeOf(period))) * spacing
        );
      }
      const { left, fraction } = locate(rows, time);
      return evenAt(left) + fraction * (evenAt(left + 1) - evenAt(left));
    });
    times.set(moved, timeStart[unit]);
  });
  return { ...channel, times, timeStart };
}
