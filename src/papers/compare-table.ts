import { counted } from "../common/text.js";
import type { Comparison, Spread, TrainerResult } from "./compare-summary.js";

const TRAINER_NAMES = {
  backprop: "backpropagation",
  pso: "particle swarm",
  qpso: "quantum swarm",
  lbfgs: "L-BFGS",
};
const METRIC_NAMES: Record<string, string> = {
  accuracy: "accuracy",
  balancedAccuracy: "balanced accuracy",
  r2: "R²",
  rmse: "RMSE",
};

export interface ComparisonTable {
  /** What was run, and how to read the table: a sentence per line. */
  summary: string;
  header: string[];
  /** A row per trainer, in the comparison's order and beginning with its name, then the baseline's. */
  rows: string[][];
}

/** A comparison in words and cells, for the terminal and the report. */
export function comparisonTable(comparison: Comparison): ComparisonTable {
  const trainers: TrainerResult[] = comparison.trainers;
  const baseline: Record<string, number> = comparison.baseline;
  const metrics = Object.keys(baseline);
  const formatOf = (metric: string): ((value: number) => string) => (metric === "rmse" ? amount : share);
  const cell = ({ mean, sd }: Spread, format: (value: number) => string): string =>
    comparison.runs === 1
      ? format(mean)
      : `${format(mean)} ± ${format === share ? share(sd) : amount(sd, 2)}`;
  return {
    summary: summaryOf(comparison).join("\n"),
    header: [
      "trainer",
      ...metrics.map((metric) => METRIC_NAMES[metric]),
      "training loss",
      "evaluations",
      "ms",
    ],
    rows: [
      ...trainers.map((result) => [
        TRAINER_NAMES[result.trainer],
        ...metrics.map((metric) => cell(result.metrics[metric], formatOf(metric))),
        cell(result.loss, amount),
        whole(result.evaluations.mean),
        whole(1000 * result.seconds.mean),
      ]),
      ["baseline", ...metrics.map((metric) => formatOf(metric)(baseline[metric])), "", "", ""],
    ],
  };
}

function summaryOf({
  task,
  forecast,
  network,
  weights,
  heldOutCases,
  folds,
  runs,
  seed,
  maxEvaluations,
}: Comparison): string[] {
  const guess = forecast ? "the last value" : "the training mean";
  const scored =
    folds > 0
      ? `${counted(heldOutCases, "held-out case")} in ${counted(folds, "fold")}`
      : counted(heldOutCases, "test case");
  return [
    `Each trainer had ${counted(maxEvaluations, "evaluation")} to train a ${network} (${counted(weights, "weight")}).`,
    `Scores are on ${scored}${runs > 1 ? `, as mean ± standard deviation over ${runs} runs` : ""} (seed ${seed}).`,
    "An evaluation is one pass over the training cases, with the gradient for the trainers that follow it.",
    `L-BFGS stops early once it has converged. The baseline is ${task === "classify" ? "the commonest class" : guess}.`,
  ];
}

const share = (value: number): string => value.toFixed(3).replace("-0.000", "0.000");
const amount = (value: number, digits = 4): string => value.toPrecision(digits);
const whole = (value: number): string => Math.round(value).toLocaleString("en");
