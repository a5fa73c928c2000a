import * as v from "valibot";
import { finite, positive } from "../common/options.js";
import { type Channel, curveAt, type Dataset } from "../data/dataset.js";
import { readingsAt } from "../data/readings.js";
import { clamp } from "../math/bounds.js";
import { interpolate } from "../math/interpolation.js";
import { type Matrix, spreadCases, zeros } from "../math/matrix.js";
import { scaled, scaleFor } from "../math/scaling.js";
import { moments } from "../math/statistics.js";
import type { EncoderKind } from "./kind.js";

const SCALING_CASES = 512;

export interface LagChannel {
  /**
   * Lag k is the mean of the rows from `edges[k]` before the last up to, but not including, `edges[k + 1]`.
   * It enters as its difference from the last row, times `scale`. With no edges, the channel is left out.
   */
  edges: Int32Array;
  scale: number;
  /** The last row itself enters first, as (value − `mean`) × `levelScale`. */
  mean: number;
  levelScale: number;
  /** Where present, that input stops at plus and minus this. */
  levelLimit?: number;
}

/** The inputs of an autoregression. The lags do not depend on the level, so a linear model can follow a trend. */
export interface LagsEncoder {
  kind: "lags";
  /** Where present, rows are read at this interval from the line through the readings. */
  interval?: number;
  channels: LagChannel[];
}

export function fitLags({ channels }: Dataset, edges: Int32Array[], interval?: number): LagsEncoder {
  const fitChannel = (channel: Channel, c: number): LagChannel => {
    const lasts: number[] = [];
    const changes: number[] = [];
    const lags = new Float64Array(edges[c].length);
    for (const i of spreadCases(channel.length.length, SCALING_CASES)) {
      if (!readLags(channel, i, edges[c], interval, lags)) continue;
      lasts.push(lags[0]);
      changes.push(...lags.subarray(1));
    }
    const [level, change] = [moments(lasts), moments(changes)];
    const scale = scaleFor(Math.hypot(change.mean, change.deviation));
    return { edges: edges[c], scale, mean: level.mean, levelScale: scaleFor(level.deviation) };
  };
  return { kind: "lags", interval, channels: channels.map(fitChannel) };
}

/** Writes a case's last value, and then each lag less that value. False if it has no readings. */
function readLags(
  channel: Channel,
  index: number,
  edges: Int32Array,
  interval: number | undefined,
  lags: Float64Array,
): boolean {
  const rows = edges.length > 0 && rowsOf(channel, index, edges[edges.length - 1], interval);
  if (!rows) return false;
  const last = rows.length - 1;
  lags[0] = rows[last];
  for (let k = 1; k < edges.length; k++) {
    let sum = 0;
    for (let back = edges[k - 1]; back < edges[k]; back++) sum += rows[Math.max(0, last - back)] - rows[last];
    lags[k] = sum / (edges[k] - edges[k - 1]);
  }
  return true;
}

/** A case's rows with their gaps filled in, or `count` rows at the interval. */
function rowsOf(channel: Channel, index: number, count: number, interval?: number): Float64Array | undefined {
  const { times, values, origin } = curveAt(channel, index);
  const isEven = interval === undefined || (!channel.origin && values.length === count);
  if (isEven && values.length > 0 && !values.includes(Number.NaN)) return values;
  const readings = readingsAt(channel, index);
  if (readings.values.length === 0) return undefined;
  if (interval === undefined)
    return interpolate(
      readings,
      times.map((time) => time - origin),
    );
  return interpolate(
    readings,
    new Float64Array(count).map((_, k) => (k + 1 - count) * interval),
  );
}

function width({ channels }: LagsEncoder): number {
  return channels.reduce((sum, { edges }) => sum + edges.length, 0);
}

function encode(encoder: LagsEncoder, dataset: Dataset): Matrix {
  const { rows, columns, values } = zeros(dataset.size, width(encoder));
  let offset = 0;
  encoder.channels.forEach(({ edges, scale, mean, levelScale, levelLimit = Infinity }, c) => {
    const lags = new Float64Array(edges.length);
    for (let i = 0; i < rows; i++) {
      if (!readLags(dataset.channels[c], i, edges, encoder.interval, lags)) continue;
      const at = i * columns + offset;
      values[at] = clamp(scaled(lags[0], mean, levelScale), -levelLimit, levelLimit);
      for (let k = 1; k < lags.length; k++) values[at + k] = scaled(lags[k], 0, scale);
    }
    offset += edges.length;
  });
  return { rows, columns, values };
}

export const lags: EncoderKind<LagsEncoder> = {
  schema: v.object({
    kind: v.literal("lags"),
    interval: v.optional(positive),
    channels: v.array(
      v.object({
        edges: v.instance(Int32Array),
        scale: finite,
        mean: finite,
        levelScale: finite,
        levelLimit: v.optional(positive),
      }),
    ),
  }),
  width,
  encode,
};
