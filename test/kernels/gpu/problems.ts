// Random jobs for the GPU, and their losses by the plain loops in f64.
import fc from "fast-check";
import { Random } from "../../../src/common/random.js";
import { ACTIVATIONS } from "../../../src/learners/network/shape.js";
import { rowOf } from "../../../src/math/matrix.js";
import { naiveLoss, naiveOutputs, normals, oneHot, randomWeights } from "../../learners/network/reference.js";

export const layer = (units, activation = "logsig", bias = true) => ({ units, activation, bias });

/** Tells every count from every other. */
const weighCounts = (counts) => counts.reduce((sum, count, k) => sum + count * Math.sqrt(k + 1), 0);

export function problem({ width, layers, cases, loss = "squared", decay = 0, points = 3, seed = 1 }) {
  const random = new Random(seed);
  const shape = { inputs: width, layers };
  const { units } = layers.at(-1);
  const inputs = normals(cases, width, random);
  const classes = Array.from({ length: cases }, () => random.below(units));
  const targets = loss === "cost" ? normals(cases, units, random) : oneHot(classes, units);
  const swarm = Array.from({ length: points }, () => randomWeights(shape, random));
  const naiveCounts = (weights) => {
    const counts = Array(2 * units).fill(0);
    for (const [i, actual] of classes.entries()) {
      const outputs = naiveOutputs(shape, weights, rowOf(inputs, i));
      const chosen = outputs.indexOf(Math.max(...outputs));
      counts[2 * chosen + Number(chosen === actual)]++;
    }
    return counts;
  };
  const naive = (weights) =>
    (loss === "counts"
      ? weighCounts(naiveCounts(weights))
      : naiveLoss({ shape, inputs, targets, loss }, weights)) +
    0.5 * decay * weights.reduce((sum, weight) => sum + weight ** 2, 0);
  return {
    job: { layers, inputs, targets, loss: loss === "counts" ? weighCounts : loss, decay, points },
    swarm,
    points: Float64Array.from(swarm.flatMap((weights) => [...weights])),
    naive,
  };
}

/** Sizes straddle a vector of 4, a block of 32 units and a tile of 512 cases. */
export const problems = fc
  .record({
    width: fc.integer({ min: 1, max: 9 }),
    layers: fc.array(
      fc.record({
        units: fc.oneof(
          { weight: 4, arbitrary: fc.integer({ min: 1, max: 9 }) },
          fc.constantFrom(32, 33, 70),
        ),
        activation: fc.constantFrom(...ACTIVATIONS),
        bias: fc.boolean(),
      }),
      { minLength: 1, maxLength: 3 },
    ),
    cases: fc.constantFrom(1, 3, 45, 512, 513, 1100),
    loss: fc.constantFrom("squared", "cross-entropy", "cost", "counts"),
    decay: fc.constantFrom(0, 0.01),
    seed: fc.nat(1000),
  })
  .filter(({ loss, layers }) => {
    const { activation, units } = layers.at(-1);
    return loss !== "cross-entropy" || activation === "logsig" || (activation === "softmax" && units > 1);
  });

/** The greatest error, as a fraction of the expected loss or of 1. */
export function worstError(losses, expected) {
  return Math.max(...expected.map((loss, i) => Math.abs(losses[i] - loss) / Math.max(1, Math.abs(loss))));
}
