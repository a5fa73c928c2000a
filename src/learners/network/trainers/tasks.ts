// The trainers' work as threads do it.

import { yieldToEventLoop } from "../../../common/pauses.js";
import type { Leader } from "../../../kernels/gpu/job.js";
import { type PoolTask, transferring } from "../../../parallel/pool-protocol.js";
import { Fitness } from "../fitness.js";
import { Gradient, type LossAndGradient } from "../gradient.js";
import type { TrainingSet } from "../layout.js";

export interface FitnessBatch {
  points: Float64Array;
  /** In a race, the best point so far. */
  leader?: Leader;
}

export const fitnessTask: PoolTask<{ set: TrainingSet; decay: number }, FitnessBatch, Float64Array> = {
  name: "fitness",
  open({ set, decay }) {
    const fitness = new Fitness(set, decay);
    let leaderLoss = Infinity;
    return ({ points, leader }) => {
      if (leader && leader.loss < leaderLoss) {
        fitness.lead(leader.point);
        leaderLoss = leader.loss;
      }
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
    return async ({ weights, edges }) => {
      const sums: LossAndGradient[] = [];
      for (let i = 1; i < edges.length; i++) {
        // `mapWithPauses` would also wait before a lone shard, which shows in a round of microseconds.
        if (i > 1) await yieldToEventLoop();
        const { loss, gradient } = backpropagation.sumOver(weights, edges[i - 1], edges[i]);
        sums.push({ loss, gradient: gradient.slice() });
      }
      return transferring(sums, ...sums.map(({ gradient }) => gradient));
    };
  },
};
