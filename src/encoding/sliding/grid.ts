import type { Channel, Dataset } from "../../data/dataset.js";
import { type Readings, readingsAt, sampleCurves, spreadCases, timeRange } from "../readings.js";
import { gainFor, moments, scaled } from "../scaling.js";
import { type Axis, MOST_POINTS } from "./layer.js";

/** The grid is learned from at most this many cases, and this many readings of each. */
const SAMPLE = 256;
/** However the readings cluster in time, a curve gets on average at most this many grid points per reading. */
const MOST_POINTS_PER_READING = 4;

/** One case on the even grid. */
export interface Placed {
  curves: Readings[];
  /** The grid position of its first reading, and its number of grid points. */
  first: number;
  length: number;
}

/** Gives each channel's time range as many grid points as the most finely sampled channel needs. */
export function fitAxes({ channels }: Dataset): Axis[] {
  const each = channels.map(describeChannel);
  const steps = Math.min(
    MOST_POINTS - 1,
    Math.round(each.reduce((most, own) => Math.max(most, own.steps), 0)),
  );
  return each.map(({ start, end, level, gain }) => ({
    start,
    rate: steps * gainFor(end - start),
    level,
    gain,
  }));
}

function describeChannel(channel: Channel): {
  start: number;
  end: number;
  steps: number;
  level: number;
  gain: number;
} {
  const { start, end } = timeRange(channel);
  const gaps: number[] = [];
  const readings: number[] = [];
  let duration = 0;
  let intervals = 0;
  for (const { times, values } of sampleCurves(channel, SAMPLE)) {
    for (const k of spreadCases(times.length, 31)) {
      readings.push(values[k]);
      if (k > 0) gaps.push(times[k] - times[k - 1]);
    }
    duration += times[times.length - 1] - times[0];
    intervals += times.length - 1;
  }
  const step = Math.max(median(gaps), duration / intervals / MOST_POINTS_PER_READING);
  const { mean, spread } = moments(readings);
  return {
    start,
    end,
    steps: (end - start) / step || 0,
    level: (globalThis as any).T?.mean ? mean : median(readings),
    gain: gainFor(spread || Math.abs(mean) || 1),
  };
}

function median(values: number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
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
    const { start, rate, level, gain } = axes[c];
    const { times, values } = curves[c];
    if (times.length === 0) {
      grid.fill(0, c * length, (c + 1) * length);
      continue;
    }
    const step = gainFor(rate);
    for (let j = 0, right = 0; j < length; j++) {
      const time = start + (first + j) * step;
      while (right < times.length - 1 && times[right] < time) right++;
      let value = values[right];
      if (right > 0 && time < times[right]) {
        value -= ((value - values[right - 1]) * (times[right] - time)) / (times[right] - times[right - 1]);
      }
      grid[c * length + j] = scaled(value, level, gain);
    }
  }
}
