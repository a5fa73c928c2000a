import { Random } from "../common/random.js";
import { range } from "../math/matrix.js";
import type { Dataset } from "./dataset.js";
import { findGroups } from "./groups.js";
import type { Windows } from "./windows/windowing.js";

/** A window is taken to begin this share of the spacing early, so that rounding cannot close a gap. */
const SLACK = 1e-3;

/** Case numbers, ascending. */
export interface Fold {
  training: Int32Array;
  heldOut: Int32Array;
}

/** What a split must respect. */
export interface Splittable {
  /** Each case's group, numbered from 0. No split, leave-one-out included, may part a group. */
  groups: Int32Array;
  /** Each case's class, which folds keep in proportion. In a fold, a class may have no case. */
  classes?: Int32Array;
  /** Present where the cases are windows of too few units to split by, in all or in a class. Splits must then go forward in time. */
  timeline?: Timeline;
  seed: number;
}

/** At most `count` folds: forward in time where there is a timeline, and otherwise of whole groups. */
export function makeFolds(problem: Splittable, count: number): Fold[] {
  return problem.timeline ? forwardFolds(problem.timeline, count) : groupFolds(problem, count);
}

/**
 * Holds out the later half of the cases in `count` stretches, the latest first. Each is predicted from the
 * cases that are over before it begins, so the gap is as long as a window and its horizon. A stretch with
 * fewer than two such cases is left out.
 */
function forwardFolds({ from, to }: Timeline, count: number): Fold[] {
  const all = range(0, from.length);
  const starts = from.slice().sort();
  const edge = (k: number): number =>
    k === 0 ? Infinity : starts[Math.floor(starts.length * (1 - k / (2 * count)))];
  return Array.from({ length: count }, (_, k) => {
    const [start, end] = [edge(k + 1), edge(k)];
    return {
      training: all.filter((i) => to[i] < start),
      heldOut: all.filter((i) => from[i] >= start && from[i] < end),
    };
  }).filter(({ training, heldOut }) => training.length > 1 && heldOut.length > 0);
}

/**
 * Deals whole groups into `count` folds, keeping each class and the folds' sizes as even as the groups
 * allow. Fewer groups give fewer folds, and a single group gives none.
 */
function groupFolds({ groups, classes, seed }: Splittable, count: number): Fold[] {
  const groupCount = 1 + groups.reduce((a, b) => Math.max(a, b), -1);
  const sizes = new Int32Array(groupCount);
  const strata = new Int32Array(groupCount);
  groups.forEach((group, i) => {
    sizes[group]++;
    strata[group] = classes?.[i] ?? 0;
  });
  const order = Array.from(new Random(seed).shuffle(range(0, groupCount)))
    .filter((group) => sizes[group] > 0)
    .sort((a, b) => sizes[b] - sizes[a] || strata[a] - strata[b]);
  const folds = Math.min(count, order.length);
  if (folds < 2) return [];

  const totals = new Int32Array(folds);
  const byStratum = new Map<number, Int32Array>();
  const foldOf = new Int32Array(groupCount);
  for (const group of order) {
    const held = byStratum.get(strata[group]) ?? new Int32Array(folds);
    byStratum.set(strata[group], held);
    let best = 0;
    for (let fold = 1; fold < folds; fold++) {
      if ((held[fold] - held[best] || totals[fold] - totals[best]) < 0) best = fold;
    }
    foldOf[group] = best;
    held[best] += sizes[group];
    totals[best] += sizes[group];
  }
  return Array.from(totals, (size, fold) => {
    const training = new Int32Array(groups.length - size);
    const heldOut = new Int32Array(size);
    for (let i = 0, held = 0; i < groups.length; i++) {
      if (foldOf[groups[i]] === fold) heldOut[held++] = i;
      else training[i - held] = i;
    }
    return { training, heldOut };
  });
}

/** The first folds that together hold out `enough` cases: on large data, more would only cost time. */
export function firstFolds(folds: Fold[], enough: number): Fold[] {
  let held = 0;
  return folds.filter(({ heldOut }) => {
    const needed = held < enough;
    held += heldOut.length;
    return needed;
  });
}

