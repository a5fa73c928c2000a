// Lays a recording out as a panel. No row depends on a later reading, or on one that is more than `MOST_HELD` rows old.
import type { Readings } from "../../math/interpolation.js";
import { timeOfRow } from "../calendar/rows.js";
import { offsetAt } from "../calendar/zone.js";
import { positions, sameTimes } from "../channels.js";
import { type Channel, type Curve, curveAt } from "../dataset.js";
import { TOLERANCE } from "./cutter.js";
import type { TimedRecording } from "./grid.js";
import { indicatorNames, indicators } from "./levels.js";
import type { Panel, Series } from "./panel.js";
import { type Extent, rowsIn, type Windowing } from "./windowing.js";

/** An input that has rows of its own keeps its latest reading for this many rows. */
export const MOST_HELD = 100;

export interface LaidOut {
  panel: Panel;
  /** Per unit: where each of the first target's rows lies in its series, or -1 if no target has a value there. */
  origins: Int32Array[];
  /** Per unit: the time of its series' last row, on an axis that all units share. */
  ends: Float64Array;
}

/** One unit's rows in the panel. */
interface Rows {
  /** Their times on the channels' axis. They run on for a horizon past the target's rows. */
  times: Float64Array;
  /** The row of each of the target's own. */
  of: ArrayLike<number>;
}

export function layOut(recording: TimedRecording, windowing: Windowing): LaidOut {
  const { units, targets, starts, grid, notation } = recording;
  const { spacing, known: names = [], levels = [] } = windowing;
  const extent = windowing.horizon as Extent;
  const horizon = rowsIn(extent, spacing);
  const resampled = !grid && "seconds" in extent;
  const past = units.channels.filter(({ name }) => !names.includes(name));
  const known = names.map((name) => ({
    channel: units.channels.find((channel) => channel.name === name) as Channel,
    text: levels.find((one) => one.name === name),
  }));
  const origins: Int32Array[] = [];
  const ends = new Float64Array(units.size);
  const series = Array.from({ length: units.size }, (_, unit): Series => {
    const own = curveAt(targets[0], unit);
    const [start, zone] = [grid?.units[unit].start ?? starts?.[unit] ?? 0, notation?.zones?.[unit]];
    const { times, of } = resampled
      ? resampledRows(own, start, spacing, horizon)
      : ownRows(own.times, spacing, horizon);
    const valuesOf = (channel: Channel, count: number, held: number, until = count): Float64Array => {
      const curve = curveAt(channel, unit);
      return !resampled && sameTimes(curve.times, own.times)
        ? firstOf(curve.values, count)
        : latestAt(curve, times.subarray(0, count), spacing, held, until);
    };
    const whole = targets.map((channel) =>
      valuesOf(channel, times.length - horizon, channel === targets[0] ? 0 : 0.5),
    );
    const hasValue = (row: number): boolean => whole.some((values) => !Number.isNaN(values[row]));
    let length = whole[0].length;
    while (length > 0 && !hasValue(length - 1)) length--;
    const isOrigin = (k: number): boolean =>
      hasValue(of[k]) && (times[of[k]] === own.times[k] || !Number.isNaN(own.values[k]));
    origins.push(new Int32Array(own.times.length).map((_, k) => (isOrigin(k) ? of[k] : -1)));
    ends[unit] = start + times[length - 1];
    const clockAt = (row: number): number => {
      const time = grid ? timeOfRow(grid, unit, row, zone) : start + times[row];
      return time + offsetAt(zone, time);
    };
    return {
      targets: whole.map((values) => values.subarray(0, length)),
      past: past.map((channel) => valuesOf(channel, length, MOST_HELD)),
      known: known.flatMap(({ channel, text }) => {
        const values = valuesOf(channel, length + horizon, MOST_HELD, length);
        return text ? indicators(values, text) : [values];
      }),
      ...(resampled && { readings: targets.map((channel) => readingsOf(curveAt(channel, unit), start)) }),
      // Rows that come at any time have no clock, since the times of the next ones are not known.
      ...(starts && (grid || resampled) && { clock: positions(length + horizon).map(clockAt) }),
    };
  });
  const panel = {
    series,
    targets: targets.map(({ name }) => name),
    past: past.map(({ name }) => name),
    known: known.flatMap(({ channel, text }) => (text ? indicatorNames(text) : [channel.name])),
    columns: units.columns,
    horizon,
  };
  return { panel, origins, ends };
}

function readingsOf({ times, values }: Curve, start: number): Readings {
  const isRead = (_: number, k: number): boolean => !Number.isNaN(values[k]);
  return { times: times.filter(isRead).map((time) => start + time), values: values.filter(isRead) };
}

function ownRows(own: Float64Array, spacing: number, horizon: number): Rows {
  const times = new Float64Array(own.length + horizon);
  times.set(own);
  for (let k = own.length; k < times.length; k++) times[k] = (times[k - 1] ?? -spacing) + spacing;
  return { times, of: positions(own.length) };
}

/**
 * A row for each multiple of the spacing on the clock, at the time of the first value that is nearest to it: a
 * later one would lie after an origin in the same row. A pause is cut short once no reading is held across it.
 */
function resampledRows({ times: own, values }: Curve, start: number, spacing: number, horizon: number): Rows {
  const times: number[] = [];
  const of = new Int32Array(own.length).fill(-1);
  let last: number | undefined;
  const addEmpty = (count: number): void => {
    for (let k = 1; k <= count; k++) times.push(((last ?? 0) + k) * spacing - start);
  };
  for (let k = 0; k < own.length; k++) {
    if (Number.isNaN(values[k])) continue;
    const period = Math.round((start + own[k]) / spacing + TOLERANCE);
    if (period !== last) {
      if (last !== undefined) addEmpty(Math.min(period - last - 1, horizon + MOST_HELD));
      times.push(own[k]);
    }
    of[k] = times.length - 1;
    last = period;
  }
  addEmpty(horizon);
  return { times: Float64Array.from(times), of };
}

/** A view of the first values, or a copy that ends in gaps if they are too few. */
function firstOf(values: Float64Array, count: number): Float64Array {
  if (count <= values.length) return values.subarray(0, count);
  const padded = new Float64Array(count).fill(Number.NaN, values.length);
  padded.set(values);
  return padded;
}

/** At each row, the latest reading if it is at most `held` rows old. From row `until` on, the last one is held for no further row. */
function latestAt(
  { times, values }: Curve,
  rows: Float64Array,
  spacing: number,
  held: number,
  until: number,
): Float64Array {
  const slack = TOLERANCE * spacing;
  let next = 0;
  return rows.map((time, row) => {
    while (times[next] <= time + slack) next++;
    const reach = row >= until && next === times.length ? 0.5 : held;
    const isRecent = time - times[next - 1] <= reach * spacing + slack;
    return isRecent && !(times[next - 1] < rows[row - MOST_HELD]) ? values[next - 1] : Number.NaN;
  });
}
