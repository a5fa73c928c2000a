import fc from "fast-check";
import { expect, test } from "vitest";
import { compare, train } from "../../src/index.js";
import { meanHistory, spreadOf } from "../../src/papers/compare-summary.js";
import { plane, waves } from "../training/cases.js";

const { curves, labels } = waves(36);
const shapes = { curves, targets: labels };
const SMALL = { seed: 1, threads: 1, runs: 2, folds: 3, maxEvaluations: 600 };
const withoutTimes = (comparison) =>
  JSON.stringify(comparison, (key, value) => (key === "seconds" ? 0 : value));

test("every trainer gets exactly the budget, which only L-BFGS may leave unspent", async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 400 }), async (maxEvaluations) => {
    const { trainers } = await compare(shapes, { ...SMALL, runs: 1, maxEvaluations });
    const [backprop, pso, qpso, lbfgs] = trainers.map(({ evaluations }) => evaluations.mean);
    expect([backprop, pso, qpso]).toEqual([maxEvaluations, maxEvaluations, maxEvaluations]);
    expect(lbfgs).toBeLessThanOrEqual(maxEvaluations);
    for (const { histories, loss } of trainers) {
      expect(histories[0].evaluations.at(-1)).toBe(maxEvaluations);
      expect(histories[0].loss.at(-1)).toBe(loss.mean);
      expect(histories[0].loss).toEqual(histories[0].loss.toSorted((a, b) => b - a));
    }
  });
  await fc.assert(property, { numRuns: 8, examples: [[1]] });
});

test.each([undefined, 0.1])("all four minimise one loss, with a decay of %s", async (decay) => {
  const options = { ...SMALL, hidden: [], decay, runs: 1, maxEvaluations: 6000, test: plane(20, 2) };
  const losses = (await compare(plane(50), options)).trainers.map(({ loss }) => loss.mean);
  // A linear model's loss has a single minimum.
  for (const loss of losses) expect(loss / losses[3]).toBeCloseTo(1, 3);
});

test("a score on test data is that of the model that train would fit", async () => {
  const [data, unseen] = [plane(50), plane(40, 2)];
  const options = { hidden: [], decay: 0, seed: 1, threads: 1 };
  const { metrics, baseline } = (await train(data, options)).evaluate(unseen);
  const result = await compare(data, { ...SMALL, ...options, test: unseen });
  expect(result).toMatchObject({ task: "regress", cases: 50, heldOutCases: 40, folds: 0, weights: 3 });
  expect(result.baseline).toEqual({ r2: baseline.r2, rmse: baseline.rmse });
  expect(result.trainers[3].metrics.rmse.mean).toBeCloseTo(metrics.rmse, 3);
});

test("scores are held out: labels that can only be memorised score at chance", async () => {
  const noise = waves(80, 3, 50).curves;
  const targets = noise.map((_, i) => "ab"[i % 2]);
  const twice = { curves: [...noise, ...noise], targets: [...targets, ...targets] };
  const { trainers, heldOutCases } = await compare(twice, { ...SMALL, decay: 0 });
  expect(heldOutCases).toBe(160);
  expect(trainers[3].loss.max).toBeLessThan(Math.LN2 / 2);
  expect(trainers[3].metrics.accuracy.mean).toBeLessThan(0.68);
});

test("runs differ from each other, and the result does not depend on the threads", async () => {
  const options = { ...SMALL, maxEvaluations: 3000 };
  const one = await compare(shapes, options);
  expect(new Set(one.trainers[1].loss.values).size).toBe(2);
  expect(one.trainers[0].metrics.accuracy.mean).toBe(1);
  expect(withoutTimes(await compare(shapes, { ...options, threads: 2 }))).toBe(withoutTimes(one));
});

test("a curve can be the target", async () => {
  const result = await compare(
    { curves, targets: curves.map((curve) => ({ values: curve.toReversed() })) },
    SMALL,
  );
  expect(result.trainers[3].metrics.r2.min).toBeGreaterThan(0.8);
});

test("it reports progress, and stops on a signal", async () => {
  const controller = new AbortController();
  const fractions = [];
  const onProgress = ({ fraction }) =>
    fractions.push(fraction) === 3 && controller.abort(new Error("enough"));
  await expect(compare(shapes, { ...SMALL, signal: controller.signal, onProgress })).rejects.toThrow(
    "enough",
  );
  expect(fractions).toEqual([1 / 24, 2 / 24, 3 / 24]);
});

test.each([
  { iterations: 5 },
  { trainer: "pso" },
  { loss: "f1" },
  { model: "sliding" },
  { neurons: 8 },
  { runs: 0 },
])("refuses %j", (options) =>
  expect(compare(shapes, options)).rejects.toMatchObject({ option: Object.keys(options)[0] }),
);

test("asks for test data where no case can be held out", async () => {
  await expect(compare({ ...shapes, groups: labels.map(() => "one") })).rejects.toThrow("`test`");
});

test("a spread has the sample standard deviation", () => {
  expect(spreadOf([1, 5, 3])).toMatchObject({ mean: 3, sd: expect.closeTo(2, 12), min: 1, max: 5 });
  expect(spreadOf([4]).sd).toBe(0);
});

test("a mean history holds each loss until the next, also after a run has ended", () => {
  const histories = [
    { evaluations: [1, 3], loss: [8, 4] },
    { evaluations: [2, 4], loss: [6, 2] },
  ];
  expect(meanHistory(histories, 5)).toEqual({ evaluations: [2, 3, 4, 5], loss: [7, 5, 3, 3] });
});

test("a comparison of forecasts gives R² and RMSE, beside the seasonal naive forecast's", async () => {
  const values = Array.from({ length: 120 }, (_, k) => (k % 7) + k / 7);
  const { baseline, baselineName } = await compare(
    { curves: [values] },
    { ...SMALL, runs: 1, maxEvaluations: 100, horizon: 2, season: 7 },
  );
  expect(baseline).toEqual({ r2: expect.any(Number), rmse: expect.closeTo(1, 9) });
  expect(baselineName).toMatch(/^seasonal naive/);
});
