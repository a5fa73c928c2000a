import { Random } from "../../common/random.js";
import { range, spreadCases } from "../../math/matrix.js";
import { outlierTest, SCALING_CASES } from "../../math/scaling.js";
import type { Dataset } from "../dataset.js";
import { type Channel, curveAt } from "../dataset.js";
import { rowsIn, type Windows } from "./windowing.js";

/** Overlapping windows beyond this many would cost time and memory, and say little that is new. */
const ENOUGH_WINDOWS = 20_000;
/** Bursts in more than one reading of a hundred are part of the signal, however high they are. */
const USUAL_SHARE = 0.99;

/** Each unit's last window. */
export function lastWindows({ units }: Windows): Int32Array {
  return range(0, units.length).filter((i) => units[i + 1] !== units[i]);
}

/** Of many overlapping windows, only enough, but never fewer than would cover the recording side by side. */
export function thinned({ windows }: Dataset, cases: Int32Array): Int32Array {
  if (!windows) return cases;
  const { window, step, horizon = { rows: 0 }, spacing } = windows.windowing;
  const overlap = (rowsIn(window, spacing) + rowsIn(horizon, spacing)) / Math.max(1, rowsIn(step, spacing));
  const count = Math.max(ENOUGH_WINDOWS, Math.ceil(cases.length / overlap));
  return drawn(cases, count, new Random(0));
}

/** At most `count` of the cases, one from each of equal stretches: a fixed stride could meet a cycle always at one place. */
export function drawn(cases: Int32Array, count: number, random: Random): Int32Array {
  if (cases.length <= count) return cases;
  const edge = (k: number): number => Math.floor((k * cases.length) / count);
  return range(0, count).map((k) => cases[edge(k) + random.below(edge(k + 1) - edge(k))]);
}

/**
 * The windows that hold no wild reading, in their inputs or in what is to be forecast. One error code of a
 * sensor would otherwise outweigh all the other readings together. If most windows hold one, all are kept.
 */
export function windowsWithoutOutliers({ size, channels, target, windows }: Dataset): Int32Array {
  const all = range(0, size);
  if (!windows) return all;
  const checks = [...channels, ...(target?.kind === "curve" ? [target.channel] : [])].map(tameIn);
  const tame = all.filter((i) => checks.every((isTame) => isTame(i)));
  return 2 * tame.length > size ? tame : all;
}

function tameIn(channel: Channel): (index: number) => boolean {
  const lasts = Array.from(spreadCases(channel.length.length, SCALING_CASES), (i) => [
    curveAt(channel, i).values.at(-1) ?? Number.NaN,
  ]);
  const isOutlier = outlierTest(
    lasts.filter(([value]) => !Number.isNaN(value)),
    USUAL_SHARE,
  );
  const { values, valueStart, length } = channel;
  return (i) => {
    for (let k = valueStart[i], end = k + length[i]; k < end; k++) if (isOutlier(values[k])) return false;
    return true;
  };
}
