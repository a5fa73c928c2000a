// The trainers' work as threads do it.
import { Fitness } from "../../network/fitness.js";
import { Gradient, type Slope } from "../../network/gradient.js";
import type { TrainingSet } from "../../network/layout.js";
import { weightCount } from "../../network/shape.js";
import { moving, type Task } from "../../parallel/pool-protocol.js";

export const fitnessTask: Task<{ set: TrainingSet; decay: number }, Float64Array, Float64Array> = {
  name: "fitness",
  open({ set, decay }) {
    const fitness = new Fitness(set, decay);
    const size = weightCount(set.shape);
    return (points) => {
      const losses = new Float64Array(points.length / size);
      for (let i = 0; i < losses.length; i++)
        losses[i] = fitness.loss(points.subarray(i * size, (i + 1) * size));
      return losses;
    };
  },
};

/** Gives one sum for each range of tiles between neighbouring `edges`. */
export const gradientTask: Task<TrainingSet, { weights: Float64Array; edges: number[] }, Slope[]> = {
  name: "gradient",
  open(set) {
    const backpropagation = new Gradient(set);
    return ({ weights, edges }) => {
      const sums = edges.slice(1).map((end, i) => {
        const { loss, gradient } = backpropagation.sumOver(weights, edges[i], end);
        return { loss, gradient: gradient.slice() };
      });
      return moving(sums, ...sums.map(({ gradient }) => gradient));
    };
  },
};
