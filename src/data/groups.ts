import { range } from "../math/matrix.js";
import type { Dataset } from "./dataset.js";
import { isForecast } from "./windows/windowing.js";

/**
 * Equal table rows count as copies where a column has more values than this, or where the columns could
 * form this many times as many rows as there are.
 */
const MOST_COARSE_LEVELS = 20;
const ROOM_FOR_CHANCE = 10;
const TELLING_READINGS = 8;
const FEWEST_CURVES = 10;

/**
 * Numbers the groups that no split may part, from 0. Cases are joined by a shared id, by a shared
 * value of the group column, and by having the same inputs or curves. Windows are joined by their unit instead of that.
 */
export function findGroups(dataset: Dataset): Int32Array {
  const copies = dataset.windows ? [dataset.windows.units] : [copyKeys(dataset), curveKeys(dataset)];
  return groupsByKeys(dataset.size, [dataset.ids?.values, dataset.groups, ...copies]);
}

/** Joins the cases that share a key in any of the lists. An empty text is no key. */
export function groupsByKeys(
  size: number,
  lists: (readonly (string | number)[] | Int32Array | Float64Array | undefined)[],
): Int32Array {
  const parents = range(0, size);
  const rootOf = (start: number): number => {
    let at = start;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  for (const keys of lists) {
    const firsts = new Map<string | number, number>();
    keys?.forEach((key, i) => {
      const first = firsts.get(key);
      if (first !== undefined) parents[rootOf(i)] = rootOf(first);
      else if (key !== "") firsts.set(key, i);
    });
  }
  return renumber(range(0, size).map(rootOf));
}

/** The number of `test` cases that repeat the inputs of a `training` case. */
export function countCopies(test: Dataset, training: Dataset): number {
  if (test.windows && training.windows) return countSharedWindows(test, training);
  const known = new Set(copyKeys(training));
  return inputKeys(test).filter((key) => known.has(key)).length;
}

/** Windows are many and overlap, so each is known by its last few readings and its end. */
function countSharedWindows(test: Dataset, training: Dataset): number {
  const keysOf = ({ size, channels, windows }: Dataset): Float64Array => {
    const hashes = new Hashes(size);
    for (let i = 0; i < size; i++) {
      hashes.add(i, windows?.ends ?? [], i, 1);
      for (const { values, valueStart, length } of channels) {
        const count = Math.min(length[i], TELLING_READINGS);
        hashes.add(i, values, valueStart[i] + length[i] - count, count);
      }
    }
    return hashes.keys();
  };
  // A forecast has learned nothing of what follows a series' last origin.
  const units = isForecast(training) && training.windows?.units;
  const known = new Set(keysOf(training).filter((_, i) => !units || units[i + 1] === units[i]));
  return keysOf(test).filter((key) => known.has(key)).length;
}

/** The same groups, numbered from 0 as they first appear. */
export function renumber(groups: Int32Array): Int32Array {
  const numbers = new Int32Array(1 + groups.reduce((a, b) => Math.max(a, b), 0)).fill(-1);
  let count = 0;
  return groups.map((group) => {
    if (numbers[group] < 0) numbers[group] = count++;
    return numbers[group];
  });
}

/**
 * A key that cases with the same inputs share. A table of a few coarse columns gets none: its rows
 * coincide by chance, and holding out whole combinations would test something else.
 */
function copyKeys(dataset: Dataset): Float64Array | undefined {
  const keys = inputKeys(dataset);
  if (dataset.channels.length > 0) return keys;
  let combinations = 1;
  for (const { values } of dataset.columns) {
    const levels = new Set<unknown>();
    for (const value of values) if (levels.add(value).size > MOST_COARSE_LEVELS) return keys;
    combinations *= levels.size;
  }
  return combinations >= ROOM_FOR_CHANCE * new Set(keys).size ? keys : undefined;
}

/**
 * A key that cases with the same curves share, though their plain columns differ. Short curves coincide
 * by chance, and a few curves that recur throughout are an experiment's settings, so those get none.
 */
function curveKeys(dataset: Dataset): (number | "")[] | undefined {
  const { channels, columns } = dataset;
  if (channels.length === 0 || columns.length === 0) return undefined;
  const keys = inputKeys({ ...dataset, columns: [] });
  if (new Set(keys).size < FEWEST_CURVES) return undefined;
  const readingsOf = (i: number): number => channels.reduce((sum, { length }) => sum + length[i], 0);
  return Array.from(keys, (key, i) => (readingsOf(i) < TELLING_READINGS ? "" : key));
}

function inputKeys(dataset: Dataset): Float64Array {
  const hashes = new Hashes(dataset.size);
  for (const { values, times, valueStart, timeStart, length, origin } of dataset.channels) {
    for (let i = 0; i < dataset.size; i++) {
      hashes.add(i, values, valueStart[i], length[i]);
      if (length[i] > 0) hashes.add(i, [times[timeStart[i] + length[i] - 1] - (origin?.[i] ?? 0)], 0, 1);
    }
  }
  for (const column of dataset.columns) {
    const values = column.kind === "number" ? column.values : categoryKeys(column.values);
    for (let i = 0; i < dataset.size; i++) hashes.add(i, values, i, 1);
  }
  return hashes.keys();
}

function categoryKeys(values: (string | null)[]): number[] {
  const distinct = [...new Set(values)];
  const hashes = new Hashes(distinct.length);
  distinct.forEach((text, k) => {
    const codes = new TextEncoder().encode(text ?? "");
    hashes.add(k, codes, 0, codes.length);
  });
  const keys = new Map(Array.from(hashes.keys(), (key, k) => [distinct[k], key]));
  return values.map((value) => keys.get(value) as number);
}

/** A 53-bit hash per case. A collision only keeps two unrelated cases on one side. */
class Hashes {
  readonly #state: Int32Array;
  readonly #number = new Float64Array(1);
  readonly #words = new Int32Array(this.#number.buffer);

  constructor(cases: number) {
    this.#state = new Int32Array(2 * cases).fill(1);
  }

  add(index: number, values: ArrayLike<number>, start: number, count: number): void {
    const number = this.#number;
    const words = this.#words;
    let a = this.#state[2 * index];
    let b = this.#state[2 * index + 1];
    for (let k = start; k < start + count; k++) {
      // Adding 0 makes −0 and 0 alike.
      number[0] = values[k] + 0;
      a = Math.imul(a ^ words[1], 0x9e3779b1);
      b = Math.imul(b ^ words[0], 0x85ebca6b) ^ (a >>> 15);
      a = (a + 1) ^ (b >>> 13) ^ (b << 19);
    }
    this.#state[2 * index] = a;
    this.#state[2 * index + 1] = b;
  }

  keys(): Float64Array {
    const state = this.#state;
    return new Float64Array(state.length / 2).map(
      (_, i) => (state[2 * i] >>> 11) * 2 ** 32 + (state[2 * i + 1] >>> 0),
    );
  }
}
