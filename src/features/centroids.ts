import type { Random } from "../common/random.js";
import { withDistancesTo } from "../kernels/distances.js";
import { type Matrix, range, rowOf, takeRows, zeros } from "../math/matrix.js";
import { FEWEST_SUMMARISED } from "../math/statistics.js";

/** Rows are winsorised at this multiple of the fifth largest norm. */
export const OUTLYING = 1.5;
/** Rows get random weights from this to one more. Plain means of two nested clusters would differ by one case. */
const LEAST_WEIGHT = 0.5;

/**
 * Weighted means of at most `most` disjoint clusters of at least `FEWEST_SUMMARISED` rows, which must be centred.
 * This is microaggregation (Domingo-Ferrer and Mateo-Sanz, 2002), so that a model stores no training case:
 * the outermost row left takes its nearest neighbours with it. A cluster must draw on
 * different `groups`, since five scans of one sample would average to that sample, and the outermost rows are
 * winsorised, so that no outlier makes a centroid alone. Rows too few for one cluster give the origin.
 */
export function centroidsOf(rows: Matrix, most: number, random: Random, groups?: Int32Array): Matrix {
  return withDistancesTo(rows, true, (measure) =>
    microaggregate(
      rows,
      (values) => measure({ rows: 1, columns: rows.columns, values }).values,
      most,
      random,
      groups,
    ),
  );
}

function microaggregate(
  rows: Matrix,
  distancesFrom: (row: Float32Array) => Float32Array,
  most: number,
  random: Random,
  groups?: Int32Array,
): Matrix {
  const count = Math.min(most, Math.floor(rows.rows / FEWEST_SUMMARISED));
  const centroids = zeros(Math.max(1, count), rows.columns);
  const radii = distancesFrom(new Float32Array(rows.columns)).map(Math.sqrt);
  let left = range(0, rows.rows).sort((a, b) => radii[b] - radii[a]);
  const farthest = OUTLYING * radii[left[FEWEST_SUMMARISED - 1]];
  const fewestGroups = Math.min(FEWEST_SUMMARISED, new Set(groups).size);
  const sum = new Float64Array(rows.columns);
  let kept = 0;
  for (let c = 0; c < count; c++) {
    const size = Math.floor(left.length / (count - c));
    const members =
      c === count - 1 ? Array.from(left) : nearest(left, distancesFrom(rowOf(rows, left[0])), size, groups);
    left = left.subarray(0, left.length - size);
    if (groups && new Set(members.map((i) => groups[i])).size < fewestGroups) continue;
    sum.fill(0);
    // The others were chosen to resemble the first row, so with more weight the centroid would nearly be that row.
    const weights = members.map((_, m) => LEAST_WEIGHT + (m === 0 ? 0 : random.uniform()));
    const total = weights.reduce((a, b) => a + b);
    for (let m = 0; m < members.length; m++) {
      const radius = radii[members[m]];
      addRow(sum, ((radius > farthest ? farthest / radius : 1) * weights[m]) / total, rows, members[m]);
    }
    rowOf(centroids, kept++).set(sum);
  }
  return takeRows(centroids, range(0, Math.max(1, kept)));
}

function addRow(sum: Float64Array, weight: number, { values, columns }: Matrix, row: number): void {
  for (let k = 0, at = row * columns; k < columns; k++) sum[k] += weight * values[at + k];
}

/** Takes the `size` nearest `cases` out, and moves the rest to the front in their order. */
function nearest(cases: Int32Array, distances: Float32Array, size: number, groups?: Int32Array): number[] {
  const members: number[] = [];
  const used = new Set<number>();
  const isRepeat = (at: number): boolean =>
    groups !== undefined && used.size < FEWEST_SUMMARISED && used.has(groups[cases[at]]);
  for (let left = cases.length; members.length < size; left--) {
    let best = 0;
    let least = distances[cases[0]];
    let bestIsRepeat = isRepeat(0);
    for (let at = 1; at < left; at++) {
      const isNearer = distances[cases[at]] < least;
      if (!isNearer && !bestIsRepeat) continue;
      const repeats = isRepeat(at);
      if (repeats === bestIsRepeat ? !isNearer : !bestIsRepeat) continue;
      best = at;
      least = distances[cases[at]];
      bestIsRepeat = repeats;
    }
    members.push(cases[best]);
    if (groups) used.add(groups[cases[best]]);
    cases.copyWithin(best, best + 1, left);
  }
  return members;
}
