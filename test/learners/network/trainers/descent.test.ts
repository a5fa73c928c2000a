import { expect, test } from "vitest";
import { Random } from "../../../../src/common/random.js";
import { Backprop } from "../../../../src/learners/network/trainers/backprop.js";
import { withDecay } from "../../../../src/learners/network/trainers/decay.js";
import { trainNetwork } from "../../../../src/learners/network/trainers/train-network.js";
import { naiveLoss, normals } from "../reference.js";
import { shapeOf, twoClasses } from "./examples.js";

/** y = 3x + 1 at x = ±scale. */
function line(scale) {
  const column = (values) => ({ rows: 2, columns: 1, values: Float32Array.from(values) });
  return {
    shape: shapeOf(1, [], 1, "linear"),
    inputs: column([-scale, scale]),
    targets: column([1 - 3 * scale, 1 + 3 * scale]),
  };
}

test("backpropagation steps as published, with a rate for each kind of weight", () => {
  const backprop = new Backprop(new Float64Array(4), shapeOf(1, [1], 1), {
    learningRate: [1, 2, 4],
    momentum: 0.5,
  });
  backprop.tell(1, Float64Array.of(1, 1, 1, 1));
  expect([...backprop.state.trial]).toEqual([-1, -4, -2, -4]);
  // A rate that was given is kept, even though the loss rose.
  backprop.tell(50, Float64Array.of(1, 0, -1, 0));
  expect([...backprop.state.trial]).toEqual([-2.5, -6, -1, -6]);
});

test.each(["lbfgs", "backprop"])("%s with decay finds the ridge solution", async (trainer) => {
  // The loss is (w − 3)² + (b − 1)² + ½·(w² + b²).
  const { weights, loss } = await trainNetwork(line(1), { seed: 1, trainer, decay: 1 });
  expect([...weights]).toEqual([expect.closeTo(2, 2), expect.closeTo(2 / 3, 2)]);
  expect(loss).toBeCloseTo(10 / 3, 5);
});

test("the default rate backs off where a given one diverges", async () => {
  const options = { seed: 1, trainer: "backprop", decay: 0 };
  const { weights } = await trainNetwork(line(10), options);
  expect([...weights]).toEqual([expect.closeTo(3, 3), expect.closeTo(1, 3)]);
  await expect(trainNetwork(line(10), { ...options, learningRate: 0.2 })).rejects.toThrow("is too large");
});

test("a loss summed in shards is the loss of all the cases", async () => {
  const random = new Random(1);
  const examples = {
    shape: shapeOf(100, [], 9, "linear"),
    inputs: normals(4001, 100, random),
    targets: normals(4001, 9, random),
  };
  const { loss } = await trainNetwork(examples, { seed: 1, iterations: 1, range: 1e-30, threads: 1 });
  expect(loss).toBeCloseTo(examples.targets.values.reduce((sum, y) => sum + y * y, 0) / 4001, 4);
});

test("a decay that follows the error has the right gradient", () => {
  const at = (w) =>
    withDecay({ loss: (w - 3) ** 2, gradient: Float64Array.of(2 * (w - 3)) }, Float64Array.of(w), {
      fixed: 0.2,
      perError: 0.7,
    });
  expect(at(1).loss).toBeCloseTo(4 + 0.5 * (0.2 + 0.7 * 4), 12);
  expect(at(1).gradient[0]).toBeCloseTo((at(1 + 1e-6).loss - at(1 - 1e-6).loss) / 2e-6, 6);
});

test.each([5, 100])("by default %i cases of a clean quantity are fitted closely", async (cases) => {
  const inputs = normals(cases, 1, new Random(1));
  const examples = { shape: shapeOf(1, [8], 1, "linear"), inputs, targets: inputs };
  const { weights } = await trainNetwork(examples, { seed: 1 });
  expect(naiveLoss({ ...examples, loss: "squared" }, weights)).toBeLessThan(0.02);
});

test("by default pure noise is not fitted", async () => {
  const random = new Random(1);
  const examples = {
    shape: shapeOf(5, [8], 1, "linear"),
    inputs: normals(100, 5, random),
    targets: normals(100, 1, random),
  };
  const { weights } = await trainNetwork(examples, { seed: 1 });
  expect(naiveLoss({ ...examples, loss: "squared" }, weights)).toBeGreaterThan(0.7);
});

test("lbfgs mostly reaches a low squared error with sigmoid outputs, and reports no penalty", async () => {
  const { inputs, targets } = twoClasses(400, ([x, y]) => x + 0.5 * y * y > 0.5, { width: 20 });
  const examples = { shape: shapeOf(20, [12], 2, "logsig"), inputs, targets };
  const runs = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((seed) => trainNetwork(examples, { seed, targetLoss: 0.004 })),
  );
  // Without the fading decay, about one run in ten gets there.
  expect(runs.filter(({ stopReason }) => stopReason === "target").length).toBeGreaterThanOrEqual(4);
  expect(runs[0].loss).toBeCloseTo(naiveLoss({ ...examples, loss: "squared" }, runs[0].weights), 6);
});
