import { type Channel, curveAt, type Lookahead } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import type { Readings } from "../../math/interpolation.js";
import { checkSpread } from "../../math/scaling.js";

/**
 * The `changes` that a forecast learns from one window, with the readings on either side of its horizon.
 * Without those, uneven readings would seem to stand still before the first and after the last.
 */
export function futureReadings(
  changes: Channel,
  { leads, anchors, reaches }: Lookahead,
  index: number,
): Readings {
  checkSpread(leads[0], "The time axis");
  const within = readingsAt(changes, index);
  const { times, origin } = curveAt(changes, index);
  const next = changes.values[changes.valueStart[index] + times.length] - anchors[index];
  const reachesNext =
    changes.origin && reaches[index] > times[times.length - 1] - origin && !Number.isNaN(next);
  const framed = (inner: Float64Array, last: number): Float64Array => {
    const all = new Float64Array(inner.length + (reachesNext ? 2 : 1)).fill(last, 1);
    all.set(inner, 1);
    return all;
  };
  return { times: framed(within.times, reaches[index]), values: framed(within.values, next) };
}
