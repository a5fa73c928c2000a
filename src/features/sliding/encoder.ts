import * as v from "valibot";
import { positive } from "../../common/options.js";
import type { Dataset } from "../../data/dataset.js";
import type { Matrix } from "../../math/matrix.js";
import type { EncoderKind } from "../kind.js";
import { layerSchema, outputCount, type SlidingLayer } from "./layer.js";
import { runnerOf, type Scaling } from "./runner.js";

/** Random convolutional features: the fraction of the time that groups of sliding neurons fire together. */
export interface SlidingEncoder {
  kind: "sliding";
  layer: SlidingLayer;
  scaling: Scaling;
}

function encode({ layer, scaling }: SlidingEncoder, dataset: Dataset, room?: Float32Array): Matrix {
  const [rows, columns] = [dataset.size, scaling.means.length];
  return runnerOf(layer).outputs(
    dataset,
    scaling,
    room && { rows, columns, values: room.subarray(0, rows * columns) },
  );
}

export const sliding: EncoderKind<SlidingEncoder> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("sliding"),
      layer: layerSchema,
      scaling: v.object({
        means: v.instance(Float32Array),
        scales: v.instance(Float32Array),
        limit: positive,
        steps: positive,
      }),
    }),
    v.check(({ layer, scaling }) =>
      [scaling.means, scaling.scales].every(({ length }) => length === outputCount(layer)),
    ),
  ),
  explanation: "A sliding neuron looks for a short shape, wherever it occurs.",
  width: ({ layer }) => outputCount(layer),
  encode,
};
