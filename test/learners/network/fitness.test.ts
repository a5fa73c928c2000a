import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../../src/common/random.js";
import { Fitness } from "../../../src/learners/network/fitness.js";
import { rowOf } from "../../../src/math/matrix.js";
import { naiveLoss, naiveOutputs, normals, problems, randomWeights } from "./reference.js";

// The first layer works in i16 and its sigmoids are good to 1e-4, hence the tolerances.

function outputsOf(set, weights) {
  const seen = [];
  new Fitness(set, 0).lossesBy(({ values }) => seen.push(values), weights);
  return seen[0];
}

test("the loss and its penalty match plain loops", () => {
  fc.assert(
    fc.property(problems(), ({ set, weights }) => {
      const expected = naiveLoss(set, weights) + 0.5 * 0.01 * Math.hypot(...weights) ** 2;
      expect(Math.abs(new Fitness(set, 0.01).losses(weights)[0] - expected)).toBeLessThan(
        5e-4 * (1 + expected),
      );
    }),
    { numRuns: 150 },
  );
});

test("the outputs match plain loops", () => {
  fc.assert(
    fc.property(problems(), ({ set, weights }) => {
      const values = outputsOf(set, weights);
      const expected = Array.from({ length: set.inputs.rows }, (_, i) =>
        naiveOutputs(set.shape, weights, rowOf(set.inputs, i)),
      );
      expect(values).toHaveLength(expected.flat().length);
      expect(Math.max(...expected.flat().map((y, i) => Math.abs(y - values[i])))).toBeLessThan(1e-3);
    }),
  );
});

test("a cost is that of the greatest output", () => {
  const random = new Random(1);
  const layers = [
    { units: 5, activation: "tanh", bias: true },
    { units: 4, activation: "softmax", bias: true },
  ];
  const set = {
    shape: { inputs: 7, layers },
    inputs: normals(37, 7, random),
    targets: normals(37, 4, random),
    loss: "cost",
  };
  const weights = randomWeights(set.shape, random);
  expect(new Fitness(set, 0).losses(weights)[0]).toBeCloseTo(naiveLoss(set, weights), 6);
});

test("an outlier costs the other cases no precision, and parallel vectors do not overflow", () => {
  const inputs = normals(20, 300, new Random(2));
  rowOf(inputs, 0).fill(1e6);
  rowOf(inputs, 1).fill(0);
  const shape = { inputs: 300, layers: [{ units: 1, activation: "linear", bias: false }] };
  const weights = new Float64Array(300).fill(0.01);
  const set = { shape, inputs, targets: normals(20, 1, new Random(3)), loss: "squared" };
  const values = outputsOf(set, weights);
  expect(values[0] / 3e6).toBeCloseTo(1, 3);
  expect(values[1]).toBe(0);
  expect(values[2]).toBeCloseTo(naiveOutputs(shape, weights, rowOf(inputs, 2))[0], 3);
});

test("a race is exact for points that beat the leader, and puts the others behind it", () => {
  const random = new Random(4);
  const layers = [4, 1].map((units) => ({ units, activation: "tanh", bias: true }));
  const set = {
    shape: { inputs: 5, layers },
    inputs: normals(3000, 5, random),
    targets: normals(3000, 1, random),
    loss: "squared",
  };
  const points = Array.from({ length: 200 }, () => randomWeights(set.shape, random));
  const flat = Float64Array.from(points.flatMap((point) => [...point]));
  const fitness = new Fitness(set, 0.001);
  const exact = fitness.losses(flat);
  const leading = exact.toSorted()[20];
  fitness.lead(points[exact.indexOf(leading)]);
  const raced = fitness.losses(flat);
  const estimated = [...raced.keys()].filter((i) => raced[i] !== exact[i]);
  expect(estimated.length).toBeGreaterThan(100);
  expect(estimated.filter((i) => raced[i] <= leading)).toEqual([]);
  expect(Math.min(...raced)).toBe(Math.min(...exact));
});
