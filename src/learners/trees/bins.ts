import { yieldToEventLoop } from "../../common/pauses.js";
import { type Matrix, spreadCases } from "../../math/matrix.js";
import { bufferForThreads } from "../../parallel/shared-data.js";

/** The thresholds of this many bins are quantiles of at most so many cases. Bins half as wide need four times as many. */
const SAMPLE = { bins: 64, cases: 20_000 };
const GROUP_BINS = 2 ** 16;
const CASES_AT_ONCE = 256;
/** A bin is four 32-bit sums. */
export const BIN_BYTES = 16;

/** Cases with each feature's value replaced by its bin. */
export interface Binned {
  /** Per case and feature: its bin, counted from the first of its group. Histograms wait on memory, so it has 16 bits. */
  byCase: Uint16Array;
  /** The first feature of each group, and then the number of features. */
  groups: Int32Array;
  /** Per feature and case: its bin, counted from the feature's first. A split reads one feature alone. */
  byFeature: Uint16Array;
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
  threads = 1,
): Promise<Binned> {
  const features = new Int32Array(3 * columns);
  const sample = spreadCases(rows, Math.ceil(SAMPLE.cases * (most / SAMPLE.bins) ** 2));
  const column = new Float32Array(sample.length);
  const thresholds: Float32Array[] = [];
  const groups = [0];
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
    if (binCount - features[3 * groups[groups.length - 1]] > GROUP_BINS) groups.push(c);
    await yieldToEventLoop();
  }
  const [byCase, byFeature] = [0, 1].map(() => new Uint16Array(bufferForThreads(values.length, 2, threads)));
  const whole = {
    byCase,
    byFeature,
    groups: Int32Array.of(...groups, columns),
    features,
    thresholds,
    binCount,
  };
  for (let start = 0; start < rows; start += CASES_AT_ONCE) {
    writeBins(whole, { rows, columns, values }, start, Math.min(start + CASES_AT_ONCE, rows));
    await yieldToEventLoop();
  }
  return whole;
}

function writeBins(
  { byCase, groups, byFeature, features, thresholds }: Binned,
  { rows, columns, values }: Matrix,
  start: number,
  end: number,
): void {
  for (let c = 0, group = 0; c < columns; c++) {
    if (c === groups[group + 1]) group++;
    const first = features[3 * c] - features[3 * groups[group]];
    const [missing, isCategory, own] = [features[3 * c + 1], features[3 * c + 2], thresholds[c]];
    for (let i = start, at = start * columns + c; i < end; i++, at += columns) {
      const value = values[at];
      const bin = Number.isNaN(value) ? missing : isCategory ? value : firstAtLeast(own, value);
      byCase[at] = first + bin;
      byFeature[c * rows + i] = bin;
    }
  }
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