/** Per case: the times of the first and the last reading that it touches, its target included. */
export interface Timeline {
  from: Float64Array;
  to: Float64Array;
}

/** When windows begin and end, if they form fewer than `enough` groups, or a class would leave with its only group. */
export function timelineOf(dataset: Dataset, groups: Int32Array, enough: number): Timeline | undefined {
  if (!dataset.windows) return undefined;
  const byClass = timelineByClass(dataset, dataset.windows, groups);
  if (byClass) return byClass;
  return groups.some((group) => group >= enough - 1) ? undefined : timesOf(dataset, dataset.windows);
}

export function timesOf({ channels, target }: Dataset, { ends, windowing, spacing }: Windows): Timeline {
  const { window } = windowing;
  const lengthOf = (i: number): number =>
    channels.reduce(
      (longest, { times, timeStart, length, origin }) =>
        length[i] > 0 ? Math.max(longest, (origin?.[i] ?? 0) - times[timeStart[i]]) : longest,
      "seconds" in window ? window.seconds - spacing : 0,
    );
  const reaches = target?.kind === "curve" ? target.forecast?.reaches : undefined;
  return {
    from: ends.map((end, i) => end - lengthOf(i) - SLACK * spacing),
    to: ends.map((end, i) => end + (reaches?.[i] ?? 0)),
  };
}

/**
 * Where one recording is all that a class has, holding it out would remove the class. Its time is then made to run
 * from 0 to 1, so that its end is predicted from its beginning. Every other group stays whole, as a single instant;
 * those of each class are spread evenly over the same range.
 */
function timelineByClass(dataset: Dataset, windows: Windows, groups: Int32Array): Timeline | undefined {
  const { target } = dataset;
  if (target?.kind !== "classes") return undefined;
  const labels = target.values;
  const byGroup = gather(groups.keys(), (i) => groups[i]);
  const byLabel = gather(groups.keys(), (i) => labels[i]);
  const isSole = (cases: number[]): boolean =>
    byLabel.get(labels[cases[0]])?.length === cases.length &&
    cases.every((i) => labels[i] === labels[cases[0]]);
  if (byGroup.size < 2 || ![...byGroup.values()].some(isSole)) return undefined;

  const { from, to } = timesOf(dataset, windows);
  const least = (times: Float64Array, cases: number[]): number =>
    cases.reduce((time, i) => Math.min(time, times[i]), Infinity);
  const canPart = (cases: number[]): boolean => {
    const firstOver = least(to, cases);
    return isSole(cases) && cases.some((i) => from[i] > firstOver);
  };
  const parted = gather(byGroup.values(), canPart);
  if (!parted.has(true)) return undefined;
  for (const cases of gather(parted.get(true)?.flat() ?? [], (i) => windows.units[i]).values()) {
    const start = least(from, cases);
    const length = cases.reduce((end, i) => Math.max(end, to[i]), -Infinity) - start;
    for (const i of cases) [from[i], to[i]] = [(from[i] - start) / length, (to[i] - start) / length];
  }
  for (const alike of gather(parted.get(false) ?? [], (cases) => labels[cases[cases.length - 1]]).values()) {
    for (const [k, cases] of alike.entries())
      for (const i of cases) from[i] = to[i] = k / Math.max(1, alike.length - 1);
  }
  return { from, to };
}

function gather<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const lists = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!lists.get(key)?.push(item)) lists.set(key, [item]);
  }
  return lists;
}

/** How windows are split for scoring, to end a sentence with. Nothing for other cases. */
export function splitInWords(dataset: Dataset): string {
  if (!dataset.windows) return "";
  const groups = findGroups(dataset);
  if (timelineByClass(dataset, dataset.windows, groups))
    return ", forward in time within a class's only recording";
  return groups.includes(1) ? ", split by unit" : ", forward in time";
}

/** The cases that the folds hold out, fold after fold. */
export function heldOutBy(folds: readonly Fold[]): Int32Array {
  return Int32Array.from(folds.flatMap(({ heldOut }) => Array.from(heldOut)));
}
