import { Random } from "../../common/random.js";
import { range } from "../../math/matrix.js";
import type { Dataset } from "../dataset.js";
import { rowsIn, type Windows } from "./windowing.js";

/** Overlapping windows beyond this many would cost time and memory, and say little that is new. */
const ENOUGH_WINDOWS = 20_000;

/** Each unit's last window. */
export function lastWindows({ units }: Windows): Int32Array {
  return range(0, units.length).filter((i) => units[i + 1] !== units[i]);
}

/**
 * Of many overlapping windows, only enough, but never fewer than would cover the recording side by side.
 * One is drawn from each of equal stretches: a fixed stride could meet a daily cycle always at one hour.
 */
export function thinned({ windows }: Dataset, cases: Int32Array): Int32Array {
  if (!windows) return cases;
  const { window, step, horizon = { rows: 0 }, spacing } = windows.windowing;
  const overlap = (rowsIn(window, spacing) + rowsIn(horizon, spacing)) / Math.max(1, rowsIn(step, spacing));
  const count = Math.max(ENOUGH_WINDOWS, Math.ceil(cases.length / overlap));
  if (count >= cases.length) return cases;
  const random = new Random(0);
  const edge = (k: number): number => Math.floor((k * cases.length) / count);
  return range(0, count).map((k) => cases[edge(k) + random.below(edge(k + 1) - edge(k))]);
}
