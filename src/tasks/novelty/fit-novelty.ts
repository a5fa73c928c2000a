import { Random } from "../../common/random.js";
import { type Dataset, subset, take } from "../../data/dataset.js";
import { renumber } from "../../data/groups.js";
import { type Fold, makeFolds, timelineOf } from "../../data/splits.js";
import { quantilesOf } from "../../ensemble/calibrate.js";
import { centroidsOf } from "../../features/centroids.js";
import { encode, encodedWidth } from "../../features/encoder.js";
import { withAlgebra } from "../../kernels/algebra.js";
import { type Matrix, pieces, range, takeRows } from "../../math/matrix.js";
import { scaleFor } from "../../math/scaling.js";
import { moments, sampleSize } from "../../math/statistics.js";
import { type Budget, featureSets } from "./features.js";
import { fitCovariance } from "./fit-covariance.js";
import type { Novelty } from "./novelty.js";
import { anomalyScores, type Scorer } from "./scorers.js";

const FOLDS = 5;
/** However wide the features, a scorer may keep this many centroids or components. */
const FEWEST_VECTORS = 4;

/** Fits scorers to the cases, and learns the distribution of their scores by cross-validation. */
export function fitNovelty(
  dataset: Dataset,
  allGroups: Int32Array,
  seed: number,
  budget: Budget,
): Promise<Novelty> {
  const random = new Random(seed);
  const cases = random.shuffle(range(0, dataset.size)).slice(0, sampleSize(dataset.size, budget.cases));
  const sample = subset(dataset, cases);
  const groups = renumber(take(allGroups, cases));
  const sets = featureSets(sample, budget, random);
  const width = encodedWidth(sets.flatMap(({ encoders }) => encoders));
  const vectors = Math.max(FEWEST_VECTORS, Math.floor(budget.numbers / width));
  const folds = noveltyFolds(sample, groups, seed);
  return withAlgebra(async (algebra) => {
    const fitters: Record<Scorer["kind"], (rows: Matrix, groups?: Int32Array) => Scorer> = {
      centroids: (rows, own) => ({
        kind: "centroids",
        centroids: centroidsOf(rows, Math.min(vectors, budget.centroids), random, own),
      }),
      covariance: (rows) => fitCovariance(algebra, rows, Math.min(vectors, budget.components), random),
    };
    const tried = sets.map(({ encoders, weights }) => {
      const features = encode(encoders, sample);
      const kinds = (Object.keys(weights) as Scorer["kind"][]).filter((kind) => weights[kind] > 0);
      const scorers = kinds.map((kind) => {
        const fitTo = (some: Int32Array): Scorer =>
          fitters[kind](takeRows(features, some), dataset.windows ? undefined : take(groups, some));
        const scores = new Float64Array(cases.length);
        for (const { training, heldOut } of folds) {
          anomalyScores(fitTo(training), takeRows(features, heldOut)).forEach((score, k) => {
            scores[heldOut[k]] = score;
          });
        }
        const { mean, deviation } = moments(scores);
        // Where all cases score alike, a little more is not yet unusual.
        const scale = weights[kind] * scaleFor(Math.max(deviation, mean / 20) || 1);
        return { scorer: fitTo(range(0, cases.length)), mean, scale, scores };
      });
      return { encoders, scorers };
    });
    // Where every held-out case lies on a centroid, as in an exact cycle, ranking them would only raise false alarms.
    const isCentroids = ({ scorer }: { scorer: Scorer }): boolean => scorer.kind === "centroids";
    const isExact = tried.every(({ scorers }) => scorers.filter(isCentroids).every(({ mean }) => mean === 0));
    const total = new Float64Array(cases.length);
    const parts = tried
      .map(({ encoders, scorers }) => ({
        encoders,
        scorers: (isExact ? scorers.filter(isCentroids) : scorers).map(({ scores, ...part }) => {
          for (const [i, score] of scores.entries()) total[i] += (score - part.mean) * part.scale;
          return part;
        }),
      }))
      .filter(({ scorers }) => scorers.length > 0);
    return { parts, quantiles: quantilesOf(total, budget.quantiles), tail: moments(total).deviation || 1 };
  });
}

/**
 * Folds that hold out every case once, apart from the cases that a new one would have no special tie to: by group,
 * or for a lone recording by stretch, less the windows that overlap it. Failing those, case by case.
 */
function noveltyFolds(sample: Dataset, groups: Int32Array, seed: number): Fold[] {
  const all = range(0, sample.size);
  const timeline = timelineOf(sample, groups, 2);
  let folds = timeline ? [] : makeFolds({ groups, seed }, FOLDS);
  if (timeline) {
    const { from, to } = timeline;
    const ordered = all.toSorted((a, b) => to[a] - to[b]);
    folds = pieces(ordered, Math.ceil(sample.size / FOLDS)).map((heldOut) => {
      const start = heldOut.reduce((least, i) => Math.min(least, from[i]), Infinity);
      const end = to[heldOut[heldOut.length - 1]];
      return { training: all.filter((i) => to[i] < start || from[i] > end), heldOut };
    });
  }
  const isUsable = folds.length > 0 && folds.every(({ training }) => training.length > 0);
  return isUsable ? folds : makeFolds({ groups: all, seed }, FOLDS);
}
