import { Random } from "../../common/random.js";
import { type Dataset, subset, take } from "../../data/dataset.js";
import { renumber } from "../../data/groups.js";
import { encode, encodedWidth } from "../../features/encoder.js";
import { withAlgebra } from "../../kernels/algebra.js";
import { range, takeRows } from "../../math/matrix.js";
import { scaleFor } from "../../math/scaling.js";
import { moments, sampleSize } from "../../math/statistics.js";
import { type Budget, type FeatureSet, featureSets } from "./features.js";
import { casesApart, memoryOf, noveltyFolds } from "./folds.js";
import { distributionOf } from "./limit.js";
import type { Novelty } from "./novelty.js";
import { SCORER_FITTERS } from "./scorers/fitters.js";
import { anomalyScores, type Scorer } from "./scorers/scorer.js";

/** However wide the features, a scorer may keep this many centroids or components. */
const FEWEST_VECTORS = 4;
/**
 * The score for stuck sensors is 0 in nearly all healthy cases, and so has no scale of its own. It counts for
 * this many standard deviations of the other scorers' sum.
 */
const STUCK_WEIGHT = 12;

/** A scorer of all the cases, and the scores that its folds gave to those they held out. */
interface Term {
  scorer: Scorer;
  scores: Float64Array;
  mean: number;
  scale: number;
}

/** Fits scorers to the cases, and learns the distribution of their scores by cross-validation. */
export function fitNovelty(
  dataset: Dataset,
  allGroups: Int32Array,
  seed: number,
  budget: Budget,
): Promise<Novelty> {
  const random = new Random(seed);
  const cases = random.shuffle(range(0, dataset.size)).slice(0, sampleSize(dataset.size, budget.cases));
  const isInOrder = dataset.windows || dataset.sequence || budget.inOrder;
  if (isInOrder) cases.sort();
  const sample = subset(dataset, cases);
  const groups = renumber(take(allGroups, cases));
  const sets = featureSets(sample, budget, random);
  const width = encodedWidth(sets.flatMap(({ encoders, weights }) => (weights.relations ? [] : encoders)));
  const vectors = Math.max(FEWEST_VECTORS, Math.floor(budget.numbers / width));
  const memory = isInOrder ? memoryOf(sample) : 1;
  const folds = noveltyFolds(sample, groups, memory);
  return withAlgebra(async (algebra) => {
    const fitPart = ({ encoders, weights, steps = 1 }: FeatureSet) => {
      const features = encode(encoders, sample);
      const terms = Object.entries(weights).map(([kind, weight]): Term => {
        const fitTo = SCORER_FITTERS[kind as Scorer["kind"]]({
          features,
          steps,
          folds,
          groups: dataset.windows ? undefined : groups,
          centroids: Math.min(vectors, budget.centroids),
          components: Math.min(vectors, budget.components),
          predictors: budget.predictors,
          algebra,
          random,
        });
        const scores = new Float64Array(cases.length);
        for (const { training, heldOut } of folds) {
          anomalyScores(fitTo(training), takeRows(features, heldOut)).forEach((score, k) => {
            scores[heldOut[k]] = score;
          });
        }
        const { mean, deviation } = moments(scores);
        // Where all cases score alike, a little more is not yet unusual.
        const scale = weight * scaleFor(Math.max(deviation, mean / 20) || 1);
        return { scorer: fitTo(range(0, cases.length)), scores, mean, scale };
      });
      return { encoders, terms };
    };
    const sumOf = (some: { terms: Term[] }[]): Float64Array => {
      const total = new Float64Array(cases.length);
      for (const { scores, mean, scale } of some.flatMap(({ terms }) => terms))
        for (let i = 0; i < total.length; i++) total[i] += (scores[i] - mean) * scale;
      return total;
    };
    const parts = withoutRounding(sets.map(fitPart));
    const { encoders, terms } = fitPart({
      encoders: [{ kind: "inactivity", channels: sample.channels.length, columns: sample.columns.length }],
      weights: { stuck: 1 },
    });
    const scale = STUCK_WEIGHT * (moments(sumOf(parts)).deviation || 1);
    parts.push({ encoders, terms: [{ ...terms[0], mean: 0, scale }] });
    return {
      parts: parts.map(({ encoders, terms }) => ({
        encoders,
        scorers: terms.map(({ scores, ...kept }) => kept),
      })),
      ...distributionOf(sumOf(parts), Math.min(casesApart(sample), cases.length / memory), budget.quantiles),
    };
  });
}

/** Where every held-out case lies on a centroid, as in an exact cycle, other scorers would only raise false alarms. */
function withoutRounding<Part extends { terms: Term[] }>(parts: Part[]): Part[] {
  const nearest = parts
    .map((part) => ({ ...part, terms: part.terms.filter(({ scorer }) => scorer.kind === "centroids") }))
    .filter(({ terms }) => terms.length > 0);
  return nearest.length > 0 && nearest.every(({ terms }) => terms[0].mean === 0) ? nearest : parts;
}
