// What a task provides for prediction and scoring. Fitting is in fitter.ts, so that an export bundles none of it.
import type * as v from "valibot";
import type { Dataset, Label } from "../data/dataset.js";
import type { Departure } from "../data/misfit.js";
import type { Schema } from "../data/schema.js";
import type { Time } from "../data/windows/times.js";
import type { Member } from "../ensemble/member.js";
import type { Value } from "../features/targets/decoder.js";
import type { Novelty } from "./novelty/novelty.js";

export interface Prediction {
  prediction: Value;
  /** For classes: one per label, in the order of the model's labels. */
  probabilities?: number[];
  /** For numbers and curves: the ends of the prediction interval, shaped like the prediction. */
  lower?: number | number[];
  upper?: number | number[];
  /** One for each of the `quantiles` asked for, in their order, and each shaped like the prediction. */
  quantiles?: (number | number[])[];
  /** From 0 to 1: the fraction of cases like the training ones that are less unusual than this. */
  novelty?: number;
  /** For a window of a recording: the time of its last row. */
  time?: Time;
}

/** What one unit's channel is expected to do after the end of its recording. */
export interface Forecast {
  /** The unit, where the recording names its units. */
  id?: string;
  /** Where the model forecasts several targets: which one this is. */
  target?: string;
  times: Time[];
  prediction: number[];
  lower?: number[];
  upper?: number[];
  quantiles?: number[][];
  /** That of the last window. */
  novelty: number;
}

export interface PredictOptions {
  /** When to read a predicted curve. By default, at the times of the training curves. */
  times?: ArrayLike<number>;
  /** The fraction of true values that intervals should hold: 0.9 by default. */
  level?: number;
  /** Quantiles of the true value to predict too, such as 0.5 for its median. */
  quantiles?: readonly number[];
  /** Takes each warning, such as of an input in other units. By default the console shows each once for a model. */
  onWarning?: (message: string) => void;
}

export interface EvaluateOptions extends Pick<PredictOptions, "level" | "onWarning"> {
  /** For a detector: the labels that mean healthy, with null for a blank. Every other label is a fault. */
  healthy?: readonly (Label | null)[];
}

/** A saved model's schema and the user's options, where it is scored on new cases and not cross-validated. */
export interface Scoring extends Pick<EvaluateOptions, "healthy"> {
  schema: Schema;
}

/** What a task predicts from. `task` holds what is particular to it, as plain data. */
export interface Predictor<T> {
  task: T;
  members: Member[];
  novelty?: Novelty;
}

/** A case that was scored. */
export interface ScoredCase extends Prediction {
  /** Its place in the dataset, from 0. */
  index: number;
  /** A label, a number, several numbers, or a curve's readings. */
  actual: Value;
}

export interface Scores<Task, Metrics> {
  task: Task;
  /** The number of cases scored, and of those left out for having no target. */
  cases: number;
  skipped: number;
  metrics: Metrics;
  /** The scores of a trivial model: the commonest class, the training mean, the last value, or alarms at random. */
  baseline: Metrics;
  /** What the trivial model is, where it is not the task's usual one. */
  baselineName?: string;
  /** What metrics are called, where it is not as usual. */
  metricLabels?: Record<string, string>;
  predictions: ScoredCase[];
  /** Inputs that do not fit the model, and targets that score far below the others: a sentence each. */
  warnings: string[];
}

/** A case's place in the dataset, its prediction, and the baseline's. */
export interface Guess {
  index: number;
  predicted: Prediction;
  baseline: Prediction;
}

/** How a metric is shown: a fraction of cases, a score of at most 1, or an amount in the target's units. */
export interface Metric {
  label: string;
  format: "fraction" | "score" | "amount";
}

/** The columns of a table of predictions, and each case's rows of them. */
export interface TableLayout {
  header: string[];
  rowsOf(prediction: Prediction, index: number): Label[][];
  /** The cases to list, if not all. */
  cases?: Int32Array;
  /** Columns that follow `novelty`. */
  trailing?: { header: string[]; cellsOf(prediction: Prediction): Label[] };
}

/** A table in words. Where it has no rows, the caption says all. */
export interface SummaryTable {
  caption: string;
  header: string[];
  rows: string[][];
}

/** Is given a dataset's predictions in order, and then sums them up for a person, as a table or its aligned lines. */
export interface Summary {
  add(prediction: Prediction, index: number): void;
  table(): SummaryTable;
  lines(): string[];
}

/** All that differs between classes, quantities, forecasts and detection. Datasets have the inputs of training. */
export interface TaskKind<T, P extends Prediction, E> {
  schema: v.GenericSchema<T>;
  /** The number of outputs that each member gives. */
  outputs(task: T): number;
  /** The classes, or the times of a predicted curve. */
  labels?(task: T): Label[];
  times?(task: T): Float64Array | undefined;
  /** Whether its predictions have intervals, and so quantiles. */
  hasIntervals?(task: T): boolean;
  /** The most rows, up to a window's end, on which its prediction depends. By default those of the window. */
  history?(task: T): number | undefined;
  /** What readings far from the training range mean: by default a mistake, such as other units. */
  departure?: Departure;
  /** What the model is made of, in a few words. */
  describe(predictor: Predictor<T>): string;

  predict(predictor: Predictor<T>, dataset: Dataset, options: PredictOptions): P["prediction"][];
  predictInDetail(predictor: Predictor<T>, dataset: Dataset, options: PredictOptions): P[];
  /** Stands in for `predictInDetail` in scoring, which holds all the cases' predictions at once. */
  predictForScoring?(predictor: Predictor<T>, dataset: Dataset, options: PredictOptions): Prediction[];
  forecast?(dataset: Dataset, predictInDetail: (cases: Dataset) => Prediction[]): Forecast[];
  table(task: T, dataset: Dataset, options: PredictOptions): TableLayout;
  summary?(dataset: Dataset): Summary;
  /** Makes the function whose values permutation importance watches, for a task that has any. */
  responses?(predictor: Predictor<T>): (dataset: Dataset) => Float64Array;

  /** The cases that can be scored. There is at least one. */
  scorable(dataset: Dataset, schema?: Schema, options?: EvaluateOptions): Int32Array;
  /** The number of cases that lack a target which they should have. */
  skipped(dataset: Dataset): number;
  baseline(task: T, dataset: Dataset): Prediction[];
  score(task: T, dataset: Dataset, guesses: readonly Guess[], scoring?: Scoring): E;

  /** The metrics to show, the main ones first. */
  metrics: Record<string, Metric>;
  /** `method` is how it is scored without a test file, where that is not cross-validation. */
  words: { noun: string; baseline: string; method?: string; title(targets: string): string };
  /** The result in a sentence or two, with the part to stress apart. */
  verdict(evaluation: E, targets: string[]): [before: string, stressed: string, after: string];
  /** Lines that the command prints below the metrics. */
  findings?(evaluation: E): string[];
  /** What should make a reader doubt the model: a sentence each, or false. */
  doubts(evaluation: E): (string | false)[];
  /** The sections of its report, from top to bottom. */
  sections: string[];
}
