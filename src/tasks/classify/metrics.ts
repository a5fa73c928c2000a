import type { Label } from "../../data/dataset.js";
import { areaUnderCurve, mean } from "../../math/statistics.js";
import type { Prediction } from "../task.js";

export interface ClassMetrics {
  accuracy: number;
  /** The mean recall of the classes present. */
  balancedAccuracy: number;
  /** The mean of −ln of the true class's probability. */
  logLoss: number;
  /** The area under the ROC curve: of several classes, the mean of each against the rest. It needs two to be present. */
  auc?: number;
  /** For a model that decides by costs: the mean cost of a case. */
  cost?: number;
}

/** `labels` are in the order of the probabilities, and of the rows and columns of `costs`. */
export function classMetrics(
  actual: readonly Label[],
  predicted: readonly Prediction[],
  labels: readonly Label[],
  costs?: number[][],
): ClassMetrics {
  const isRight = actual.map((label, i) => Number(predicted[i].prediction === label));
  const byClass = new Map<Label, number[]>(actual.map((label) => [label, []]));
  for (const [i, label] of actual.entries()) byClass.get(label)?.push(isRight[i]);
  const places = new Map(labels.map((label, k) => [label, k]));
  const classes = actual.map((label) => places.get(label) ?? -1);
  const probabilities = predicted.map((one) => one.probabilities as number[]);
  // A label that training never saw has no probability, and costs what any unlisted mistake does.
  const losses = classes.map((k, i) => -Math.log(Math.max(probabilities[i][k] ?? 0, Number.EPSILON)));
  const costOf = (k: number, i: number): number =>
    costs?.[k]?.[places.get(predicted[i].prediction as Label) as number] ?? 1;
  return {
    accuracy: mean(isRight),
    balancedAccuracy: mean([...byClass.values()].map(mean)),
    logLoss: mean(losses),
    ...(byClass.size > 1 && { auc: oneVsRestAuc(classes, probabilities) }),
    ...(costs && { cost: mean(classes.map(costOf)) }),
  };
}

function oneVsRestAuc(classes: number[], probabilities: number[][]): number {
  const areas = [...new Set(classes)].map((k) => {
    const [own, rest]: number[][] = [[], []];
    for (const [i, row] of probabilities.entries()) (classes[i] === k ? own : rest).push(row[k] ?? 0);
    return areaUnderCurve(rest, own);
  });
  return mean(areas);
}
