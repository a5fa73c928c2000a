import { expect, test } from "vitest";
import { compare, crossValidate, loadModel, modelReport, train } from "../../src/index.js";
import { LINEAR, plane } from "../training/cases.js";

const { rows, targets: first } = plane(120);
const second = plane(120, 5).targets.map((noise, i) => 100 + 10 * rows[i].z + noise / 4);
// No case has both.
const data = {
  rows,
  targets: rows.map((_, i) => (i % 3 ? [first[i], Number.NaN] : [Number.NaN, second[i]])),
};
const fresh = { rows: plane(5, 2).rows };
const DEFAULT = { task: "regress", seed: 1, threads: 1 } as const;

test.each(["auto", "trees"])(
  "each target gets the prediction and interval that it would alone: %s",
  async (kind) => {
    const options = { ...DEFAULT, model: kind };
    const model = loadModel(JSON.stringify(await train(data, options)));
    expect(model.training).toMatchObject({ cases: 120, skipped: 0 });
    const together = model.predictInDetail(fresh);
    for (const k of [0, 1]) {
      const alone = await train({ rows, targets: data.targets.map((both) => both[k]) }, options);
      for (const [i, own] of alone.predictInDetail(fresh).entries())
        for (const key of ["prediction", "lower", "upper"])
          expect(together[i][key][k]).toBeCloseTo(own[key], 4);
    }
  },
);

test.each([DEFAULT, LINEAR])("each is scored on the cases that have it (%#)", async (options) => {
  const { metrics, predictions } = await crossValidate(data, options);
  expect(metrics.targets.map(({ cases }) => cases)).toEqual([80, 40]);
  const errors = predictions
    .filter(({ index }) => index % 3)
    .map((one) => one.prediction[0] - first[one.index]);
  expect(metrics.targets[0].rmse).toBeCloseTo(Math.hypot(...errors) / Math.sqrt(80), 9);
  expect(metrics.r2).toBeGreaterThan(0.85);
});

test("a target that no scored case has is left out of the scores and the report", async () => {
  const model = await train(data, LINEAR);
  const test = { rows, targets: first.map((value) => [value, Number.NaN]) };
  const evaluation = model.evaluate(test);
  expect(evaluation.metrics.r2).toBe(evaluation.metrics.targets[0].r2);
  expect(evaluation.metrics.coverage).toBeGreaterThan(0.8);
  const page = await modelReport(model, { data, test, evaluation });
  expect(page.replace(/<script.*?<\/script>/gs, "")).not.toContain("NaN");
});

test("a target with one value is refused by name", async () => {
  const targets = first.map((value, i) => [value, i === 0 ? 1 : Number.NaN]);
  await expect(train({ rows, targets }, DEFAULT)).rejects.toThrow(/at least 2 values of ".*", but has 1/);
});

test("trainers are compared on one network, which learns from the complete cases", async () => {
  const targets = first.map((value, i) => [value, i % 3 ? second[i] : Number.NaN]);
  const { trainers } = await compare({ rows, targets }, { ...LINEAR, runs: 1, maxEvaluations: 200 });
  expect(trainers.find(({ trainer }) => trainer === "lbfgs").metrics.r2.mean).toBeGreaterThan(0.85);
  await expect(compare(data, LINEAR)).rejects.toThrow(/cases that have every target/);
});
