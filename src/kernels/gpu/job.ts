// What the GPU is asked to do.
import type { Matrix } from "../../math/matrix.js";

export interface GpuLayer {
  units: number;
  activation: "logsig" | "tanh" | "relu" | "linear" | "softmax";
  bias: boolean;
}

export interface SwarmJob {
  layers: GpuLayer[];
  inputs: Matrix;
  targets: Matrix;
  /** A mean over the cases, or a function of each class's counts of wrong and then right predictions. */
  loss: "squared" | "cross-entropy" | "cost" | ((counts: Uint32Array) => number);
  /** Adds ½·decay·‖weights‖² to each loss. */
  decay: number;
  /** For a race, which needs a mean: the cases in random order. */
  raceOrder?: Int32Array;
  /** How many points a generation usually has. */
  points: number;
}

/** The best point so far. */
export interface Leader {
  point: Float64Array;
  loss: number;
}

export interface LossKernel {
  /**
   * One loss for each row of `points`, which is a vector of all the weights. Calls must not overlap.
   * In a race, a point that falls clearly behind the leader on the first cases is not shown the rest,
   * and gets an estimate that is never below the leader's loss.
   */
  losses(points: Float64Array, leader?: Leader): Promise<Float64Array>;
  close(): void;
}
