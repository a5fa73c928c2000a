import * as v from "valibot";
import { finite } from "../../common/options.js";
import type { Dataset } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { type Matrix, zeros } from "../../math/matrix.js";
import { scaled } from "../../math/scaling.js";
import type { EncoderKind } from "../kind.js";
import { type Basis, basisSchema } from "./basis.js";
import { projectorFor } from "./projection.js";

/** Input l of a channel is (coefficient l of the curve minus `level`, less `means[l]`) × `scale`. */
export interface ChannelCode {
  basis: Basis;
  level: number;
  means: Float64Array;
  /** One for the whole channel, which keeps the distances between curves in proportion. */
  scale: number;
}

/** Whole curves as basis coefficients: a dense layer on them is a layer of process neurons. */
export interface CurvesEncoder {
  kind: "curves";
  /** One per channel, in order. */
  channels: ChannelCode[];
}

function width(encoder: CurvesEncoder): number {
  return encoder.channels.reduce((sum, { basis }) => sum + basis.size, 0);
}

function encode(encoder: CurvesEncoder, dataset: Dataset): Matrix {
  const matrix = zeros(dataset.size, width(encoder));
  let offset = 0;
  encoder.channels.forEach(({ basis, level, means, scale }, c) => {
    const projector = projectorFor(basis);
    const coefficients = new Float64Array(basis.size);
    for (let i = 0, at = offset; i < dataset.size; i++, at += matrix.columns) {
      projector.project(readingsAt(dataset.channels[c], i), level, coefficients);
      for (let l = 0; l < basis.size; l++) matrix.values[at + l] = scaled(coefficients[l], means[l], scale);
    }
    offset += basis.size;
  });
  return matrix;
}

const channelSchema: v.GenericSchema<ChannelCode> = v.pipe(
  v.object({
    basis: basisSchema,
    level: finite,
    means: v.instance(Float64Array),
    scale: finite,
  }),
  v.check(({ basis, means }) => means.length === basis.size),
);

export const curves: EncoderKind<CurvesEncoder> = {
  schema: v.object({ kind: v.literal("curves"), channels: v.array(channelSchema) }),
  width,
  encode,
};
