// Which cases may vouch for each other when a novelty score is calibrated.
import type { Dataset } from "../../data/dataset.js";
import { renumber } from "../../data/groups.js";
import { type Fold, makeFolds, type Timeline, timelineOf, timesOf } from "../../data/splits.js";
import { lastValues } from "../../data/windows/select.js";
import { pieces, range, spreadCases } from "../../math/matrix.js";
import { mean } from "../../math/statistics.js";
import { effectiveSize } from "./limit.js";

const FOLDS = 5;
const PROBED_INPUTS = 16;
/** The gap on each side of a held-out stretch takes at most this fraction of the cases. */
const WIDEST_GAP = 0.1;

/**
 * Folds that hold out every case once, a stretch at a time and with its whole group. In a lone recording, the windows
 * that overlap the stretch are left out of training too, if any others remain. So are the cases within `memory`.
 */
export function noveltyFolds(sample: Dataset, groups: Int32Array, memory: number): Fold[] {
  const timeline = timelineOf(sample, groups, 2);
  const byStretch = (some: Int32Array): Fold[] =>
    makeFolds({ groups: stretchesOf(some, FOLDS), seed: 0 }, FOLDS);
  const folds = timeline ? foldsApart(timeline) : byStretch(groups);
  const isUsable = folds.length > 0 && folds.every(({ training }) => training.length > 0);
  const gap = Math.floor(Math.min(memory - 1, WIDEST_GAP * sample.size));
  const units = (sample.windows ?? sample.sequence)?.units;
  return (isUsable ? folds : byStretch(range(0, sample.size))).map((fold) => purged(fold, gap, units));
}

/** The fold without the training cases within `gap` of a held-out one of their unit, as in Racine (2000). */
function purged({ training, heldOut }: Fold, gap: number, units?: Int32Array): Fold {
  const near = new Set<number>();
  for (const i of gap > 0 ? heldOut : [])
    for (let k = i - gap; k <= i + gap; k++) if (units?.[k] === units?.[i]) near.add(k);
  const kept = training.filter((i) => !near.has(i));
  return { training: kept.length > 0 ? kept : training, heldOut };
}

/** How many successive cases are worth one independent one: the inputs' mean integrated autocorrelation time. */
export function memoryOf({ channels, columns, windows }: Dataset): number {
  const inputs = [...(windows ? channels : []), ...columns.filter((column) => column.kind === "number")];
  const times = Array.from(spreadCases(inputs.length, PROBED_INPUTS), (k) => {
    const input = inputs[k];
    const present = ("kind" in input ? input.values : lastValues(input)).filter(
      (value) => !Number.isNaN(value),
    );
    return present.length / effectiveSize(present) || 1;
  });
  return mean(times) || 1;
}

function foldsApart({ from, to }: Timeline): Fold[] {
  const all = range(0, from.length);
  const ordered = all.toSorted((a, b) => to[a] - to[b]);
  return pieces(ordered, Math.ceil(all.length / FOLDS)).map((heldOut) => {
    const start = heldOut.reduce((least, i) => Math.min(least, from[i]), Infinity);
    const end = to[heldOut[heldOut.length - 1]];
    return { training: all.filter((i) => to[i] < start || from[i] > end), heldOut };
  });
}

/** Merges groups, in the order of their first cases, into at most `count` stretches of about equal size. */
export function stretchesOf(groups: Int32Array, count: number): Int32Array {
  const ordered = renumber(groups);
  const sizes = new Int32Array(groups.length);
  for (const group of ordered) sizes[group]++;
  let before = 0;
  const stretches = sizes.map((size) => {
    before += size;
    return Math.floor((count * (before - size / 2)) / groups.length);
  });
  return renumber(ordered.map((group) => stretches[group]));
}

/** The most cases that share no reading. */
export function casesApart(sample: Dataset): number {
  const { size, windows } = sample;
  if (!windows) return size;
  const { from, to } = timesOf(sample, windows);
  let count = 0;
  for (let i = 0, last = -1; i < size; i++) {
    if (windows.units[i] === windows.units[last] && from[i] <= to[last]) continue;
    last = i;
    count++;
  }
  return count;
}
