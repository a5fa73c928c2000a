// Comparing points by several objectives. Lower is better in each.

export type Values = readonly number[];

/** Whether `a` is nowhere worse than `b`. */
export function weaklyDominates(a: Values, b: Values): boolean {
  for (let k = 0; k < a.length; k++) if (a[k] > b[k]) return false;
  return true;
}

/** Sorts by the first objective, then by the second and so on, which puts each point before those that it dominates. */
export function compareValues(a: Values, b: Values): number {
  for (let k = 0; k < a.length; k++) if (a[k] !== b[k]) return a[k] - b[k];
  return 0;
}

/** Maps values so that those of `among` run from 0 to 1 in each objective. */
export function normaliser(among: readonly Values[]): (values: Values) => number[] {
  const least = among[0].map((_, k) => among.reduce((min, values) => Math.min(min, values[k]), Infinity));
  const most = among[0].map((_, k) => among.reduce((max, values) => Math.max(max, values[k]), -Infinity));
  // Halves, since the difference of two finite numbers may overflow.
  return (values) => values.map((value, k) => (value / 2 - least[k] / 2) / (most[k] / 2 - least[k] / 2 || 1));
}

export function squaredDistance(a: Values, b: Values): number {
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += (a[k] - b[k]) ** 2;
  return sum;
}

/** Up to `count` of the points, in their order: the best in each objective, then always the farthest from those chosen. */
export function spreadOut<T extends { values: Values }>(points: readonly T[], count: number): T[] {
  if (points.length <= count) return [...points];
  const all = points.map(({ values }) => values);
  const places = all.map(normaliser(all));
  const gaps = places.map(() => Infinity);
  for (let chosen = 0; chosen < count; chosen++) {
    const merit = (i: number): number => (chosen < all[0].length ? -places[i][chosen] : gaps[i]);
    let next = -1;
    for (let i = 0; i < gaps.length; i++) if (gaps[i] >= 0 && (next < 0 || merit(i) > merit(next))) next = i;
    for (let i = 0; i < gaps.length; i++)
      gaps[i] = Math.min(gaps[i], squaredDistance(places[i], places[next]));
    gaps[next] = -1;
  }
  return points.filter((_, i) => gaps[i] < 0);
}
