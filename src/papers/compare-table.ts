import { score } from "../common/format.js";
import { counted } from "../common/text.js";
import { taskKind } from "../tasks/tasks.js";
import type { Comparison, Spread, TrainerResult } from "./compare-summary.js";

const TRAINER_NAMES = {
  backprop: "backpropagation",
  pso: "particle swarm",
  qpso: "quantum swarm",
  lbfgs: "L-BFGS",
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
  const kinds = taskKind(comparison.task).metrics;
  const metrics = Object.keys(baseline);
  const formatOf = (metric: string): ((value: number) => string) =>
    kinds[metric].format === "amount" ? amount : score;
  const cell = ({ mean, sd }: Spread, format: (value: number) => string): string =>
    comparison.runs === 1
      ? format(mean)
      : `${format(mean)} ± ${format === score ? score(sd) : amount(sd, 2)}`;
  return {
    summary: summaryOf(comparison).join("\n"),
    header: [
      "trainer",
      ...metrics.map((metric) => kinds[metric].label),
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
  network,
  weights,
  heldOutCases,
  folds,
  runs,
  seed,
  maxEvaluations,
  baselineName,
}: Comparison): string[] {
  const scored =
    folds > 0
      ? `${counted(heldOutCases, "held-out case")} in ${counted(folds, "fold")}`
      : counted(heldOutCases, "test case");
  return [
    `Each trainer had ${counted(maxEvaluations, "evaluation")} to train a ${network} (${counted(weights, "weight")}).`,
    `Scores are on ${scored}${runs > 1 ? `, as mean ± standard deviation over ${runs} runs` : ""} (seed ${seed}).`,
    "An evaluation is one pass over the training cases, with the gradient for the trainers that follow it.",
    `L-BFGS stops early once it has converged. The baseline is ${baselineName ?? taskKind(task).words.baseline}.`,
  ];
}

const amount = (value: number, digits = 4): string => value.toPrecision(digits);
const whole = (value: number): string => Math.round(value).toLocaleString("en");
