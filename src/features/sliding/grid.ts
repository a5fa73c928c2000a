import { quote } from "../../common/text.js";
import { timeRange } from "../../data/channels.js";
import type { Channel, Dataset } from "../../data/dataset.js";
import { readingsAt, sampleCurves } from "../../data/readings.js";
import { LineReader, type Readings } from "../../math/interpolation.js";
import { spreadCases } from "../../math/matrix.js";
import { scaled, scaleFor } from "../../math/scaling.js";
import { median } from "../../math/statistics.js";
import { type Axis, type Mix, MOST_POINTS } from "./layer.js";

/** The grid is learned from at most this many cases, and this many readings of each. */
const SAMPLE = { cases: 64, readings: 31 };
/** However the readings cluster in time, a usual curve gets at most this many grid points per reading. */
const MOST_POINTS_PER_READING = 4;

/** One case on the even grid. */
export interface Placed {
  curves: Readings[];
  /** The grid position of its first reading, and its number of grid points. */
  first: number;
  length: number;
}

/**
 * Channels that are read at varying times share one clock. One that has the same times in every case, such as
 * a spectrum, is laid over the others whatever its units. The most finely sampled channel sets the grid.
 */
export function fitAxes({ channels }: Dataset): Axis[] {
  const ranges = channels.map(timeRange);
  const varying = ranges.filter((range, c) => !coversAlways(channels[c], range));
  const shared = {
    start: Math.min(...varying.map(({ start }) => start)),
    end: Math.max(...varying.map(({ end }) => end)),
  };
  const each = channels.map((channel, c) => ({
    ...(varying.includes(ranges[c]) ? shared : ranges[c]),
    ...describe(channel),
  }));
  const perTime = (duration: number): number => scaleFor(duration, "The time axis");
  const steps = Math.round(Math.max(...each.map(({ start, end, step }) => (end - start) * perTime(step))));
  return each.map(({ start, end, level, scale }) => ({
    start,
    rate: steps * perTime(end - start),
    level,
    scale,
  }));
}

function coversAlways(
  { times, timeStart, length }: Channel,
  { start, end }: { start: number; end: number },
): boolean {
  return length.every(
    (count, i) =>
      count === 0 || times[timeStart[i] + count - 1] - times[timeStart[i]] >= 0.999 * (end - start),
  );
}

/** A channel's usual time step, level and scale. Medians keep one outlier from setting them. */
function describe(channel: Channel): { step: number; level: number; scale: number } {
  const gaps: number[] = [];
  const meanGaps: number[] = [];
  const readings: number[] = [];
  for (const { times, values } of sampleCurves(channel, SAMPLE.cases)) {
    const last = times.length - 1;
    for (const k of spreadCases(times.length, SAMPLE.readings)) {
      readings.push(values[k]);
      if (k > 0) gaps.push(times[k] - times[k - 1]);
    }
    if (last > 0) meanGaps.push((times[last] - times[0]) / last);
  }
  const level = median(readings) ?? 0;
  const deviation = median(
    readings.map((value) => Math.abs(value - level)).filter((distance) => distance > 0),
  );
  return {
    step: Math.max(median(gaps) ?? 0, (median(meanGaps) ?? 0) / MOST_POINTS_PER_READING),
    level,
    scale: scaleFor(deviation || Math.abs(level) || 1, `The curve ${quote(channel.name)}`),
  };
}

export function place(axes: readonly Axis[], dataset: Dataset, index: number): Placed {
  let first = Infinity;
  let last = -Infinity;
  const curves = axes.map(({ start, rate }, c) => {
    const curve = readingsAt(dataset.channels[c], index);
    if (curve.times.length > 0) {
      first = Math.min(first, (curve.times[0] - start) * rate);
      last = Math.max(last, (curve.times[curve.times.length - 1] - start) * rate);
    }
    return curve;
  });
  return { curves, first, length: Math.min(Math.max(Math.round(last - first), 0) + 1, MOST_POINTS) };
}

/**
 * Writes each channel's broken line at the grid points, level beyond its ends. Readings closer together
 * than the grid are skipped over. A channel without readings stays at 0.
 */
export function writeGrid(
  axes: readonly Axis[],
  { curves, first, length }: Placed,
  grid: Float64Array,
): void {
  for (let c = 0; c < axes.length; c++) {
    const { start, rate, level, scale } = axes[c];
    if (curves[c].times.length === 0) {
      grid.fill(0, c * length, (c + 1) * length);
      continue;
    }
    const step = scaleFor(rate);
    const line = new LineReader(curves[c]);
    for (let j = 0; j < length; j++)
      grid[c * length + j] = scaled(line.at(start + (first + j) * step), level, scale);
  }
}

/** Writes each mix after the `channels` that the grid holds. */
export function writeMixes(
  mixes: readonly Mix[],
  channels: number,
  length: number,
  grid: Float64Array,
): void {
  let at = channels * length;
  for (const { first, second, weight } of mixes) {
    for (let j = 0; j < length; j++)
      grid[at++] = grid[first * length + j] + weight * grid[second * length + j];
  }
}
