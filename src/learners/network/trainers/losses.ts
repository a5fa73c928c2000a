import { OptionError } from "../../../common/errors.js";
import { type Matrix, rowOf, zeros } from "../../../math/matrix.js";
import type { TrainingSet } from "../layout.js";
import { outputLayer } from "../shape.js";
import type { LossFunction, TrainerOptions } from "./options.js";

/** A network to train. Classes are one-hot rows of `targets`. */
export type Examples = Omit<TrainingSet, "loss">;

export interface TrainingObjective {
  set: TrainingSet;
  /** Takes the place of the set's loss, for a loss that is not a mean over cases. */
  ofOutputs?: LossFunction;
  /** The same loss, where it needs only how often each class is predicted wrongly and rightly. */
  ofCounts?: (counts: Uint32Array) => number;
}

export function hasGradient({ set, ofOutputs }: TrainingObjective): boolean {
  return set.loss !== "cost" && !ofOutputs;
}

/** Puts the user's choice of loss in the kernels' terms. */
export function objectiveFor(examples: Examples, loss: TrainerOptions["loss"]): TrainingObjective {
  const { activation, units } = outputLayer(examples.shape);
  const plain: TrainingSet = { ...examples, loss: "squared" };
  const chosen = loss ?? (activation === "softmax" ? "cross-entropy" : "squared");
  if (chosen === "squared") return { set: plain };
  if (typeof chosen === "function") return { set: plain, ofOutputs: checked(chosen) };
  if (chosen === "cross-entropy") {
    if (activation === "softmax" || activation === "logsig") return { set: { ...examples, loss: chosen } };
    throw new OptionError("loss", "can be cross-entropy only for classes, with softmax or logsig outputs.");
  }
  const classes = classesOf(examples.targets);
  if (chosen === "f1") return f1Objective(plain, classes);
  const costs = chosen === "error-rate" ? unitCosts(units) : chosen;
  return { set: { ...examples, loss: "cost", targets: costRows(classes, costs, units) } };
}

function checked(loss: LossFunction): LossFunction {
  return (outputs) => {
    const value: unknown = loss(outputs);
    if (typeof value === "number") return value;
    throw new OptionError(
      "loss",
      `must return a number, not ${value instanceof Promise ? "a promise" : typeof value}.`,
    );
  };
}

function classesOf(targets: Matrix): Int32Array {
  return Int32Array.from({ length: targets.rows }, (_, i) => {
    const row = rowOf(targets, i);
    const chosen = row.indexOf(1);
    if (row.length > 1 && row.every((value, k) => value === Number(k === chosen)) && chosen >= 0)
      return chosen;
    throw new OptionError("loss", "counts wrong classes, but the target is not a class.");
  });
}

function unitCosts(count: number): number[][] {
  return Array.from({ length: count }, (_, i) => Array.from({ length: count }, (_, k) => Number(i !== k)));
}

/** For each case, the cost of choosing each class. */
function costRows(classes: Int32Array, costs: number[][], count: number): Matrix {
  if (costs.length !== count || costs.some((row) => row.length !== count)) {
    throw new OptionError("loss", `must have ${count} rows of ${count} costs, one for each class.`);
  }
  const rows = zeros(classes.length, count);
  for (const [i, actual] of classes.entries()) rows.values.set(costs[actual], i * count);
  return rows;
}

/** For each class, how often it is predicted wrongly, and then how often rightly. */
function countPredictions(classes: Int32Array, { columns, values }: Matrix): Uint32Array {
  const counts = new Uint32Array(2 * columns);
  for (let i = 0, at = 0; i < classes.length; i++, at += columns) {
    let predicted = 0;
    for (let k = 1; k < columns; k++) if (values[at + k] > values[at + predicted]) predicted = k;
    counts[2 * predicted + Number(predicted === classes[i])]++;
  }
  return counts;
}

/** One minus the mean F1 of the classes that occur or are predicted. */
function f1Objective(set: TrainingSet, classes: Int32Array): TrainingObjective {
  const sizes = new Int32Array(set.targets.columns);
  for (const actual of classes) sizes[actual]++;
  const ofCounts = (counts: Uint32Array): number => {
    const mentions = sizes.map((size, k) => size + counts[2 * k] + counts[2 * k + 1]);
    const sum = mentions.reduce((total, count, k) => total + (count && (2 * counts[2 * k + 1]) / count), 0);
    return 1 - sum / mentions.filter(Boolean).length;
  };
  return { set, ofCounts, ofOutputs: (outputs) => ofCounts(countPredictions(classes, outputs)) };
}
