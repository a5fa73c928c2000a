import { range } from "../common/matrix.js";
import { timeRange } from "../data/channels.js";
import { type Channel, curveAt, type Dataset, type Target } from "../data/dataset.js";
import { SCALING_CASES, wildTest } from "./scaling.js";

export { timeRange };

/** Curves with more distinct times than this, and than twice the longest has, get an even grid. */
const MAX_MERGED_TIMES = 128;

/** A curve without its gaps, on the time axis that all cases share. */
export interface Readings {
  times: Float64Array;
  values: Float64Array;
}

export function readingsAt(channel: Channel, index: number): Readings {
  const { times, values, origin } = curveAt(channel, index);
  const level = channel.level?.[index] ?? 0;
  let count = 0;
  for (let k = 0; k < values.length; k++) if (!Number.isNaN(values[k])) count++;
  if (count === values.length && origin === 0 && level === 0) return { times, values };
  const kept = { times: new Float64Array(count), values: new Float64Array(count) };
  for (let k = 0, next = 0; k < values.length; k++) {
    if (Number.isNaN(values[k])) continue;
    kept.times[next] = times[k] - origin;
    kept.values[next++] = values[k] - level;
  }
  return kept;
}

/** The same cases with each curve as its difference from its own last reading. */
export function asChanges(dataset: Dataset): Dataset {
  const channels = dataset.channels.map((channel) => ({
    ...channel,
    level: new Float64Array(dataset.size).map(
      (_, i) => curveAt(channel, i).values.findLast((value) => !Number.isNaN(value)) ?? 0,
    ),
  }));
  return { ...dataset, channels };
}

/** A target's curves as a model learns them: a forecast's are changes from their anchors. */
export function learnedCurves({ channel, forecast }: Target & { kind: "curve" }): Channel {
  return forecast ? { ...channel, level: forecast.anchors } : channel;
}

export function hasReadings({ values, valueStart, length }: Channel, index: number): boolean {
  for (let k = 0; k < length[index]; k++) if (!Number.isNaN(values[valueStart[index] + k])) return true;
  return false;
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

export function sameTimes(a: Float64Array, b: Float64Array): boolean {
  if (a.length !== b.length) return false;
  for (let k = 0; k < a.length; k++) if (a[k] !== b[k]) return false;
  return true;
}

/** Where `time` falls among ascending `times`: `share` of the way from entry `left` to entry `right`. */
export function locate(times: Float64Array, time: number): { left: number; right: number; share: number } {
  let left = 0;
  let right = times.length - 1;
  if (time <= times[left]) return { left, right: left, share: 0 };
  if (time >= times[right]) return { left: right, right, share: 0 };
  while (right - left > 1) {
    const middle = (left + right) >>> 1;
    if (times[middle] <= time) left = middle;
    else right = middle;
  }
  return { left, right, share: (time - times[left]) / (times[right] - times[left]) };
}

/** `interpolate` for times that only ascend, which needs no search. */
export class LineReader {
  #right = 0;

  constructor(readonly readings: Readings) {}

  at(time: number): number {
    const { times, values } = this.readings;
    let right = this.#right;
    while (right < times.length - 1 && times[right] < time) right++;
    this.#right = right;
    if (right === 0 || time >= times[right]) return values[right];
    const rise = values[right] - values[right - 1];
    return values[right] - (rise * (times[right] - time)) / (times[right] - times[right - 1]);
  }
}

/** The broken line through the readings, level beyond the first and the last, read at `at`. */
export function interpolate({ times, values }: Readings, at: ArrayLike<number>): Float64Array {
  const result = new Float64Array(at.length);
  for (let k = 0; k < at.length; k++) {
    if (k < times.length && times[k] === at[k]) {
      result[k] = values[k];
    } else {
      const { left, right, share } = locate(times, at[k]);
      result[k] = values[left] + share * (values[right] - values[left]);
    }
  }
  return result;
}

/** At most `most` case numbers, spread evenly over `count` cases. */
export function spreadCases(count: number, most: number): Int32Array {
  const size = Math.min(count, most);
  return Int32Array.from({ length: size }, (_, i) => Math.floor((i * count) / size));
}

/** Up to `most` of the channel's curves that have readings. */
export function sampleCurves(channel: Channel, most: number): Readings[] {
  const present = range(0, channel.length.length).filter((i) => hasReadings(channel, i));
  return Array.from(spreadCases(present.length, most), (k) => readingsAt(channel, present[k]));
}

/** The curves from which a channel's scale is learned: a sample, less any with a wild reading. */
export function scalingCurves(channel: Channel): Readings[] {
  const sample = sampleCurves(channel, SCALING_CASES);
  const isWild = wildTest(sample.map(({ values }) => values));
  return sample.filter(({ values }) => !values.some(isWild));
}
