import * as v from "valibot";
import { finite, wholeNumber } from "../common/options.js";
import { type Channel, type Dataset, subsetChannel, take } from "../data/dataset.js";
import { hasReadings, readingsAt, sharedRange } from "../data/readings.js";
import { LineReader, type Readings } from "../math/interpolation.js";
import { type Matrix, range, spreadCases, zeros } from "../math/matrix.js";
import { pooledMoments, scaled, scaleFor } from "../math/scaling.js";
import { FEWEST_SUMMARISED, moments, sampleSize } from "../math/statistics.js";
import type { EncoderKind } from "./kind.js";

/** The scaling is learned from at most this many cases. */
const SCALING_CASES = 128;

/** How curves are treated before a readout sees them. */
export interface Treatment {
  /** Take this many differences, which removes a spectrum's offset and then its slope. */
  derivative: number;
  /** First give each curve a mean of 0 and a spread of 1: the standard normal variate. */
  scatter: boolean;
  /** Stretch each curve over its own times, not the time range of all. */
  stretch: boolean;
}

export interface ProfileChannel {
  start: number;
  end: number;
  /** Input k is (value k − `means[k]`) × `gain`. */
  means: Float64Array;
  gain: number;
}

/** Whole curves in a basis of steps: each coefficient is the curve's mean over one of many equal stretches. */
export interface ProfileEncoder extends Treatment {
  kind: "profile";
  channels: ProfileChannel[];
}

/** `sizes` gives each channel's number of steps, which must exceed the derivative. */
export function fitProfile(dataset: Dataset, sizes: readonly number[], treatment: Treatment): ProfileEncoder {
  const channels = dataset.channels.map((whole, c) => {
    const present = range(0, dataset.size).filter((i) => hasReadings(whole, i));
    const sample = take(present, spreadCases(present.length, sampleSize(present.length, SCALING_CASES)));
    const channel = subsetChannel(whole, sample);
    const span = whole.range ?? sharedRange(whole);
    const size = Math.max(1, sizes[c] - treatment.derivative);
    const values = new Float64Array(sample.length * size);
    eachProfile(channel, span, size, treatment, (profile, i) => values.set(profile, i * size));
    const { means, spread } = pooledMoments(values, size);
    // What treatment leaves of a constant is rounding noise, which must not be magnified.
    const noise = 1e-13 * means.reduce((most, mean) => Math.max(most, Math.abs(mean)), 0);
    // Any mean over the cases would give away the curves of a channel that only a few of them have.
    const isRare = present.length < Math.min(FEWEST_SUMMARISED, dataset.size / 2);
    return { ...span, means, gain: spread > noise && !isRare ? scaleFor(spread) : 0 };
  });
  return { kind: "profile", ...treatment, channels };
}

/** Calls `use` with the `size` treated values of each case that has readings. */
function eachProfile(
  channel: Channel,
  span: { start: number; end: number },
  size: number,
  { derivative, scatter, stretch }: Treatment,
  use: (profile: Float64Array, index: number) => void,
): void {
  const steps = new Float64Array(size + derivative);
  const profile = steps.subarray(0, size);
  for (let i = 0; i < channel.length.length; i++) {
    const curve = readingsAt(channel, i);
    const { times } = curve;
    if (times.length === 0) continue;
    if (stretch) stepMeans(curve, times[0], times[times.length - 1], steps);
    else stepMeans(curve, span.start, span.end, steps);
    if (scatter) {
      const { mean, spread } = moments(steps);
      const gain = spread > 1e-13 * Math.abs(mean) ? 1 / spread : 0;
      for (let k = 0; k < steps.length; k++) steps[k] = (steps[k] - mean) * gain;
    }
    for (let d = 1; d <= derivative; d++)
      for (let k = 0; k < steps.length - d; k++) steps[k] = steps[k + 1] - steps[k];
    use(profile, i);
  }
}

/**
 * Step k is centred on the kth of evenly spaced times. It holds the mean of the readings nearest to it or,
 * if it has fewer than two, the broken line through the readings at its centre.
 */
function stepMeans(curve: Readings, start: number, end: number, steps: Float64Array): void {
  const { times, values } = curve;
  const line = new LineReader(curve);
  const width = (end - start) / Math.max(1, steps.length - 1);
  const last = times.length - 1;
  // A hair less than half, so that rounding cannot move a reading on an edge from one step to the other.
  const half = steps.length === 1 ? Infinity : 0.499999 * width;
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

function width({ channels }: ProfileEncoder): number {
  return channels.reduce((sum, { means }) => sum + means.length, 0);
}

function encode(encoder: ProfileEncoder, dataset: Dataset): Matrix {
  const { rows, columns, values } = zeros(dataset.size, width(encoder));
  let offset = 0;
  encoder.channels.forEach((code, c) => {
    const { means, gain } = code;
    eachProfile(dataset.channels[c], code, means.length, encoder, (profile, i) => {
      for (let k = 0, at = i * columns + offset; k < profile.length; k++)
        values[at + k] = scaled(profile[k], means[k], gain);
    });
    offset += means.length;
  });
  return { rows, columns, values };
}

export const profile: EncoderKind<ProfileEncoder> = {
  schema: v.object({
    kind: v.literal("profile"),
    derivative: wholeNumber(0, 2),
    scatter: v.boolean(),
    stretch: v.boolean(),
    channels: v.array(
      v.object({ start: finite, end: finite, means: v.instance(Float64Array), gain: finite }),
    ),
  }),
  width,
  encode,
};
