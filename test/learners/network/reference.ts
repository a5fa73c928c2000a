// The networks' equations as plain loops in f64, and random problems to compare the kernels on.
import fc from "fast-check";
import { Random } from "../../../src/common/random.js";
import { ACTIVATIONS, weightCount } from "../../../src/learners/network/shape.js";
import { rowOf, zeros } from "../../../src/math/matrix.js";

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

const ACTIVATE = {
  logsig: (sums) => sums.map((u) => 1 / (1 + Math.exp(-u))),
  tanh: (sums) => sums.map(Math.tanh),
  relu: (sums) => sums.map((u) => Math.max(0, u)),
  linear: (sums) => sums,
  softmax: (sums) => sums.map((u) => 1 / sum(sums.map((other) => Math.exp(other - u)))),
};

export function naiveOutputs(shape, weights, row) {
  let values = Array.from(row);
  let at = 0;
  for (const { units, activation, bias } of shape.layers) {
    const sums = Array.from(
      { length: units },
      () => sum(values.map((x) => x * weights[at++])) + (bias ? weights[at++] : 0),
    );
    values = ACTIVATE[activation](sums);
  }
  return values;
}

export function naiveLoss({ shape, inputs, targets, loss }, weights) {
  const losses = Array.from({ length: inputs.rows }, (_, i) => {
    const y = naiveOutputs(shape, weights, rowOf(inputs, i));
    const d = Array.from(rowOf(targets, i));
    if (loss === "squared") return sum(d.map((t, k) => (y[k] - t) ** 2));
    if (loss === "cost") return d[y.indexOf(Math.max(...y))];
    const alone = shape.layers.at(-1).activation === "logsig";
    return -sum(d.map((t, k) => (t === 1 ? Math.log(y[k]) : alone ? Math.log(1 - y[k]) : 0)));
  });
  return sum(losses) / inputs.rows;
}

export function normals(rows, columns, random) {
  const matrix = zeros(rows, columns);
  matrix.values = matrix.values.map(() => random.normal());
  return matrix;
}

export function oneHot(classes, count) {
  const matrix = zeros(classes.length, count);
  for (const [i, chosen] of classes.entries()) matrix.values[i * count + chosen] = 1;
  return matrix;
}

export function randomWeights(shape, random) {
  return Float64Array.from({ length: weightCount(shape) }, () => Math.fround(random.uniform() - 0.5));
}

/** Sizes straddle the kernels' groups of 2, 4 and 8 numbers, and of 16 and 128 cases. */
export function problems(activations = ACTIVATIONS) {
  const layer = fc.record({
    units: fc.integer({ min: 1, max: 9 }),
    activation: fc.constantFrom(...activations),
    bias: fc.boolean(),
  });
  return fc
    .record({
      width: fc.integer({ min: 1, max: 19 }),
      layers: fc.array(layer, { minLength: 1, maxLength: 3 }),
      cases: fc.constantFrom(1, 3, 16, 17, 45, 130),
      entropy: fc.boolean(),
      seed: fc.nat(1000),
    })
    .map(({ width, layers, cases, entropy, seed }) => {
      const random = new Random(seed);
      const shape = { inputs: width, layers };
      const { units, activation } = layers.at(-1);
      const loss = entropy && ["logsig", "softmax"].includes(activation) ? "cross-entropy" : "squared";
      const classes = Array.from({ length: cases }, () => random.below(units));
      const set = { shape, inputs: normals(cases, width, random), targets: oneHot(classes, units), loss };
      return { set, weights: randomWeights(shape, random) };
    });
}
