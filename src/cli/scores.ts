import { printable } from "../common/printable.js";
import { counted, listOf, quote } from "../common/text.js";
import { DEFAULT_LEVEL } from "../model/predict.js";
import type { DetectionMetrics } from "../tasks/novelty/task.js";
import type { RegressionMetrics } from "../tasks/regress/metrics.js";
import { beatsBaseline, type Evaluation, tooManyAlarms } from "../tasks/scoring.js";

type Row = [name: string, model: string, baseline: string];

const DETECTION_NAMES = { falseAlarmRate: "false-alarm rate", detectionRate: "faults detected", auc: "AUC" };

/** The scores beside their baseline, as lines for a person. `level` is that of the intervals. */
export function describeScores(evaluation: Evaluation, level: number = DEFAULT_LEVEL): string[] {
  const rows = rowsOf(evaluation);
  const [first, second] = [0, 1].map((k) => Math.max(...rows.map((row) => row[k].length)));
  const lines = rows.map(
    ([name, model, baseline]) => `  ${name.padEnd(first)}   ${model.padEnd(second)}   ${baseline}`,
  );
  return [...lines, ...remarksOn(evaluation, level)];
}

/** The evaluation without its single cases, for `--json`. */
export function summaryOf<T extends Evaluation>(evaluation: T): Omit<T, "predictions"> {
  const { predictions: _, ...summary } = evaluation;
  return summary;
}

function rowsOf(evaluation: Evaluation): Row[] {
  if (evaluation.task === "novelty") {
    const { metrics, baseline } = evaluation;
    const rows = Object.entries(metrics).map(([key, value]): Row => {
      const name = key as keyof DetectionMetrics;
      return [DETECTION_NAMES[name], share(value), share(baseline[name] as number)];
    });
    return [["", "model", "baseline (alarms at random, at the stated rate)"], ...rows];
  }
  if (evaluation.task === "classify") {
    const { metrics, baseline } = evaluation;
    return [
      ["", "model", "baseline (the commonest class)"],
      ["accuracy", share(metrics.accuracy), share(baseline.accuracy)],
      ["balanced accuracy", share(metrics.balancedAccuracy), share(baseline.balancedAccuracy)],
    ];
  }
  const { metrics, baseline } = evaluation;
  const rows = metrics.targets?.flatMap((target, k) =>
    regressionRows(`${printable(target.name)}: `, target, baseline.targets?.[k] ?? baseline),
  );
  return [
    ["", "model", `baseline (${evaluation.forecast ? "persistence: the last value" : "the training mean"})`],
    ...(rows ?? regressionRows("", metrics, baseline)),
  ];
}

function regressionRows(prefix: string, metrics: RegressionMetrics, baseline: RegressionMetrics): Row[] {
  return [
    [`${prefix}R²`, share(metrics.r2), share(baseline.r2)],
    [`${prefix}RMSE`, amount(metrics.rmse), amount(baseline.rmse)],
    [`${prefix}mean absolute error`, amount(metrics.mae), amount(baseline.mae)],
  ];
}

function remarksOn(evaluation: Evaluation, level: number): string[] {
  const remarks: string[] = [];
  if (evaluation.skipped > 0)
    remarks.push(`Skipped ${counted(evaluation.skipped, "case")} without a target.`);
  if (evaluation.task === "regress" && evaluation.metrics.coverage !== undefined) {
    remarks.push(
      `The ${percent(level)} intervals held ${percent(evaluation.metrics.coverage)} of the true values.`,
    );
  }
  if (evaluation.task === "classify" && evaluation.unseenLabels.length > 0) {
    const labels = listOf(evaluation.unseenLabels.map((label) => quote(`${label}`)));
    remarks.push(`Training saw no case of ${labels}, so those cases count as wrong.`);
  }
  const alarms = tooManyAlarms(evaluation);
  if (alarms) remarks.push(alarms);
  if (!beatsBaseline(evaluation)) remarks.push("The model is no better than the baseline.");
  return remarks;
}

const share = (value: number): string => value.toFixed(3).replace("-0.000", "0.000");
const amount = (value: number): string => String(Number(value.toPrecision(4)));
const percent = (value: number): string => `${Number((100 * value).toFixed(1))}%`;
