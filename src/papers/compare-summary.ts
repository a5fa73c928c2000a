import type { History } from "../learners/network/trainers/run.js";
import { moments } from "../math/statistics.js";

export const COMPARED_TRAINERS = ["backprop", "pso", "qpso", "lbfgs"] as const;
export const COMPARED_METRICS = ["accuracy", "balancedAccuracy", "r2", "rmse"] as const;
export type ComparedTrainer = (typeof COMPARED_TRAINERS)[number];

/** A run's history is read at no more than this many points. */
const HISTORY_POINTS = 100;

/** One figure over the runs of a trainer. */
export interface Spread {
  mean: number;
  /** The sample standard deviation, or 0 for a single run. */
  sd: number;
  min: number;
  max: number;
  /** One per run. */
  values: number[];
}

export interface TrainerResult<Metric extends string = string> {
  trainer: ComparedTrainer;
  /** The held-out scores. */
  metrics: Record<Metric, Spread>;
  /** These three are means over a run's folds. Only a trainer that has converged leaves budget unspent. */
  loss: Spread;
  evaluations: Spread;
  seconds: Spread;
  /** Per run: the best training loss so far, as a mean over the folds. */
  histories: History[];
}

interface Results<Task, Metric extends string> {
  task: Task;
  /** The network that every trainer was given, and its number of weights. */
  network: string;
  weights: number;
  cases: number;
  heldOutCases: number;
  /** The folds in each run, or 0 where test data was given. */
  folds: number;
  runs: number;
  seed: number;
  /** The budget of each training. */
  maxEvaluations: number;
  /** The scores of always giving the training cases' commonest class, their mean, or a naive forecast. */
  baseline: Record<Metric, number>;
  /** What the baseline is, where it is not the task's usual one. */
  baselineName?: string;
  trainers: TrainerResult<Metric>[];
}

export type Comparison =
  Results<"classify", "accuracy" | "balancedAccuracy"> | Results<"regress" | "forecast", "r2" | "rmse">;

export function spreadOf(values: number[]): Spread {
  const { mean, deviation, count } = moments(values);
  const sd = deviation * Math.sqrt(count / Math.max(1, count - 1));
  return { mean, sd, min: Math.min(...values), max: Math.max(...values), values };
}

/** The mean of the histories, at evaluation counts spaced evenly in their logarithm up to `budget`. */
export function meanHistory(histories: History[], budget: number): History {
  const first = Math.max(...histories.map(({ evaluations }) => evaluations[0]));
  const counts = Array.from({ length: HISTORY_POINTS }, (_, k) =>
    Math.round(first * (budget / first) ** (k / (HISTORY_POINTS - 1))),
  );
  const evaluations = [...new Set(counts)];
  const lossAt = (count: number): number =>
    moments(histories.map((own) => own.loss[own.evaluations.findLastIndex((spent) => spent <= count)])).mean;
  return { evaluations, loss: evaluations.map(lossAt) };
}
