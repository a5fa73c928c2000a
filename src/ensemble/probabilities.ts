import { givesProbabilities } from "../learners/network/kind.js";
import { clamp } from "../math/bounds.js";
import type { Matrix } from "../math/matrix.js";
import { softmax } from "../math/statistics.js";
import type { BaseModel } from "./select.js";

const ITERATIONS = 25;
const scalings = new WeakMap<Matrix, ReturnType<typeof fitScaling>>();

/**
 * A linear model of one-hot targets as one of probabilities: the softmax of its scores times a factor, plus a bias for
 * each class, fitted to its held-out `classes` (Platt, 1999). Any other model is left as it is.
 */
export function withProbabilities<Base extends BaseModel>(model: Base, classes: Int32Array): Base {
  const [member] = model.members;
  if (model.members.length !== 1) return model;
  const { learner } = member;
  if (learner.kind !== "network" || givesProbabilities(learner)) return model;
  const scaling = scalings.get(model.heldOut) ?? fitScaling(model.heldOut, classes);
  scalings.set(model.heldOut, scaling);
  const { factor, biases, probabilities } = scaling;
  const stride = learner.inputs + 1;
  const weights = learner.weights.map(
    (weight, at) => factor * weight + (at % stride === learner.inputs ? biases[Math.floor(at / stride)] : 0),
  );
  const layers = [{ ...learner.layers[0], activation: "softmax" as const }];
  const { rows, columns } = model.heldOut;
  const error = probabilities.reduce(
    (sum, p, at) => sum + (p - Number(at % columns === classes[Math.floor(at / columns)])) ** 2,
    0,
  );
  return {
    ...model,
    members: [{ ...member, learner: { ...learner, layers, weights } }],
    heldOut: { rows, columns, values: Float32Array.from(probabilities) },
    error: error / rows,
  };
}

/** Newton steps on the factor, and iterative scaling of the biases. Smoothed targets keep both finite. */
function fitScaling(
  { rows, columns, values }: Matrix,
  classes: Int32Array,
): { factor: number; biases: Float64Array; probabilities: Float64Array } {
  const smoothing = 0.5 / (rows + 1);
  const biases = new Float64Array(columns);
  const probabilities = new Float64Array(values.length);
  let factor = 1;
  for (let iteration = 0; ; iteration++) {
    const [wanted, given] = [0, 1].map(() => new Float64Array(columns));
    let [slope, curvature] = [0, 0];
    for (let i = 0, start = 0; i < rows; i++, start += columns) {
      for (let k = 0; k < columns; k++) probabilities[start + k] = factor * values[start + k] + biases[k];
      softmax(probabilities, start, columns);
      let mean = 0;
      let squares = 0;
      for (let k = 0; k < columns; k++) {
        const p = probabilities[start + k];
        const score = values[start + k];
        const target = k === classes[i] ? 1 - smoothing : smoothing / (columns - 1);
        wanted[k] += target;
        given[k] += p;
        slope += (p - target) * score;
        mean += p * score;
        squares += p * score * score;
      }
      curvature += squares - mean * mean;
    }
    if (iteration === 2 * ITERATIONS) return { factor, biases, probabilities };
    if (iteration % 2 === 0) factor = clamp(factor - slope / curvature || factor, factor / 2, 2 * factor);
    else for (let k = 0; k < columns; k++) biases[k] += Math.log(wanted[k] / given[k]);
  }
}
