import * as v from "valibot";
import { finite, wholeNumber } from "../common/options.js";
import { mapWithPauses } from "../common/pauses.js";
import { timeAt } from "../data/channels.js";
import type { Channel, Dataset } from "../data/dataset.js";
import { hasReadings } from "../data/readings.js";
import { MOST_ROWS } from "../kernels/quadratic.js";
import { addOuterProduct, factorize, solve } from "../math/cholesky.js";
import { type Matrix, range, zeros } from "../math/matrix.js";
import { flooredScale, scaled } from "../math/scaling.js";
import { FEWEST_SUMMARISED, moments, winsorisedMean } from "../math/statistics.js";
import type { EncoderKind } from "./kind.js";

/** An autoregression is taken to leave at least this fraction of a channel's standard deviation. */
const LEAST_INNOVATION = 1e-3;
/** The ridge penalty of an autoregression, per step that it is fitted to. */
const PENALTY = 1e-8;

export interface StepsChannel {
  /** A step enters as (its mean reading − `mean`) × `scale`. */
  mean: number;
  scale: number;
  /** A feature is the sum of these times a step, the step before it, and so on. */
  filter: number[];
}

/**
 * A window as a short series of steps, with all channels of a step side by side. A step is a row, or the mean of a
 * few. A filter of several terms turns steps into the innovations of an autoregression. Gaps stay NaN, so this is
 * for scorers and not for learners.
 */
export interface StepsEncoder {
  kind: "steps";
  steps: number;
  channels: StepsChannel[];
}

/** `order` is that of each channel's autoregression, and must be less than `steps`. */
export async function fitSteps(dataset: Dataset, steps: number, order: number): Promise<StepsEncoder> {
  const longest = Array.from(range(0, dataset.size), (i) => longestAt(dataset.channels, i));
  const channels = await mapWithPauses(dataset.channels, (channel) => {
    const values = new Float64Array(dataset.size * steps);
    for (let i = 0; i < dataset.size; i++) writeSteps(channel, longest[i], i, values, i * steps, steps);
    const present = values.includes(Number.NaN) ? values.filter((value) => !Number.isNaN(value)) : values;
    const cases = range(0, dataset.size).filter((i) => hasReadings(channel, i)).length;
    // The mean of a channel that only a few cases have would give them away.
    const isRare = cases < Math.min(FEWEST_SUMMARISED, dataset.size / 2);
    const mean = isRare ? 0 : winsorisedMean(present);
    const scale = isRare ? 0 : flooredScale(moments(present).deviation, Math.abs(mean));
    if (order === 0) return { mean, scale, filter: [1] };
    for (let at = 0; at < values.length; at++) values[at] = (values[at] - mean) * scale;
    return { mean, scale, filter: innovationFilter(values, steps, order) };
  });
  return { kind: "steps", steps, channels };
}

/** Fits an autoregression by least squares to series of `steps` values, and gives its standardised residual. */
function innovationFilter(values: Float64Array, steps: number, order: number): number[] {
  const size = order + 1;
  const [products, lagged] = [new Float64Array(size * size), new Float64Array(size)];
  let count = 0;
  for (let at = 0; at < values.length; at++) {
    let isWhole = at % steps >= order;
    for (let lag = 0; isWhole && lag < size; lag++) {
      lagged[lag] = values[at - lag];
      isWhole = !Number.isNaN(lagged[lag]);
    }
    if (!isWhole) continue;
    addOuterProduct(products, lagged, 1);
    count++;
  }
  if (count < FEWEST_SUMMARISED * size) return new Array(size).fill(0);
  for (let k = 0; k < size; k++) products[k * size + k] += PENALTY * count;
  // The first row of the inverse is (1, −coefficients), divided by the residual sum of squares.
  const row = new Float64Array(size).fill(1, 0, 1);
  solve(factorize(products, size), row);
  const deviation = Math.max(LEAST_INNOVATION, 1 / Math.sqrt(row[0] * count));
  return Array.from(row, (entry) => entry / row[0] / deviation || 0);
}

