import { mean } from "../math/statistics.js";
import { conformalQuantile } from "./calibration.js";
import { type LocalErrors, offsetAt, signedQuantile } from "./local-errors.js";

/** n cases make this many bins times the cube root of n, the rate of a histogram, but none smaller than `SMALLEST_BIN`. */
const BINS_PER_ROOT = 0.8;
const SMALLEST_BIN = 15;
/** In each bin, the estimate from all the cases weighs as much as this many of its own. */
const PRIOR_CASES = 30;
/** Each bin keeps its percentiles. */
const KEPT = 99;

export interface HeldOutError {
  prediction: number;
  /** Actual − predicted. */
  error: number;
}

/**
 * A Mondrian conformal predictive distribution (Boström, Johansson and Löfström, 2021): errors are binned by their
 * prediction. We differ in two ways. Quantiles are interpolated between bins. And each bin is shrunk towards the
 * normalised conformal interval of all the cases (Lei et al., 2018, section 5.2), so that few cases give steady widths.
 */
export function fitLocalErrors(cases: readonly HeldOutError[]): LocalErrors {
  const sizeOf = (some: readonly HeldOutError[]): number => mean(some.map(({ error }) => Math.abs(error)));
  const overall = sizeOf(cases);
  const bins = binsOf(cases, overall / Math.sqrt(cases.length));
  const shrunk = (bin: HeldOutError[], own: number, pooled: number): number =>
    (bin.length * own + PRIOR_CASES * pooled) / (bin.length + PRIOR_CASES);

  const predictions = Float64Array.from(bins, centreOf);
  const scales = Float64Array.from(bins, (bin) => shrunk(bin, sizeOf(bin), overall));
  const normalised = ({ prediction, error }: HeldOutError): number =>
    error / offsetAt({ predictions, offsets: scales }, prediction) || 0;
  const sizes = Float64Array.from(cases, (one) => Math.abs(normalised(one))).sort();
  const errors = bins.map((bin, b) => {
    const own = Float64Array.from(bin, normalised).sort();
    return new Float64Array(KEPT).map((_, k) => {
      const level = (k + 1) / (KEPT + 1);
      const pooled = Math.sign(level - 0.5) * conformalQuantile(sizes, Math.abs(2 * level - 1));
      return scales[b] * shrunk(bin, signedQuantile(own, level), pooled);
    });
  });
  return { predictions, errors };
}

function centreOf(bin: readonly HeldOutError[]): number {
  return mean(bin.map(({ prediction }) => prediction));
}

/**
 * Bins of equal counts, merged where their centres are within `resolution`. Leaving a case out moves its own
 * prediction against its error, so differences that slight would sort the cases by error.
 */
function binsOf(cases: readonly HeldOutError[], resolution: number): HeldOutError[][] {
  const sorted = [...cases].sort((a, b) => a.prediction - b.prediction);
  const { length } = sorted;
  const count =
    Math.min(Math.round(BINS_PER_ROOT * Math.cbrt(length)), Math.floor(length / SMALLEST_BIN)) || 1;
  const bins: HeldOutError[][] = [];
  for (let b = 0, start = 0; b < count && start < length; b++) {
    let end = Math.round(((b + 1) * length) / count);
    // Equal predictions, as on a limit, share a bin.
    while (end < length && sorted[end].prediction === sorted[end - 1].prediction) end++;
    if (end - start < SMALLEST_BIN && end < length) continue;
    const bin = sorted.slice(start, end);
    const last = bins.at(-1);
    if (last && (bin.length < SMALLEST_BIN || centreOf(bin) - centreOf(last) <= resolution))
      last.push(...bin);
    else bins.push(bin);
    start = end;
  }
  return bins;
}
