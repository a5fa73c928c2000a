// The work that the network benchmarks share.

import { Random } from "../../dist/common/random.js";
import { forward } from "../../dist/learners/network/forward.js";
import { type Shape, weightCount } from "../../dist/learners/network/shape.js";
import { type Matrix, zeros } from "../../dist/math/matrix.js";

export interface Problem {
  shape: Shape;
  inputs: Matrix;
  targets: Matrix;
}

/** The slides' network, log-sigmoid throughout, on two classes that a random network of its shape divides. */
export function simulate(cases: number, width: number, hidden: number, seed = 1): Problem {
  const random = new Random(seed);
  const layers = [hidden, 1].map((units) => ({ units, activation: "logsig" as const, bias: true }));
  const shape = { inputs: width, layers };
  const inputs = zeros(cases, width);
  for (let i = 0; i < inputs.values.length; i++) inputs.values[i] = random.normal();
  const weights = Float32Array.from(
    { length: weightCount(shape) },
    () => (3 * random.normal()) / Math.sqrt(width),
  );
  const scores = forward({ ...shape, weights }, inputs);
  const middle = scores.values.toSorted()[cases >> 1];
  return {
    shape,
    inputs,
    targets: { ...scores, values: scores.values.map((score) => Number(score >= middle)) },
  };
}

/** A row as an array that V8 holds unboxed, which spreading a typed array does not give. */
export function plainRow({ columns, values }: Matrix, row: number): number[] {
  const numbers: number[] = [];
  for (let i = 0; i < columns; i++) numbers.push(values[row * columns + i]);
  return numbers;
}
