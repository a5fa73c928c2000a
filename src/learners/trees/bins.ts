import { yieldToEventLoop } from "../../common/progress.js";
import { type Matrix, spreadCases } from "../../math/matrix.js";

/** The thresholds of this many bins are quantiles of at most so many cases. Bins half as wide need four times as many. */
const SAMPLE = { bins: 64, cases: 20_000 };
/** A bin is four 32-bit sums. */
export const BIN_BYTES = 16;

/** Cases with each feature's value replaced by its bin. */
export interface Binned {
  /** Per case and feature: its bin's offset in bytes within a histogram of all features. */
  offsets: Uint32Array;
  /** Per feature: its first bin, its number of bins before the last one for missing values, and 1 if it is categorical. */
  features: Int32Array;
  /** Per feature that is a number: the greatest value of each bin. */
  thresholds: Float32Array[];
  binCount: number;
}

/** Bins of about equal counts, at most `most` for a number. A feature with `categories` has a bin for each. */
export async function binned(
  { rows, columns, values }: Matrix,
  categories: readonly number[],
  most: number,
): Promise<Binned> {
  const offsets = new Uint32Array(rows * columns);
  const features = new Int32Array(3 * columns);
  const sample = spreadCases(rows, Math.ceil(SAMPLE.cases * (most / SAMPLE.bins) ** 2));
  const column = new Float32Array(sample.length);
  const thresholds: Float32Array[] = [];
  let binCount = 0;
  for (let c = 0; c < columns; c++) {
    let present = 0;
    for (let k = 0; k < sample.length && !categories[c]; k++) {
      column[present] = values[sample[k] * columns + c];
      if (!Number.isNaN(column[present])) present++;
    }
    const own = thresholdsOf(column.subarray(0, present).sort(), most);
    const count = categories[c] || own.length;
    features.set([binCount, count, Number(categories[c] > 0)], 3 * c);
    thresholds.push(own);
    binCount += count + 1;
    await yieldToEventLoop();
  }
  for (let at = 0; at < offsets.length; ) {
    for (let c = 0; c < columns; c++, at++) {
      const value = values[at];
      const bin = Number.isNaN(value)
        ? features[3 * c + 1]
        : features[3 * c + 2]
          ? value
          : firstAtLeast(thresholds[c], value);
      offsets[at] = BIN_BYTES * (features[3 * c] + bin);
    }
  }
  return { offsets, features, thresholds, binCount };
}

/** Midpoints between sorted values, and then infinity. Few distinct values get a bin each. */
function thresholdsOf(sorted: Float32Array, most: number): Float32Array {
  const ends: number[] = [];
  for (let k = 1; k < sorted.length; k++) if (sorted[k] > sorted[k - 1]) ends.push(k);
  const thresholds: number[] = [];
  let start = 0;
  for (const [k, end] of ends.entries()) {
    const binsLeft = most - thresholds.length;
    if (ends.length - k >= binsLeft && (end - start) * binsLeft < sorted.length - start) continue;
    const middle = Math.fround((sorted[end - 1] + sorted[end]) / 2);
    thresholds.push(middle < sorted[end] ? middle : sorted[end - 1]);
    start = end;
  }
  return Float32Array.from([...thresholds, Infinity]);
}

function firstAtLeast(sorted: Float32Array, value: number): number {
  let low = 0;
  for (let size = sorted.length; size > 1; ) {
    const half = size >> 1;
    low += half & -(sorted[low + half - 1] < value);
    size -= half;
  }
  return low;
}
