/** The least and the greatest finite value. With none, they are Infinity and −Infinity. */
export function extent(lists: readonly ArrayLike<number>[]): [number, number] {
  let least = Infinity;
  let most = -Infinity;
  for (const list of lists) {
    for (let k = 0; k < list.length; k++) {
      if (!Number.isFinite(list[k])) continue;
      least = Math.min(least, list[k]);
      most = Math.max(most, list[k]);
    }
  }
  return [least, most];
}

/** At most `most` of the items, spread evenly and in their order. */
export function sampleOf<T>(items: readonly T[], most: number): T[] {
  if (items.length <= most) return [...items];
  // A place within each stretch that varies, lest the sample fall in step with cases that take turns.
  const stretch = items.length / most;
  return Array.from({ length: most }, (_, k) => {
    const [start, end] = [Math.floor(k * stretch), Math.floor((k + 1) * stretch)];
    return items[start + Math.floor(((k * Math.SQRT2) % 1) * (end - start))];
  });
}

/** A line of at most about `most` points that keeps its ends and each stretch's lowest and highest point. */
export function thinned(
  x: ArrayLike<number>,
  y: ArrayLike<number>,
  most = 300,
): { x: number[]; y: number[] } {
  if (x.length <= most) return { x: Array.from(x), y: Array.from(y) };
  const kept = new Set([0, x.length - 1]);
  const step = Math.ceil((2 * x.length) / most);
  for (let start = 0; start < x.length; start += step) {
    let [lowest, highest] = [start, start];
    for (let k = start; k < Math.min(start + step, x.length); k++) {
      if (y[k] < y[lowest]) lowest = k;
      if (y[k] > y[highest]) highest = k;
    }
    kept.add(lowest).add(highest);
  }
  const places = [...kept].sort((a, b) => a - b);
  return { x: places.map((k) => x[k]), y: places.map((k) => y[k]) };
}

/** The items under each key, with the keys in order of first appearance. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
