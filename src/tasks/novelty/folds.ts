// Which cases may vouch for each other when a novelty score is calibrated.
import type { Dataset } from "../../data/dataset.js";
import { renumber } from "../../data/groups.js";
import { type Fold, makeFolds, type Timeline, timelineOf, timesOf } from "../../data/splits.js";
import { pieces, range } from "../../math/matrix.js";

const FOLDS = 5;

/**
 * Folds that hold out every case once, a stretch at a time and with its whole group. In a lone recording, the windows
 * that overlap the stretch are left out of training too, if any others remain.
 */
export function noveltyFolds(sample: Dataset, groups: Int32Array): Fold[] {
  const timeline = timelineOf(sample, groups, 2);
  const byStretch = (some: Int32Array): Fold[] =>
    makeFolds({ groups: stretchesOf(some, FOLDS), seed: 0 }, FOLDS);
  const folds = timeline ? foldsApart(timeline) : byStretch(groups);
  const isUsable = folds.length > 0 && folds.every(({ training }) => training.length > 0);
  return isUsable ? folds : byStretch(range(0, sample.size));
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
