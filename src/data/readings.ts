import type { Readings } from "../math/interpolation.js";
import { range, spreadCases } from "../math/matrix.js";
import { outlierTest, SCALING_CASES } from "../math/scaling.js";
import { FEWEST_SUMMARISED, sampleSize } from "../math/statistics.js";
import { sameTimes, timeAt, timeRange } from "./channels.js";
import { type Channel, curveAt } from "./dataset.js";

/** Curves with more distinct times than this, and than twice the longest has, get an even grid. */
const MAX_MERGED_TIMES = 128;
/** A longer curve takes more time to copy than a view of it does to make. */
const MOST_BORROWED = 128;

const buffer: Readings = { times: new Float64Array(MOST_BORROWED), values: new Float64Array(MOST_BORROWED) };
/** The buffer's beginning, by length. */
const views: Readings[] = new Array(MOST_BORROWED + 1);

export function readingsAt(channel: Channel, index: number): Readings {
  const { times, values, origin } = curveAt(channel, index);
  const offset = channel.offset?.[index] ?? 0;
  let count = 0;
  for (let k = 0; k < values.length; k++) if (!Number.isNaN(values[k])) count++;
  if (count === values.length && origin === 0 && offset === 0) return { times, values };
  const kept = { times: new Float64Array(count), values: new Float64Array(count) };
  copyReadings(channel, index, kept);
  return kept;
}

/** `readingsAt` without allocating, for a caller that neither keeps nor changes them. They last until the next call. */
export function borrowReadings(channel: Channel, index: number): Readings {
  if (channel.length[index] > MOST_BORROWED) return readingsAt(channel, index);
  const count = copyReadings(channel, index, buffer);
  views[count] ??= { times: buffer.times.subarray(0, count), values: buffer.values.subarray(0, count) };
  return views[count];
}

/** Writes a case's readings without their gaps, and gives their number. */
function copyReadings(channel: Channel, index: number, into: Readings): number {
  const { times, values } = channel;
  const timeStart = channel.timeStart[index];
  const valueStart = channel.valueStart[index];
  const origin = channel.origin?.[index] ?? 0;
  const offset = channel.offset?.[index] ?? 0;
  let count = 0;
  for (let k = 0, length = channel.length[index]; k < length; k++) {
    const value = values[valueStart + k];
    if (Number.isNaN(value)) continue;
    into.times[count] = times[timeStart + k] - origin;
    into.values[count++] = value - offset;
  }
  return count;
}

export function hasReadings({ values, valueStart, length }: Channel, index: number): boolean {
  for (let k = 0; k < length[index]; k++) if (!Number.isNaN(values[valueStart[index] + k])) return true;
  return false;
}

/** The stretch of time that several curves reach. Beyond it, a mean over the curves would follow one of them. */
export function sharedRange(channel: Channel): { start: number; end: number } {
  const { length } = channel;
  const [starts, ends] = [new Float64Array(length.length), new Float64Array(length.length)];
  let count = 0;
  for (let i = 0; i < length.length; i++) {
    if (length[i] === 0) continue;
    starts[count] = timeAt(channel, i, 0);
    ends[count++] = timeAt(channel, i, length[i] - 1);
  }
  if (channel.range || count < 2 * FEWEST_SUMMARISED) return timeRange(channel);
  return {
    start: starts.subarray(0, count).sort()[FEWEST_SUMMARISED - 1],
    end: ends.subarray(0, count).sort()[count - FEWEST_SUMMARISED],
  };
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
