import { quantiles, softmax } from "../../math/statistics.js";

/** Squared or absolute error, the pinball loss of a quantile, or cross-entropy on one-hot targets. */
export type TreeLoss = "squared" | "absolute" | "cross-entropy" | { quantile: number };

/** Scores and targets have `width` numbers for each case. */
export interface LossFunctions {
  /** The outputs that get trees. */
  outputs: number[];
  /** The best constant for an output, given its targets. */
  constant(targets: Float64Array): number;
  /** Turns scores into predictions, in place. */
  link(scores: Float64Array): void;
  /** Writes each case's gradient and hessian in turn, for one output. */
  derive(predictions: Float64Array, targets: Float32Array, output: number, derivatives: Float64Array): void;
  /** The summed loss. */
  total(predictions: Float64Array, targets: Float32Array): number;
  /** A leaf's value from its residuals, where a Newton step is of no use. */
  leaf?(residuals: Float64Array): number;
}

const SMALLEST_PROBABILITY = 1e-12;

export function lossFunctions(loss: TreeLoss, width: number): LossFunctions {
  const outputs = Array.from({ length: width }, (_, k) => k);
  if (loss === "cross-entropy") return crossEntropy(width, width === 2 ? [1] : outputs);
  if (loss === "squared") return squared(width, outputs);
  return pinball(width, outputs, loss === "absolute" ? 0.5 : loss.quantile);
}

function squared(width: number, outputs: number[]): LossFunctions {
  return {
    outputs,
    constant: (targets) => targets.reduce((a, b) => a + b) / targets.length,
    link() {},
    derive(predictions, targets, output, derivatives) {
      for (let at = output, k = 0; at < targets.length; at += width) {
        derivatives[k++] = predictions[at] - targets[at];
        derivatives[k++] = 1;
      }
    },
    total(predictions, targets) {
      let sum = 0;
      for (let at = 0; at < targets.length; at++) sum += (predictions[at] - targets[at]) ** 2;
      return sum;
    },
  };
}

function pinball(width: number, outputs: number[], level: number): LossFunctions {
  const quantile = (values: Float64Array): number => quantiles(values, [level])[0];
  return {
    outputs,
    constant: quantile,
    leaf: quantile,
    link() {},
    derive(predictions, targets, output, derivatives) {
      for (let at = output, k = 0; at < targets.length; at += width) {
        derivatives[k++] = Number(predictions[at] > targets[at]) - level;
        derivatives[k++] = 1;
      }
    },
    total: (predictions, targets) =>
      targets.reduce(
        (sum, target, at) => sum + (Number(predictions[at] > target) - level) * (predictions[at] - target),
        0,
      ),
  };
}

/** Two classes need trees for one logit alone. */
function crossEntropy(width: number, outputs: number[]): LossFunctions {
  return {
    outputs,
    constant: (targets) => Math.log((targets.reduce((a, b) => a + b) + 0.5) / (targets.length + 1)),
    link(scores) {
      if (width > 2) for (let at = 0; at < scores.length; at += width) softmax(scores, at, width);
      for (let at = 0; width === 2 && at < scores.length; at += 2) {
        scores[at + 1] = 1 / (1 + Math.exp(scores[at] - scores[at + 1]));
        scores[at] = 1 - scores[at + 1];
      }
    },
    derive(predictions, targets, output, derivatives) {
      for (let at = output, k = 0; at < targets.length; at += width) {
        derivatives[k++] = predictions[at] - targets[at];
        derivatives[k++] = predictions[at] * (1 - predictions[at]);
      }
    },
    total(predictions, targets) {
      let sum = 0;
      for (let at = 0; at < targets.length; at++)
        if (targets[at] > 0) sum -= Math.log(Math.max(predictions[at], SMALLEST_PROBABILITY));
      return sum;
    },
  };
}
