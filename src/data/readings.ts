import type { Readings } from "../math/interpolation.js";
import { range, spreadCases } from "../math/matrix.js";
import { outlierTest, SCALING_CASES } from "../math/scaling.js";
import { FEWEST_SUMMARISED, sampleSize } from "../math/statistics.js";
import { sameTimes, timeAt, timeRange } from "./channels.js";
import { type Channel, curveAt } from "./dataset.js";

/** Curves with more distinct times than this, and than twice the longest has, get an even grid. */
const MAX_MERGED_TIMES = 128;

export function readingsAt(channel: Channel, index: number): Readings {
  const { times, values, origin } = curveAt(channel, index);
  const offset = channel.offset?.[index] ?? 0;
  let count = 0;
  for (let k = 0; k < values.length; k++) if (!Number.isNaN(values[k])) count++;
  if (count === values.length && origin === 0 && offset === 0) return { times, values };
  const kept = { times: new Float64Array(count), values: new Float64Array(count) };
  for (let k = 0, next = 0; k < values.length; k++) {
    if (Number.isNaN(values[k])) continue;
    kept.times[next] = times[k] - origin;
    kept.values[next++] = values[k] - offset;
  }
  return kept;
}

export function hasReadings({ values, valueStart, length }: Channel, index: number): boolean {
  for (let k = 0; k < length[index]; k++) if (!Number.isNaN(values[valueStart[index] + k])) return true;
  return false;
}

/** The stretch of time that several curves reach. Beyond it, a mean over the curves would follow one of them. */
export function sharedRange(channel: Channel): { start: number; end: number } {
  const { length } = channel;
  const present = range(0, length.length).filter((i) => length[i] > 0);
  if (channel.range || present.length < 2 * FEWEST_SUMMARISED) return timeRange(channel);
  const starts = Float64Array.from(present, (i) => timeAt(channel, i, 0)).sort();
  const ends = Float64Array.from(present, (i) => timeAt(channel, i, length[i] - 1)).sort();
  return { start: starts[FEWEST_SUMMARISED - 1], end: ends[present.length - FEWEST_SUMMARISED] };
}

/** `count` times, evenly spaced from `start` to `end`. */
export function evenTimes({ start, end }: { start: number; end: number }, count: number): Float64Array {
  return Float64Array.from({ length: count }, (_, k) => start + ((end - start) * k) / Math.max(1, count - 1));
}

/** Every time at which a case has a reading, or an even grid where those are too many. */
export function commonTimes(channel: Channel): Float64Array {
  const longest = channel.length.reduce((a, b) => Math.max(a, b), 0);
  const most = Math.max(MAX_MERGED_TIMES, 2 * longest);
  const times = new Set<number>();
  let previous: Float64Array = new Float64Array(0);
  for (let i = 0; i < channel.length.length && times.size <= most; i++) {
    const own = readingsAt(channel, i).times;
    if (!sameTimes(own, previous)) for (const time of own) times.add(time);
    previous = own;
  }
  return times.size <= most
    ? Float64Array.from(times).sort()
    : evenTimes(timeRange(channel), Math.min(most, 4 * longest));
}

/** Up to `most` of the channel's curves that have readings. */
export function sampleCurves(channel: Channel, most: number): Readings[] {
  const present = range(0, channel.length.length).filter((i) => hasReadings(channel, i));
  return Array.from(spreadCases(present.length, sampleSize(present.length, most)), (k) =>
    readingsAt(channel, present[k]),
  );
}

/** The curves from which a channel's scale is learned: a sample, less any with a wild reading. */
export function scalingCurves(channel: Channel): Readings[] {
  const sample = sampleCurves(channel, SCALING_CASES);
  const isOutlier = outlierTest(sample.map(({ values }) => values));
  return sample.filter(({ values }) => !values.some(isOutlier));
}
