import type { Encoder } from "../features/encoder.js";
import type { Matrix } from "../math/matrix.js";
import type { ModelData } from "./model-data.js";

interface Version1 extends Omit<ModelData, "novelty"> {
  novelty: {
    lookouts: { encoders: Encoder[]; centres: Matrix; mean: number; gain: number }[];
    ranked: Float64Array;
    tail: number;
  };
}

/** The contents of a version-1 file in today's form, which predicts the same. The result is still to be checked. */
export function fromVersion1(stored: unknown): ModelData {
  const { novelty, training, ...rest } = stored as Version1;
  const parts = novelty.lookouts.map(({ encoders, centres, mean, gain }) => ({
    encoders,
    scorers: [{ scorer: { kind: "centroids" as const, centroids: centres }, mean, scale: gain }],
  }));
  return {
    ...rest,
    novelty: { parts, quantiles: novelty.ranked, tail: novelty.tail },
    training: { ...training, holdsCases: true },
  };
}