function longestAt(channels: readonly Channel[], index: number): Channel {
  let longest = channels[0];
  for (const channel of channels) if (channel.length[index] > longest.length[index]) longest = channel;
  return longest;
}

/**
 * A window's rows in one channel. Gaps at the end of a recording are not stored, so a channel that keeps the times
 * of the `longest` and then stops has that one's rows, and stays in step with it.
 */
function rowCount(channel: Channel, longest: Channel, index: number): number {
  const [own, most] = [channel.length[index], longest.length[index]];
  const stopsEarly =
    own > 0 && own < most && timeAt(channel, index, own - 1) === timeAt(longest, index, own - 1);
  return stopsEarly ? most : own;
}

let latestEdges: Int32Array = new Int32Array(0);

/** The row at which each step begins, and then the number of rows. One window after another has the same. */
function edgesOf(rows: number, steps: number): Int32Array {
  if (latestEdges.length !== steps + 1 || latestEdges[steps] !== rows)
    latestEdges = range(0, steps + 1).map((step) => Math.floor((step * rows) / steps));
  return latestEdges;
}

/** Writes one case's mean reading in each of equal stretches, or NaN. */
function writeSteps(
  channel: Channel,
  longest: Channel,
  index: number,
  into: Float64Array,
  start: number,
  steps: number,
): void {
  const { values } = channel;
  const first = channel.valueStart[index];
  const length = channel.length[index];
  const offset = channel.offset?.[index] ?? 0;
  const rows = rowCount(channel, longest, index);
  if (rows === steps) {
    for (let k = 0; k < steps; k++) into[start + k] = k < length ? values[first + k] - offset : Number.NaN;
    return;
  }
  const edges = edgesOf(rows, steps);
  for (let step = 0; step < steps; step++) {
    const from = edges[step];
    const to = Math.min(length, Math.max(from + 1, edges[step + 1]));
    let sum = 0;
    let count = 0;
    for (let at = first + from; at < first + to; at++) {
      if (Number.isNaN(values[at])) continue;
      sum += values[at];
      count++;
    }
    into[start + step] = sum / count - offset;
  }
}

function orderOf({ channels }: StepsEncoder): number {
  return channels[0].filter.length - 1;
}

function width(encoder: StepsEncoder): number {
  return (encoder.steps - orderOf(encoder)) * encoder.channels.length;
}

const series = new Float64Array(MOST_ROWS);

function encode(encoder: StepsEncoder, dataset: Dataset): Matrix {
  const { steps, channels } = encoder;
  const order = orderOf(encoder);
  const matrix = zeros(dataset.size, width(encoder));
  const { values, columns } = matrix;
  for (let i = 0; i < dataset.size; i++) {
    const longest = longestAt(dataset.channels, i);
    for (let c = 0; c < channels.length; c++) {
      const { mean, scale, filter } = channels[c];
      writeSteps(dataset.channels[c], longest, i, series, 0, steps);
      for (let k = 0; k < steps; k++)
        if (!Number.isNaN(series[k])) series[k] = scaled(series[k], mean, scale);
      for (let k = order, at = i * columns + c; k < steps; k++, at += channels.length) {
        let sum = filter[0] * series[k];
        for (let lag = 1; lag <= order; lag++) sum += filter[lag] * series[k - lag];
        values[at] = sum;
      }
    }
  }
  return matrix;
}

export const steps: EncoderKind<StepsEncoder> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("steps"),
      steps: wholeNumber(1, MOST_ROWS),
      channels: v.array(v.object({ mean: finite, scale: finite, filter: v.array(finite) })),
    }),
    v.check(
      ({ steps, channels }) =>
        channels.length > 0 &&
        channels.every(
          ({ filter: { length } }) => length > 0 && length <= steps && length === channels[0].filter.length,
        ),
    ),
  ),
  width,
  sources: (encoder) => Array.from(range(0, width(encoder)), (k) => k % encoder.channels.length),
  encode,
};
