import { InputError } from "../common/errors.js";
import { brief } from "../common/text.js";
import { median } from "../math/statistics.js";
import type { Channel } from "./dataset.js";
import { checkLimit } from "./limits.js";

/** A run of at least this many numbered values is a curve; fewer are separate quantities. */
export const SHORTEST_CURVE = 8;

/** One case's readings, in any order. Without `times` they lie at 0, 1, 2… */
export interface RawCurve {
  times?: Float64Array;
  values: ArrayLike<number>;
}

export function positions(count: number): Float64Array {
  const times = new Float64Array(count);
  for (let i = 0; i < count; i++) times[i] = i;
  return times;
}

/** The name of a channel that the user did not name. */
export function defaultChannelName(index: number, count: number): string {
  return count === 1 ? "curve" : `channel${index + 1}`;
}

/** How many of the `length` readings from `start` are left without the NaNs that pad their end. */
export function unpaddedLength(values: Float64Array, start: number, length: number): number {
  let kept = length;
  while (kept > 0 && Number.isNaN(values[start + kept - 1])) kept--;
  return kept;
}

/** Cases on one grid, each `stride` entries after the last in `values`. Nothing is copied. */
export function gridChannel(
  name: string,
  times: Float64Array,
  values: Float64Array,
  { size, offset = 0, stride = times.length }: { size: number; offset?: number; stride?: number },
): Channel {
  const valueStart = new Uint32Array(size).map((_, i) => offset + i * stride);
  const length = valueStart.map((start) => unpaddedLength(values, start, times.length));
  return { name, values, times, valueStart, timeStart: new Uint32Array(size), length };
}

/** Packs separate curves into a channel. `locate` names a case in an error. */
export function packChannel(name: string, curves: RawCurve[], locate: (index: number) => string): Channel {
  const size = curves.length;
  const valueStart = new Uint32Array(size);
  const timeStart = new Uint32Array(size);
  const length = new Uint32Array(size);
  const total = curves.reduce((sum, curve) => sum + curve.values.length, 0);
  checkLimit("cells", total, "The data");
  const values = new Float64Array(total);
  // Cases without times share the first span, and a case on the grid of the one before shares its span.
  const longestBare = curves.reduce((most, c) => (c.times ? most : Math.max(most, c.values.length)), 0);
  const grids = [positions(longestBare)];
  let [valueEnd, gridStart] = [0, 0];
  curves.forEach((given, i) => {
    const curve = inTimeOrder(given, () => locate(i));
    values.set(curve.values, valueEnd);
    valueStart[i] = valueEnd;
    length[i] = unpaddedLength(values, valueEnd, curve.values.length);
    valueEnd += curve.values.length;
    if (!curve.times) return;
    const last = grids[grids.length - 1];
    if (!startsWith(last, curve.times)) {
      gridStart += last.length;
      grids.push(curve.times);
    }
    timeStart[i] = gridStart;
  });
  const channel: Channel = { name, values, times: concatenate(grids), valueStart, timeStart, length };
  if (curves.every((curve) => !curve.times || curve.values.length === 0)) channel.positional = true;
  else if (longestBare > 0) channel.partlyPositional = true;
  if (longestBare > 0) channel.bareLength = Uint32Array.from(curves, (c) => (c.times ? 0 : c.values.length));
  return channel;
}

/** How many values each case was given without times: 0 if it has times or no readings. A grid's rows are all as wide. */
export function bareLengths({ bareLength, length, positional, times }: Channel): Uint32Array {
  return length.map((count, i) => count && (bareLength?.[i] ?? (positional ? times.length : 0)));
}

function inTimeOrder(curve: RawCurve, locate: () => string): RawCurve {
  const { times, values } = curve;
  if (!times || times.every((time, k) => k === 0 || time > times[k - 1])) return curve;
  const order = Array.from(times.keys()).sort((a, b) => times[a] - times[b]);
  const sorted = Float64Array.from(order, (k) => times[k]);
  const repeated = sorted.find((time, k) => time === sorted[k + 1]);
  if (repeated !== undefined) {
    throw new InputError(`${locate()} has two readings at time ${brief(repeated)}; give one for each time.`);
  }
  return { times: sorted, values: Float64Array.from(order, (k) => values[k]) };
}

