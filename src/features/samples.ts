import * as v from "valibot";
import { finite } from "../common/options.js";
import type { Channel, Dataset } from "../data/dataset.js";
import { commonTimes, readingsAt, scalingCurves, sharedRange } from "../data/readings.js";
import { interpolate } from "../math/interpolation.js";
import { type Matrix, zeros } from "../math/matrix.js";
import { pooledMoments, scaled, scaleFor } from "../math/scaling.js";
import type { EncoderKind } from "./kind.js";

/** Input k of a channel is (the curve at `times[k]`, less `means[k]`) × `scale`. */
export interface SampledChannel {
  times: Float64Array;
  means: Float64Array;
  scale: number;
}

/** Curves as their readings at fixed times, which is how an ordinary network sees them. */
export interface SamplesEncoder {
  kind: "samples";
  /** One per channel, in order. */
  channels: SampledChannel[];
}

export function fitSamples(dataset: Dataset): SamplesEncoder {
  return { kind: "samples", channels: dataset.channels.map(fitChannel) };
}

function fitChannel(channel: Channel): SampledChannel {
  const { start, end } = sharedRange(channel);
  const times = commonTimes(channel).filter((time) => time >= start && time <= end);
  const sample = scalingCurves(channel);
  const values = new Float64Array(sample.length * times.length);
  for (const [i, curve] of sample.entries()) values.set(interpolate(curve, times), i * times.length);
  const { means, deviation } = pooledMoments(values, times.length);
  return { times, means, scale: scaleFor(deviation) };
}

function width(encoder: SamplesEncoder): number {
  return encoder.channels.reduce((sum, { times }) => sum + times.length, 0);
}

function encode(encoder: SamplesEncoder, dataset: Dataset): Matrix {
  const matrix = zeros(dataset.size, width(encoder));
  let offset = 0;
  encoder.channels.forEach(({ times, means, scale }, c) => {
    for (let i = 0, at = offset; i < dataset.size; i++, at += matrix.columns) {
      const readings = readingsAt(dataset.channels[c], i);
      if (readings.values.length === 0) continue;
      const values = interpolate(readings, times);
      for (let k = 0; k < times.length; k++) matrix.values[at + k] = scaled(values[k], means[k], scale);
    }
    offset += times.length;
  });
  return matrix;
}

const channelSchema: v.GenericSchema<SampledChannel> = v.pipe(
  v.object({ times: v.instance(Float64Array), means: v.instance(Float64Array), scale: finite }),
  v.check(({ times, means }) => times.length === means.length),
);

export const samples: EncoderKind<SamplesEncoder> = {
  schema: v.object({ kind: v.literal("samples"), channels: v.array(channelSchema) }),
  width,
  encode,
};
