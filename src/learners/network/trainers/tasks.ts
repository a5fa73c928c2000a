// The trainers' work as threads do it.

import { type PoolTask, transferring } from "../../../parallel/pool-protocol.js";
import { Fitness } from "../fitness.js";
import { Gradient, type LossAndGradient } from "../gradient.js";
import type { TrainingSet } from "../layout.js";

export interface FitnessBatch {
  points: Float64Array;
  /** In a race, the best point so far, whenever the thread has not yet seen it. */
  leader?: Float64Array;
}

export const fitnessTask: PoolTask<{ set: TrainingSet; decay: number }, FitnessBatch, Float64Array> = {
  name: "fitness",
  open({ set, decay }) {
    const fitness = new Fitness(set, decay);
    return ({ points, leader }) => {
      if (leader) fitness.lead(leader);
      return fitness.losses(points);
    };
  },
};

/** Gives one sum for each range of tiles between neighbouring `edges`. */
export const gradientTask: PoolTask<
  TrainingSet,
  { weights: Float64Array; edges: number[] },
  LossAndGradient[]
> = {
  name: "gradient",
  open(set) {
    const backpropagation = new Gradient(set);
    return ({ weights, edges }) => {
      const sums = edges.slice(1).map((end, i) => {
        const { loss, gradient } = backpropagation.sumOver(weights, edges[i], end);
        return { loss, gradient: gradient.slice() };
      });
      return transferring(sums, ...sums.map(({ gradient }) => gradient));
    };
  },
};
