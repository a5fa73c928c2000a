import { mapWithPauses, yieldToEventLoop } from "../../common/pauses.js";
import { Random } from "../../common/random.js";
import { type Dataset, subset, take } from "../../data/dataset.js";
import { renumber } from "../../data/groups.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import { pieces, range, takeRows } from "../../math/matrix.js";
import { scaleFor } from "../../math/scaling.js";
import { moments, sampleSize } from "../../math/statistics.js";
import type { PoolOptions } from "../../parallel/pool.js";
import { withAlgebra } from "../../parallel/with-algebra.js";
import { type Budget, type FeatureSet, featureSets } from "./features.js";
import { casesApart, memoryOf, noveltyFolds } from "./folds.js";
import { distributionOf } from "./limit.js";
import type { Novelty } from "./novelty.js";
import { SCORER_FITTERS } from "./scorers/fitters.js";
import type { ScorerProblem } from "./scorers/problem.js";
import { anomalyScores, type Scorer } from "./scorers/scorer.js";

/** However wide the features, a scorer may keep this many centroids or components. */
const FEWEST_VECTORS = 4;
/**
 * The score for stuck sensors is 0 in nearly all healthy cases, and so has no scale of its own. It counts for
 * this many standard deviations of the other scorers' sum.
 */
const STUCK_WEIGHT = 12;
const SCORED_AT_ONCE = 128;

/** A scorer of all the cases, and the scores that its folds gave to those they held out. */
interface Term {
  scorer: Scorer;
  scores: Float64Array;
  mean: number;
  scale: number;
}

interface Part {
  encoders: Encoder[];
  terms: Term[];
}

/** Fits scorers to the cases, and learns the distribution of their scores by cross-validation. */
export async function fitNovelty(
  dataset: Dataset,
  allGroups: Int32Array,
  seed: number,
  budget: Budget,
  { threads = 1, signal }: PoolOptions = {},
): Promise<Novelty> {
  const random = new Random(seed);
  const cases = random.shuffle(range(0, dataset.size)).slice(0, sampleSize(dataset.size, budget.cases));
  const isInOrder = dataset.windows || dataset.sequence || budget.inOrder;
  if (isInOrder) cases.sort();
  const sample = subset(dataset, cases);
  const groups = renumber(take(allGroups, cases));
  await yieldToEventLoop();
  const sets = await featureSets(sample, budget, random);
  const width = encodedWidth(sets.flatMap(({ encoders, weights }) => (weights.relations ? [] : encoders)));
  const vectors = Math.max(FEWEST_VECTORS, Math.floor(budget.numbers / width));
  await yieldToEventLoop();
  const memory = isInOrder ? memoryOf(sample) : 1;
  const folds = noveltyFolds(sample, groups, memory);
  return withAlgebra(async (algebra) => {
    const fitPart = async ({ encoders, weights, steps = 1 }: FeatureSet): Promise<Part> => {
      const problem = {
        features: await encodeOnThreads(encoders, sample, { threads, signal }),
        steps,
        folds,
        groups: dataset.windows ? undefined : groups,
        centroids: Math.min(vectors, budget.centroids),
        components: Math.min(vectors, budget.components),
        predictors: budget.predictors,
        algebra,
        random,
      };
      const terms: Term[] = [];
      for (const [kind, weight] of Object.entries(weights))
        terms.push(await fitTerm(kind as Scorer["kind"], weight, problem, signal));
      return { encoders, terms };
    };
    const sumOf = (some: Part[]): Float64Array => {
      const total = new Float64Array(cases.length);
      for (const { scores, mean, scale } of some.flatMap(({ terms }) => terms))
        for (let i = 0; i < total.length; i++) total[i] += (scores[i] - mean) * scale;
      return total;
    };
    const fitted: Part[] = [];
    for (const set of sets) fitted.push(await fitPart(set));
    const parts = withoutRounding(fitted);
    const { encoders, terms } = await fitPart({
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
  }, threads);
}

async function fitTerm(
  kind: Scorer["kind"],
  weight: number,
  problem: ScorerProblem,
  signal?: AbortSignal,
): Promise<Term> {
  const { features, folds } = problem;
  await yieldToEventLoop();
  const fitTo = await SCORER_FITTERS[kind](problem);
  const scores = new Float64Array(features.rows);
  for (const { training, heldOut } of folds) {
    await yieldToEventLoop();
    signal?.throwIfAborted();
    const scorer = await fitTo(training);
    await mapWithPauses(pieces(heldOut, SCORED_AT_ONCE), (some) =>
      anomalyScores(scorer, takeRows(features, some)).forEach((score, k) => {
        scores[some[k]] = score;
      }),
    );
  }
  await yieldToEventLoop();
  const { mean, deviation } = moments(scores);
  // Where all cases score alike, a little more is not yet unusual.
  const scale = weight * scaleFor(Math.max(deviation, mean / 20) || 1);
  return { scorer: await fitTo(range(0, features.rows)), scores, mean, scale };
}

/** Where every held-out case lies on a centroid, as in an exact cycle, other scorers would only raise false alarms. */
function withoutRounding(parts: Part[]): Part[] {
  const nearest = parts
    .map((part) => ({ ...part, terms: part.terms.filter(({ scorer }) => scorer.kind === "centroids") }))
    .filter(({ terms }) => terms.length > 0);
  return nearest.length > 0 && nearest.every(({ terms }) => terms[0].mean === 0) ? nearest : parts;
}
