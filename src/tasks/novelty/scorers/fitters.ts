import type { Random } from "../../../common/random.js";
import { take } from "../../../data/dataset.js";
import type { Fold } from "../../../data/splits.js";
import { centroidsOf } from "../../../features/centroids.js";
import type { Algebra } from "../../../kernels/algebra.js";
import { type Matrix, takeRows } from "../../../math/matrix.js";
import { fitCovariance } from "./fit-covariance.js";
import { relationsFitter } from "./fit-relations.js";
import { fitStuck } from "./fit-stuck.js";
import type { Scorer } from "./scorer.js";

export interface ScorerProblem {
  /** One row per case. */
  features: Matrix;
  /** The number of steps in time that a row's features are divided into. */
  steps: number;
  folds: readonly Fold[];
  /** Present where the cases of one group are so alike that their mean would be one of them. */
  groups?: Int32Array;
  /** The most vectors to keep. */
  centroids: number;
  components: number;
  algebra: Algebra;
  random: Random;
}

/** Makes the function that fits a scorer to some of the cases: a fold's, or all. */
type ScorerFitter = (problem: ScorerProblem) => (cases: Int32Array) => Scorer;

export const SCORER_FITTERS: Record<Scorer["kind"], ScorerFitter> = {
  centroids:
    ({ features, centroids, groups, random }) =>
    (cases) => ({
      kind: "centroids",
      centroids: centroidsOf(takeRows(features, cases), centroids, random, groups && take(groups, cases)),
    }),
  covariance:
    ({ features, components, algebra, random }) =>
    (cases) =>
      fitCovariance(algebra, takeRows(features, cases), components, random),
  levels: ({ features, steps, folds, algebra }) => relationsFitter("levels", algebra, features, steps, folds),
  relations: ({ features, steps, folds, algebra }) =>
    relationsFitter("relations", algebra, features, steps, folds),
  stuck:
    ({ features }) =>
    (cases) =>
      fitStuck(features, cases),
};
