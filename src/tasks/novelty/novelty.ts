import * as v from "valibot";
import { finite, positive } from "../../common/options.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { type Encoder, encode, encodedWidth, encoderKind, encoderSchema } from "../../features/encoder.js";
import { range } from "../../math/matrix.js";
import { anomalyScores, type Scorer, scorerInputs, scorerSchema } from "./scorers/scorer.js";

const BLOCK_CASES = 1024;
/** The shape of the generalised Pareto tail that is assumed beyond the held-out cases. */
export const TAIL_SHAPE = 0.2;
/** A scorer that finds a case usual still has this say in its contributions. */
export const LEAST_TERM = 0.01;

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
  /** The number of independent cases that the held-out ones were worth, where that is known. */
  independent?: number;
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
  independent: v.optional(positive),
});

/** Per case, from 0 to 1: the fraction of new cases like the training ones that would have a lower anomaly score. */
export function noveltyOf(novelty: Novelty, dataset: Dataset): Float64Array {
  return anomalyScoresOf(novelty, dataset).map((score) => fractionBelow(novelty, score));
}

/** Per case: a score that orders cases as `noveltyOf` does, and has no upper bound. Usual cases lie around 0. */
export function anomalyScoresOf(novelty: Novelty, dataset: Dataset): Float64Array {
  return totalScores(novelty, dataset);
}

/** How unusual each case is, and in which inputs. */
export interface Contributions {
  /** As from `anomalyScoresOf`. */
  scores: Float64Array;
  /** As from `noveltyOf`. */
  novelty: Float64Array;
  /** Per case, a row that adds up to 1: a fraction for each channel and then for each plain column, in the dataset's order. */
  fractions: Float64Array[];
}

export function contributionsOf(novelty: Novelty, dataset: Dataset): Contributions {
  const inputs = dataset.channels.length + dataset.columns.length;
  const all = new Float64Array(dataset.size * inputs);
  const fractions = Array.from({ length: dataset.size }, (_, i) =>
    all.subarray(i * inputs, (i + 1) * inputs),
  );
  const scores = totalScores(novelty, dataset, fractions);
  for (const row of fractions) {
    let sum = 0;
    for (let k = 0; k < inputs; k++) sum += row[k];
    for (let k = 0; k < inputs; k++) row[k] = sum > 0 ? row[k] / sum : 1 / inputs;
  }
  return { scores, novelty: scores.map((score) => fractionBelow(novelty, score)), fractions };
}

/** Adds up the scorers' terms. Each also divides its term among the inputs' `amounts`, if those are given. */
function totalScores({ parts }: Novelty, dataset: Dataset, amounts?: Float64Array[]): Float64Array {
  const { size } = dataset;
  const total = new Float64Array(size);
  for (let start = 0; start < size; start += BLOCK_CASES) {
    const block =
      size > BLOCK_CASES ? subset(dataset, range(start, Math.min(start + BLOCK_CASES, size))) : dataset;
    for (const part of parts) {
      const features = encode(part.encoders, block);
      const sources = amounts && sourcesOf(part, dataset.channels.length);
      const blame = sources && new Float32Array(features.values.length);
      for (const { scorer, mean, scale } of part.scorers) {
        const scores = anomalyScores(scorer, features, blame);
        for (let i = 0; i < scores.length; i++) {
          const term = (scores[i] - mean) * scale;
          total[start + i] += term;
          if (blame)
            divide(Math.max(term, LEAST_TERM), blame, i * sources.length, sources, amounts[start + i]);
        }
      }
    }
  }
  return total;
}

/** Adds `term` to the inputs' amounts, in proportion to the blame of their features, which begins at `start`. */
function divide(
  term: number,
  blame: Float32Array,
  start: number,
  sources: Int32Array,
  amounts: Float64Array,
): void {
  // Scorers of several steps blame only the first.
  let count = sources.length;
  while (count > 0 && blame[start + count - 1] === 0) count--;
  let sum = 0;
  for (let k = 0; k < count; k++) sum += blame[start + k];
  const factor = term / sum;
  for (let k = 0; k < count; k++) amounts[sources[k]] += factor * blame[start + k];
}

const knownSources = new WeakMap<NoveltyPart, Int32Array | undefined>();

/** Per feature, its input. Nothing where features mix the inputs. */
export function sourcesOf(part: NoveltyPart, channels: number): Int32Array | undefined {
  if (!knownSources.has(part)) {
    const each = part.encoders.map((encoder) => encoderKind(encoder).sources?.(encoder, channels));
    knownSources.set(part, each.every((own) => own !== undefined) ? Int32Array.from(each.flat()) : undefined);
  }
  return knownSources.get(part);
}

/** It rises strictly, also beyond the held-out cases, so that very unusual cases can still be ranked. */
export function fractionBelow({ quantiles, tail }: Novelty, value: number): number {
  const count = quantiles.length;
  const beyond = (excess: number): number =>
    (1 + (TAIL_SHAPE * excess) / tail) ** (-1 / TAIL_SHAPE) / (count + 1);
  if (value <= quantiles[0]) return beyond(quantiles[0] - value);
  if (value > quantiles[count - 1]) return 1 - beyond(value - quantiles[count - 1]);
  let above = count - 1;
  for (let below = 0; above - below > 1; ) {
    const middle = (below + above) >> 1;
    if (quantiles[middle] >= value) above = middle;
    else below = middle;
  }
  return (above + (value - quantiles[above - 1]) / (quantiles[above] - quantiles[above - 1])) / (count + 1);
}
