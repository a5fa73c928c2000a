import { formatMetric, percent } from "../common/format.js";
import { printable } from "../common/printable.js";
import { counted } from "../common/text.js";
import { DEFAULT_LEVEL } from "../ensemble/calibration.js";
import { type Evaluation, metricRows, taskKind } from "../tasks/tasks.js";

/** The scores beside their baseline, as lines for a person. `level` is that of the intervals. */
export function describeScores(evaluation: Evaluation, level: number = DEFAULT_LEVEL): string[] {
  const { task, metrics, skipped } = evaluation;
  const { words, findings, doubts } = taskKind(task);
  const all = metricRows(evaluation);
  const rows = [
    ["", "model", `baseline (${evaluation.baselineName ?? words.baseline})`],
    // Several targets are shown each alone.
    ...(all.some(({ target }) => target) ? all.filter(({ target }) => target) : all).map((row) => [
      `${row.target ? `${printable(row.target)}: ` : ""}${row.label}`,
      formatMetric(row.value, row.format),
      formatMetric(row.baseline, row.format),
    ]),
  ];
  const [first, second] = [0, 1].map((k) => Math.max(...rows.map((row) => row[k].length)));
  return [
    ...rows.map(
      ([name, model, baseline]) => `  ${name.padEnd(first)}   ${model.padEnd(second)}   ${baseline}`,
    ),
    skipped > 0 && `Skipped ${counted(skipped, "case")} without a target.`,
    "coverage" in metrics &&
      `The ${percent(level)} intervals held ${percent(metrics.coverage ?? 0)} of the true values.`,
    ...(findings?.(evaluation) ?? []),
    ...doubts(evaluation),
  ].filter((line) => line !== false);
}

/** The evaluation without its single cases, for `--json`. */
export function summaryOf<T extends Evaluation>(evaluation: T): Omit<T, "predictions"> {
  const { predictions: _, ...summary } = evaluation;
  return summary;
}
