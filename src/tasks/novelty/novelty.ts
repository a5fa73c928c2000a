import * as v from "valibot";
import { finite, positive } from "../../common/options.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { type Encoder, encode, encodedWidth, encoderSchema } from "../../features/encoder.js";
import { range } from "../../math/matrix.js";
import { anomalyScores, type Scorer, scorerInputs, scorerSchema } from "./scorers.js";

const BLOCK_CASES = 1024;
/** The shape of the generalised Pareto tail that is assumed beyond the held-out cases. */
const TAIL_SHAPE = 0.2;

/** Scorers that read the same features. Each adds (its score − `mean`) × `scale` to the anomaly score. */
export interface NoveltyPart {
  encoders: Encoder[];
  scorers: { scorer: Scorer; mean: number; scale: number }[];
}

/** Tells how unlike the training data a case is. */
export interface Novelty {
  parts: NoveltyPart[];
  /** The anomaly scores of held-out training cases, ascending. The kth of n is the quantile k/(n+1). */
  quantiles: Float64Array;
  /** The scale of the tails beyond them. */
  tail: number;
}

export const noveltySchema: v.GenericSchema<Novelty> = v.object({
  parts: v.array(
    v.pipe(
      v.object({
        encoders: v.pipe(v.array(encoderSchema), v.minLength(1)),
        scorers: v.array(v.object({ scorer: scorerSchema, mean: finite, scale: finite })),
      }),
      v.check(({ encoders, scorers }) =>
        scorers.every(({ scorer }) => scorerInputs(scorer) === encodedWidth(encoders)),
      ),
    ),
  ),
  quantiles: v.pipe(
    v.instance(Float64Array),
    v.check(({ length }) => length > 0),
  ),
  tail: positive,
});

/** Per case, from 0 to 1: the fraction of new cases like the training ones that would have a lower anomaly score. */
export function noveltyOf(novelty: Novelty, dataset: Dataset): Float64Array {
  const total = new Float64Array(dataset.size);
  for (let start = 0; start < dataset.size; start += BLOCK_CASES) {
    const block = subset(dataset, range(start, Math.min(start + BLOCK_CASES, dataset.size)));
    for (const { encoders, scorers } of novelty.parts) {
      const features = encode(encoders, block);
      for (const { scorer, mean, scale } of scorers) {
        anomalyScores(scorer, features).forEach((score, i) => {
          total[start + i] += (score - mean) * scale;
        });
      }
    }
  }
  return total.map((score) => fractionBelow(novelty, score));
}

/** It rises strictly, also beyond the held-out cases, so that very unusual cases can still be ranked. */
function fractionBelow({ quantiles, tail }: Novelty, value: number): number {
  const count = quantiles.length;
  const beyond = (excess: number): number =>
    (1 + (TAIL_SHAPE * excess) / tail) ** (-1 / TAIL_SHAPE) / (count + 1);
  if (value <= quantiles[0]) return beyond(quantiles[0] - value);
  if (value > quantiles[count - 1]) return 1 - beyond(value - quantiles[count - 1]);
  const above = quantiles.findIndex((held) => held >= value);
  return (above + (value - quantiles[above - 1]) / (quantiles[above] - quantiles[above - 1])) / (count + 1);
}
