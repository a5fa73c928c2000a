import { expect, test } from "vitest";
import { train } from "../../src/index.js";
import { toDataset } from "../../src/io/memory.js";
import { classMetrics } from "../../src/tasks/classify/metrics.js";
import { curveMetrics, numberMetrics } from "../../src/tasks/regress/metrics.js";
import { LINEAR } from "../training/cases.js";

const predicted = (values) => values.map((prediction) => ({ prediction }));

test("balanced accuracy weighs each class alike", () => {
  const guesses = new Array(4).fill({ prediction: "a", probabilities: [0.5, 0.5] });
  expect(classMetrics([..."aaab"], guesses, [..."ab"])).toEqual({
    logLoss: Math.LN2,
    auc: 0.5,
    accuracy: 0.75,
    balancedAccuracy: 0.5,
  });
});

test("errors of 1, −1 and 2 around the values 1, 2 and 6", () => {
  const target = { kind: "numbers", names: ["y"], values: Float64Array.of(1, 2, 6) } as const;
  const guesses = [2, 1, 8].map((prediction) => ({
    prediction,
    lower: prediction - 1,
    upper: prediction + 1,
  }));
  expect(numberMetrics(target, guesses)).toEqual({
    r2: 1 - 6 / 14,
    rmse: Math.SQRT2,
    mae: 4 / 3,
    coverage: 2 / 3,
  });
});

test("several numbers get their own scores, and the mean R²", () => {
  const target = { kind: "numbers", names: ["a", "b"], values: Float64Array.of(0, 0, 2, 200) } as const;
  const { r2, targets } = numberMetrics(
    target,
    predicted([
      [0, 100],
      [2, 100],
    ]),
  );
  expect(r2).toBe(0.5);
  expect(targets).toMatchObject([
    { name: "a", r2: 1, rmse: 0 },
    { name: "b", r2: 0, rmse: 100 },
  ]);
});

test("a curve earns no R² for the shape that all cases share, and its gaps are not scored", () => {
  const targets = [
    [1, 101, null],
    [-1, 99, null],
  ].map((values) => ({ t: [0, 1, 2], values: [values] }));
  const { target } = toDataset({ rows: [[0], [0]], targets });
  const metrics = curveMetrics(
    target,
    predicted([
      [0, 200],
      [0, 200],
    ]),
    Float64Array.of(0, 2),
  );
  expect(metrics).toEqual({ r2: 0, rmse: 1, mae: 1 });
});

test("the baseline is the training majority, and labels match however they were written", async () => {
  const rows = [0, 0.1, 0.2, 0.3, 5, 5.1].map((x) => ({ x }));
  const model = await train({ rows, targets: [1, 1, 1, 1, 2, 2] }, LINEAR);
  expect(model.evaluate({ rows: rows.slice(2), targets: ["1.0", "3", "2", "2"] })).toMatchObject({
    metrics: { accuracy: 0.75 },
    baseline: { accuracy: 0.25 },
    unseenLabels: ["3"],
  });
});

test.each([1e200, 1e-200])("scores do not depend on a unit of %d", (unit) => {
  const values = Float64Array.of(1, 2, 6).map((value) => value * unit);
  const { r2, rmse } = numberMetrics(
    { kind: "numbers", names: ["y"], values },
    predicted([2 * unit, unit, 8 * unit]),
  );
  expect(r2).toBeCloseTo(1 - 6 / 14, 12);
  expect(rmse / unit).toBeCloseTo(Math.SQRT2, 12);
});

test.each([
  [["False", "True"], ["FALSE", "TRUE"], 1],
  [[false, true], ["False", "1"], 1],
  [["0.0", "1.0"], ["0", "1"], 1],
  [["01", "1"], ["1.0", "1"], 0.5],
])("the labels %j, saved again as %j, score %d", async (labels, saved, accuracy) => {
  const rows = [{ size: 1 }, { size: 9 }, { size: 2 }, { size: 8 }];
  const model = await train({ rows, targets: [...labels, ...labels] }, { seed: 1 });
  expect(model.evaluate({ rows, targets: [...saved, ...saved] }).metrics.accuracy).toBe(accuracy);
});
