import type { Random } from "../../../common/random.js";
import type { Fold } from "../../../data/splits.js";
import type { Algebra } from "../../../kernels/algebra.js";
import type { Matrix } from "../../../math/matrix.js";
import type { Scorer } from "./scorer.js";

/** Fits a scorer to some of the cases: a fold's, or all. */
export type FitTo = (cases: Int32Array) => Scorer | Promise<Scorer>;

/** What a scorer is fitted to. */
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
  /** The most sensors to predict one from in a sparse covariance. With 0, none is fitted. */
  predictors: number;
  algebra: Algebra;
  random: Random;
}
