import * as v from "valibot";
import { finite, wholeNumber } from "../common/options.js";
import { type Channel, type Dataset, subsetChannel, take } from "../data/dataset.js";
import { borrowReadings, hasReadings, sharedRange } from "../data/readings.js";
import { LineReader, type Readings } from "../math/interpolation.js";
import { type Matrix, range, spreadCases, zeros } from "../math/matrix.js";
import { pooledMoments, scaled, scaleFor } from "../math/scaling.js";
import { FEWEST_SUMMARISED, moments, sampleSize } from "../math/statistics.js";
import { type EncoderKind, inTurn } from "./kind.js";

/** The scaling is learned from at most this many cases. */
const SCALING_CASES = 128;
/** Slightly less than half, so that rounding cannot move a reading on an edge from one bin to the other. */
export const HALF_BIN = 0.499999;

/** What is done to curves before a learner sees them. */
export interface Preprocessing {
  /** Take this many differences, which removes a spectrum's offset and then its slope. */
  derivative: number;
  /** First give each curve a mean of 0 and a standard deviation of 1: the standard normal variate (Barnes, Dhanoa and Lister, 1989). */
  scatter: boolean;
  /** Stretch each curve over its own times, not the time range of all. */
  stretch: boolean;
  /** First smooth the bins by a binomial filter, whose standard deviation is this fraction of the curve. */
  smoothing?: number;
}

export interface BinnedChannel {
  start: number;
  end: number;
  /** Input k is (value k − `means[k]`) × `scale`. */
  means: Float64Array;
  scale: number;
}

/** Whole curves as their means over equal bins: piecewise aggregate approximation (Keogh et al., 2001). */
export interface BinnedMeansEncoder extends Preprocessing {
  kind: "binnedMeans";
  channels: BinnedChannel[];
}

/** `sizes` gives each channel's number of bins, which must exceed the derivative. */
export function fitBinnedMeans(
  dataset: Dataset,
  sizes: readonly number[],
  preprocessing: Preprocessing,
  spanOf = sharedRange,
): BinnedMeansEncoder {
  const channels = dataset.channels.map((whole, c) => {
    const present = range(0, dataset.size).filter((i) => hasReadings(whole, i));
    const sample = take(present, spreadCases(present.length, sampleSize(present.length, SCALING_CASES)));
    const channel = subsetChannel(whole, sample);
    const span = spanOf(whole);
    const size = Math.max(1, sizes[c] - preprocessing.derivative);
    const values = new Float64Array(sample.length * size);
    forEachCurve(channel, span, size, preprocessing, (bins, i) => {
      for (let k = 0; k < size; k++) values[i * size + k] = bins[k];
    });
    const { means, deviation } = pooledMoments(values, size);
    // What preprocessing leaves of a constant is rounding noise, which must not be magnified.
    const noise = 1e-13 * means.reduce((most, mean) => Math.max(most, Math.abs(mean)), 0);
    // Any mean over the cases would give away the curves of a channel that only a few of them have.
    const isRare = present.length < Math.min(FEWEST_SUMMARISED, dataset.size / 2);
    return { ...span, means, scale: deviation > noise && !isRare ? scaleFor(deviation) : 0 };
  });
  return { kind: "binnedMeans", ...preprocessing, channels };
}

/** Calls `use` for each case that has readings. The first `size` of its `bins` are the preprocessed values. */
function forEachCurve(
  channel: Channel,
  span: { start: number; end: number },
  size: number,
  { derivative, scatter, stretch, smoothing }: Preprocessing,
  use: (bins: Float64Array, index: number) => void,
): void {
  const steps = new Float64Array(size + derivative);
  for (let i = 0; i < channel.length.length; i++) {
    const curve = borrowReadings(channel, i);
    const { times } = curve;
    if (times.length === 0) continue;
    if (stretch) binMeans(curve, times[0], times[times.length - 1], steps);
    else binMeans(curve, span.start, span.end, steps);
    if (smoothing) smooth(steps, smoothing * steps.length);
    if (scatter) {
      const { mean, deviation } = moments(steps);
      const scale = deviation > 1e-13 * Math.abs(mean) ? 1 / deviation : 0;
      for (let k = 0; k < steps.length; k++) steps[k] = (steps[k] - mean) * scale;
    }
    for (let d = 1; d <= derivative; d++)
      for (let k = 0; k < steps.length - d; k++) steps[k] = steps[k + 1] - steps[k];
    use(steps, i);
  }
}

/** Each pass of the filter ¼, ½, ¼ adds ½ to the variance of the whole. There is at least one. */
export function smoothingPasses(deviation: number): number {
  return Math.ceil(2 * deviation ** 2);
}

function smooth(steps: Float64Array, deviation: number): void {
  const last = steps.length - 1;
  for (let pass = 0; pass < smoothingPasses(deviation); pass++) {
    for (let k = 0, before = steps[0]; k <= last; k++) {
      const own = steps[k];
      steps[k] += (before - own) / 4 + (steps[Math.min(k + 1, last)] - own) / 4;
      before = own;
    }
  }
}

/**
 * Bin k is centred on the kth of evenly spaced times. It holds the mean of the readings nearest to it or,
 * if it has fewer than two, the broken line through the readings at its centre.
 */
function binMeans(curve: Readings, start: number, end: number, steps: Float64Array): void {
  const { times, values } = curve;
  const line = new LineReader(curve);
  const width = (end - start) / Math.max(1, steps.length - 1);
  const last = times.length - 1;
  const half = steps.length === 1 ? Infinity : HALF_BIN * width;
  let next = 0;
  while (next <= last && times[next] < start - half) next++;
  for (let k = 0; k < steps.length; k++) {
    const centre = start + k * width;
    const first = next;
    let sum = 0;
    for (; next <= last && times[next] <= centre + half; next++) sum += values[next] - values[first];
    steps[k] = next - first > 1 ? values[first] + sum / (next - first) : line.at(centre);
  }
}

function width({ channels }: BinnedMeansEncoder): number {
  return channels.reduce((sum, { means }) => sum + means.length, 0);
}

function encode(encoder: BinnedMeansEncoder, dataset: Dataset): Matrix {
  const { rows, columns, values } = zeros(dataset.size, width(encoder));
  let offset = 0;
  encoder.channels.forEach((code, c) => {
    const { means, scale } = code;
    const first = offset;
    offset += means.length;
    if (scale === 0) return;
    forEachCurve(dataset.channels[c], code, means.length, encoder, (bins, i) => {
      for (let k = 0, at = i * columns + first; k < means.length; k++)
        values[at + k] = scaled(bins[k], means[k], scale);
    });
  });
  return { rows, columns, values };
}

export const binnedMeans: EncoderKind<BinnedMeansEncoder> = {
  schema: v.object({
    kind: v.literal("binnedMeans"),
    derivative: wholeNumber(0, 2),
    scatter: v.boolean(),
    stretch: v.boolean(),
    smoothing: v.optional(v.pipe(finite, v.minValue(0), v.maxValue(0.1))),
    channels: v.array(
      v.object({ start: finite, end: finite, means: v.instance(Float64Array), scale: finite }),
    ),
  }),
  width,
  sources: ({ channels }) => inTurn(channels.map(({ means }) => means.length)),
  encode,
};