export function startsWith(whole: ArrayLike<number>, start: ArrayLike<number>): boolean {
  if (start.length > whole.length) return false;
  for (let k = 0; k < start.length; k++) if (start[k] !== whole[k]) return false;
  return true;
}

export function sameTimes(a: Float64Array, b: Float64Array): boolean {
  return a.length === b.length && startsWith(a, b);
}

/** Equally long columns, row after row. */
export function interleave(columns: Float64Array[]): Float64Array {
  const values = new Float64Array(columns.length * columns[0].length);
  for (const [c, column] of columns.entries())
    for (let i = 0; i < column.length; i++) values[i * columns.length + c] = column[i];
  return values;
}

export function concatenate(parts: Float64Array[]): Float64Array {
  const joined = new Float64Array(parts.reduce((sum, part) => sum + part.length, 0));
  let end = 0;
  for (const part of parts) {
    joined.set(part, end);
    end += part.length;
  }
  return joined;
}

/** The time from `start` to `time`, without the rounding noise of a large clock reading. */
export function elapsed(time: number, start: number): number {
  const resolution = 10 ** (15 - Math.floor(Math.log10(Math.max(1, Math.abs(time)))));
  return Math.round((time - start) * resolution) / resolution;
}

/** Times counted from the earliest. */
export function sinceStart(times: Float64Array): Float64Array {
  const start = times.reduce((least, time) => Math.min(least, time), Number.POSITIVE_INFINITY);
  return times.map((time) => elapsed(time, start));
}

/** With fewer cases than this, their times may fail to overlap by chance. */
const FEWEST_CONSECUTIVE = 4;

/** Whether cases are separate stretches of one running clock, and so have no axis in common. */
export function followEachOther(starts: ArrayLike<number>, ends: ArrayLike<number>): boolean {
  const order = Array.from(starts, (_, i) => i).sort((a, b) => starts[a] - starts[b]);
  const follows = (i: number, k: number): boolean =>
    ends[i] > starts[i] && (k === 0 || starts[i] > ends[order[k - 1]]);
  return order.length >= FEWEST_CONSECUTIVE && order.every(follows);
}

/** The time of reading `k` of case `i`, on the axis that all cases share. */
export function timeAt({ times, timeStart, origin }: Channel, i: number, k: number): number {
  return times[timeStart[i] + k] - (origin?.[i] ?? 0);
}

/** The first and last time of any case, or 0 and 0 if there are no readings. */
export function timeRange(channel: Channel): { start: number; end: number } {
  if (channel.range) return channel.range;
  let [start, end] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  channel.length.forEach((length, i) => {
    if (length === 0) return;
    start = Math.min(start, timeAt(channel, i, 0));
    end = Math.max(end, timeAt(channel, i, length - 1));
  });
  return start <= end ? { start, end } : { start: 0, end: 0 };
}

/** The median, over the cases, of the mean time between readings. Undefined if no case has two. */
export function medianSpacing({ times, timeStart, length }: Channel): number | undefined {
  const spacings: number[] = [];
  length.forEach((count, i) => {
    if (count > 1) spacings.push((times[timeStart[i] + count - 1] - times[timeStart[i]]) / (count - 1));
  });
  return median(spacings);
}

/** The times of the longest case, if every other case has those too, up to where it stops. */
export function sharedGrid(channel: Channel): number[] | undefined {
  const { timeStart, length, origin } = channel;
  const longest = length.reduce((best, count, i) => (count > length[best] ? i : best), 0);
  const grid = Array.from({ length: length[longest] }, (_, k) => timeAt(channel, longest, k));
  for (let i = 0; i < length.length; i++) {
    if (timeStart[i] === timeStart[longest] && origin?.[i] === origin?.[longest]) continue;
    for (let k = 0; k < length[i]; k++) if (timeAt(channel, i, k) !== grid[k]) return undefined;
  }
  return grid;
}
