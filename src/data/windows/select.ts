import { mapWithPauses } from "../../common/pauses.js";
import { Random } from "../../common/random.js";
import { range, spreadCases } from "../../math/matrix.js";
import { outlierTest, SCALING_CASES } from "../../math/scaling.js";
import type { Channel, Dataset } from "../dataset.js";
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
export async function windowsWithoutOutliers({
  size,
  channels,
  target,
  windows,
}: Dataset): Promise<Int32Array> {
  const all = range(0, size);
  if (!windows) return all;
  const isWild = new Uint8Array(size);
  await mapWithPauses([...channels, ...(target?.kind === "curve" ? [target.channel] : [])], (channel) =>
    markOutliers(channel, isWild),
  );
  const tame = all.filter((i) => !isWild[i]);
  return 2 * tame.length > size ? tame : all;
}

/** Each window's last value, or NaN. */
export function lastValues({ values, valueStart, length }: Channel): Float64Array {
  const lasts = new Float64Array(length.length);
  for (let i = 0; i < lasts.length; i++)
    lasts[i] = length[i] > 0 ? values[valueStart[i] + length[i] - 1] : Number.NaN;
  return lasts;
}

function markOutliers(channel: Channel, isWild: Uint8Array): void {
  const { values, valueStart, length } = channel;
  const all = lastValues(channel);
  const lasts = Array.from(spreadCases(length.length, SCALING_CASES), (i) => [all[i]]);
  const isOutlier = outlierTest(
    lasts.filter(([value]) => !Number.isNaN(value)),
    USUAL_SHARE,
  );
  // The readings from `from` up to `to` are no outliers, so a window that overlaps them is read only from there on.
  for (let i = 0, from = 0, to = 0; i < length.length; i++) {
    const start = valueStart[i];
    if (start < from || start > to) from = to = start;
    while (to < start + length[i] && !isOutlier(values[to])) to++;
    if (to < start + length[i]) isWild[i] = 1;
  }
}
