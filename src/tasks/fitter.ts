// What a task provides for training.
import type { Dataset } from "../data/dataset.js";
import type { Fold } from "../data/splits.js";
import type { Problem, TrainerRun } from "../ensemble/problem.js";
import type { Encoder } from "../features/encoder.js";
import type { Matrix } from "../math/matrix.js";
import type { Specification } from "./specification.js";
import type { Predictor } from "./task.js";

/** Cases to learn from, and how. It can be sent to another thread unless it holds the user's own functions. */
export interface Job<T> {
  /** The task as all the cases define it, before any fit. Each fold keeps its labels or times. */
  task: T;
  dataset: Dataset;
  groups: Int32Array;
  specification: Specification;
  /** Given where an option speaks of single weights, so that every fold must have the same inputs. */
  encoders?: Encoder[];
}

/** The same job with some other options. */
export function withOptions<T>(job: Job<T>, options: Partial<Specification>): Job<T> {
  return { ...job, specification: { ...job.specification, ...options } };
}

export interface Fitted<T> extends Predictor<T> {
  run?: TrainerRun;
  /** It held out no cases itself, so its probabilities or intervals need the outputs of refits. */
  uncalibrated?: boolean;
}

/** A refit's outputs for the cases that it held out. */
export interface HeldOut<T> {
  task: T;
  cases: Int32Array;
  outputs: Matrix;
  /** The same outputs chose the model and its hyperparameters, so their errors are a little too small. */
  choseModel?: boolean;
}

export interface Prepared<T> {
  job: Job<T>;
  /** The places of the job's cases among those that were given. */
  cases: Int32Array;
  /** They stratify the folds. */
  classes?: Int32Array;
}

/** A job as a matrix of targets, and the task that decodes them. */
export interface Posed<T> {
  problem: Problem;
  task: T;
}

export interface TaskFitter<T> {
  /** Whether it is the task of these cases, where the user named none that says so. */
  applies(dataset: Dataset): boolean;
  /** Checks the cases and the options. */
  prepare(dataset: Dataset, specification: Specification): Prepared<T> | Promise<Prepared<T>>;
  /** The folds that score it, where they are not the usual ones of groups or of time. */
  folds?(job: Job<T>): Fold[];
  fit(job: Job<T>): Promise<Fitted<T>>;
  /** Its fit gives the model's novelty score, so none is fitted beside it. */
  fitsNovelty?: boolean;
  calibrate?(fitted: Fitted<T>, dataset: Dataset, heldOut: readonly HeldOut<T>[]): T;
  /** For a task that has targets. */
  problemOf?(job: Job<T>): Posed<T> | Promise<Posed<T>>;
  /** Things about the data that may make a score misleading. */
  warnings(job: Job<T>, fitted: Fitted<T>): string[];
}
