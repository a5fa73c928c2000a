import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../../src/common/random.js";
import { forward } from "../../../src/learners/network/forward.js";
import { rowOf, takeRows, zeros } from "../../../src/math/matrix.js";
import { naiveOutputs, normals, problems, randomWeights } from "./reference.js";

const single = (activation) => ({
  inputs: 1,
  layers: [{ units: 1, activation, bias: false }],
  weights: Float32Array.of(1),
});

test("outputs match plain loops for any shape", () => {
  fc.assert(
    fc.property(problems(), ({ set: { shape, inputs }, weights }) => {
      const outputs = forward({ ...shape, weights: Float32Array.from(weights) }, inputs);
      const expected = Array.from({ length: inputs.rows }, (_, i) =>
        naiveOutputs(shape, weights, rowOf(inputs, i)),
      );
      const errors = expected.flat().map((y, i) => Math.abs(y - outputs.values[i]));
      expect(Math.max(...errors)).toBeLessThan(1e-5);
    }),
  );
});

test("a row's outputs are the same alone, and beside rows that are not numbers", () => {
  fc.assert(
    fc.property(problems(), ({ set: { shape, inputs }, weights }) => {
      const network = { ...shape, weights: Float32Array.from(weights) };
      const alone = forward(network, takeRows(inputs, [0]));
      const batch = takeRows(inputs, [0, 0, 0]);
      rowOf(batch, 0).fill(Number.NaN);
      rowOf(batch, 2).fill(Number.POSITIVE_INFINITY);
      expect(rowOf(forward(network, batch), 1)).toEqual(alone.values);
    }),
  );
});

test("a linear layer of 50,001 inputs keeps f32's accuracy", () => {
  const random = new Random(1);
  const shape = { inputs: 50_001, layers: [{ units: 3, activation: "linear", bias: true }] };
  const weights = Float32Array.from(randomWeights(shape, random), (w) => w / 64);
  const inputs = normals(3, shape.inputs, random);
  const outputs = forward({ ...shape, weights }, inputs);
  for (const [k, y] of naiveOutputs(shape, weights, rowOf(inputs, 2)).entries()) {
    expect(rowOf(outputs, 2)[k]).toBeCloseTo(y, 4);
  }
});

test("sigmoids are accurate in their tails and finite far beyond them", () => {
  const values = Float32Array.of(-1e30, -20, -5, 0, 5, 1e30);
  const [far, tail, ...rest] = forward(single("logsig"), { rows: 6, columns: 1, values }).values;
  expect(far).toBeLessThan(1e-11);
  expect(tail * (1 + Math.exp(20))).toBeCloseTo(1, 5);
  expect(rest).toEqual([expect.closeTo(0.00669285, 7), 0.5, expect.closeTo(0.99330715, 6), 1]);
});

test("no rows give no outputs, and the wrong width is refused", () => {
  expect(forward(single("tanh"), zeros(0, 1))).toEqual(zeros(0, 1));
  expect(() => forward(single("tanh"), zeros(1, 2))).toThrow("has 1 inputs, but was given 2");
});

test("more networks can be in use than a process may have kernel memories", () => {
  const networks = Array.from({ length: 15_000 }, (_, i) => ({
    ...single("linear"),
    weights: Float32Array.of(i),
  }));
  const one = { rows: 1, columns: 1, values: Float32Array.of(1) };
  const outputs = () => networks.map((network) => forward(network, one).values[0]);
  const expected = [...networks.keys()];
  expect(outputs()).toEqual(expected);
  expect(outputs()).toEqual(expected);
});
