import { expect, test } from "vitest";
import { Random } from "../../../../src/common/random.js";
import { trainNetwork } from "../../../../src/learners/network/trainers/train-network.js";
import { rowOf } from "../../../../src/math/matrix.js";
import { normals, oneHot } from "../reference.js";
import { confusion, errorRate, shapeOf, twoClasses } from "./examples.js";

/** The classes overlap, so that the loss decides which mistakes are made. */
const examples = twoClasses(200, ([x], random) => x + random.normal() > 1, { hidden: [] });
const train = (loss, options) => trainNetwork(examples, { seed: 1, iterations: 60, loss, ...options });

test("the error rate is the share of wrong classes", async () => {
  const { loss, weights } = await train("error-rate");
  expect(loss).toBeCloseTo(errorRate(examples, weights), 9);
  expect(loss).toBeLessThanOrEqual(errorRate(examples, (await train("cross-entropy")).weights));
});

test("f1 is one less the mean F1 of the classes", async () => {
  const { loss, weights } = await train("f1");
  const [[a, b], [c, d]] = confusion(examples, weights);
  expect(loss).toBeCloseTo(1 - (a / (2 * a + b + c) + d / (2 * d + b + c)), 9);
  expect(loss).toBeLessThan(0.3);
});

test("a costly mistake is avoided", async () => {
  const { loss, weights } = await train([
    [0, 1],
    [30, 0],
  ]);
  const [[, falseAlarms], [misses]] = confusion(examples, weights);
  expect(loss).toBeCloseTo((falseAlarms + 30 * misses) / 200, 9);
  expect(misses).toBeLessThan(3);
  expect(falseAlarms).toBeGreaterThan(30);
});

test("auto counts mistakes well among many classes, and keeps to its budget", async () => {
  const inputs = normals(300, 10, new Random(1));
  const classes = Array.from({ length: 300 }, (_, i) =>
    rowOf(inputs, i).indexOf(Math.max(...rowOf(inputs, i))),
  );
  const many = { shape: shapeOf(10, [10], 10), inputs, targets: oneHot(classes, 10) };
  const { loss, evaluations } = await trainNetwork(many, {
    seed: 1,
    loss: "error-rate",
    maxEvaluations: 100,
  });
  expect(loss).toBeLessThan(0.1);
  expect(evaluations).toBe(100);
});

test("the user's function is minimised, and its NaN is never best", async () => {
  const { loss } = await train(({ values }) => (values[0] > 0.8 ? Number.NaN : Math.abs(values[0] - 0.25)));
  expect(loss).toBeLessThan(1e-3);
});

test.each([
  ["error-rate", { trainer: "backprop" }, "has no gradient for backprop"],
  [() => 0, { trainer: "lbfgs" }, "has no gradient for lbfgs"],
  ["f1", { race: true }, "needs a loss that is a mean over cases"],
  [[[0, 1]], {}, "must have 2 rows of 2 costs"],
  [async () => 0, {}, "must return a number, not a promise"],
  [() => Number.NaN, {}, "was not a finite number for any"],
])("a loss that cannot work is refused: %s", async (loss, options, message) => {
  await expect(train(loss, options)).rejects.toThrow(message);
});

test.each(["cross-entropy", "error-rate", "f1"])("%s is refused for a quantity", async (loss) => {
  const inputs = normals(9, 1, new Random(1));
  const quantity = { shape: shapeOf(1, [], 1, "linear"), inputs, targets: inputs };
  await expect(trainNetwork(quantity, { seed: 1, loss })).rejects.toThrow("class");
});
