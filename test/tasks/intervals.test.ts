import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { fitErrorsOfNumbers } from "../../src/ensemble/calibrate.js";
import { fitLocalErrors } from "../../src/ensemble/fit-local-errors.js";
import { offsetAt, signedQuantile } from "../../src/ensemble/local-errors.js";
import { evidentLimits } from "../../src/features/targets/limits.js";
import { exportOnnx, loadModel, train } from "../../src/index.js";
import { toDataset } from "../../src/io/memory.js";
import { range, zeros } from "../../src/math/matrix.js";
import { predictionTable } from "../../src/model/table.js";
import { runOnnx } from "../export/onnx-runtime.js";
import { LINEAR, plane, waves } from "../training/cases.js";

const OPTIONS = { task: "regress", seed: 1, threads: 1 } as const;

function quantileAt({ predictions, errors }, level, prediction) {
  const offsets = Float64Array.from(errors, (own) => signedQuantile(own, level));
  return prediction + offsetAt({ predictions, offsets }, prediction);
}

test("where noise is exponential and grows with the prediction, the quantiles are its own", () => {
  const random = new Random(1);
  const cases = Array.from({ length: 20_000 }, () => {
    const prediction = 1 + 9 * random.uniform();
    return { prediction, error: prediction * (-Math.log(random.uniform()) - 1) };
  });
  const fitted = fitLocalErrors(cases);
  // A bin has about 900 cases, so these quantiles have a standard error of about 5%.
  for (const prediction of [2, 5, 9])
    for (const level of [0.5, 0.95])
      expect(
        Math.abs(quantileAt(fitted, level, prediction) / (prediction * -Math.log(1 - level)) - 1),
      ).toBeLessThan(0.15);
});

test.each([
  ["alike", () => 1],
  ["growing", (prediction) => 0.2 + prediction],
])("on 30 cases with noise %s, 90%% intervals hold about 90%%", (_, noiseAt) => {
  const random = new Random(2);
  const draw = (count) =>
    Array.from({ length: count }, () => random.uniform()).map((prediction) => ({
      prediction,
      error: noiseAt(prediction) * random.normal(),
    }));
  let held = 0;
  for (let run = 0; run < 300; run++) {
    const fitted = fitLocalErrors(draw(30));
    for (const { prediction, error } of draw(20)) {
      const [lower, upper] = [0.05, 0.95].map((level) => quantileAt(fitted, level, prediction));
      held += Number(lower <= prediction + error && prediction + error <= upper);
    }
  }
  expect(Math.abs(held / 6000 - 0.9)).toBeLessThan(0.03);
});

test("errors that chose the model are enlarged, the more the fewer they are", () => {
  const decoder = { kind: "numbers", names: ["y"], means: Float64Array.of(0), scales: Float64Array.of(1) };
  const actual = [Float64Array.from(plane(20).targets)];
  const part = { task: { decoder }, cases: range(0, 20), outputs: zeros(20, 1) };
  const [plain, enlarged] = [false, true].map((choseModel) => {
    const { localErrors } = fitErrorsOfNumbers(actual, actual.map(evidentLimits), [{ ...part, choseModel }]);
    return quantileAt(localErrors[0], 0.95, 0);
  });
  expect(enlarged / plain).toBeCloseTo(1.25, 12);
});

test("leave-one-out means, which fall as their cases rise, give one bin", () => {
  const { targets } = plane(200);
  const sum = targets.reduce((a, b) => a + b);
  const cases = targets.map((value) => ({
    prediction: (sum - value) / 199,
    error: value - (sum - value) / 199,
  }));
  expect(fitLocalErrors(cases).predictions).toHaveLength(1);
});

test("quantiles are finite and never cross, whatever the errors", () => {
  const number = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.double({ min: -1e6, max: 1e6, noNaN: true }));
  const cases = fc.array(fc.record({ prediction: number, error: number }), {
    minLength: 1,
    maxLength: 150,
    size: "max",
  });
  const level = fc.double({ min: 1e-9, max: 1 - 1e-9, noNaN: true });
  const property = fc.property(cases, level, level, number, (held, a, b, prediction) => {
    const fitted = fitLocalErrors(held);
    const [low, high] = [Math.min(a, b), Math.max(a, b)].map((own) => quantileAt(fitted, own, prediction));
    expect(Number.isFinite(low + high)).toBe(true);
    expect(low).toBeLessThanOrEqual(high);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ["either sign", [-1, 0.5, 3], [-Infinity, Infinity]],
  ["never negative", [2, 3, Number.NaN, 40], [0, Infinity]],
  ["never positive", [-2, -3], [-Infinity, 0]],
  ["a proportion", [0.2, 0.9], [0, 1]],
  ["merely small", [0.02, 0.1], [0, Infinity]],
  ["a cap", [3, 60, 125, 125, 125, 125, 125], [0, 125]],
  ["a floor", [-5, -5, -5, -5, -5, 1, 7], [-5, Infinity]],
  ["replicated standards", [10, 20, 30].flatMap((value) => new Array(6).fill(value)), [0, Infinity]],
  ["ratings", [1, 2, 3, 4, 5].flatMap((value) => new Array(6).fill(value)), [1, 5]],
  ["a constant", new Array(6).fill(2.5), [2.5, 2.5]],
  ["a few equal", [3, 60, 125, 125], [0, Infinity]],
])("limits: %s", (_, values, limits) =>
  expect([...evidentLimits(Float64Array.from(values))]).toEqual(limits),
);

const random = new Random(3);
const rows = Array.from({ length: 600 }, () => ({ x: 10 * random.uniform() }));
const lives = rows.map(({ x }) => Math.min(80, Math.max(0, 10 * x * (1 + 0.2 * random.normal()))));
const far = { rows: [-50, 0, 1, 3, 6, 10, 50].map((x) => ({ x })) };

test("a short life has a narrower interval than a long one, and nothing passes 0 or the cap", async () => {
  const model = loadModel(JSON.stringify(await train({ rows, targets: lives }, OPTIONS)));
  const details = model.predictInDetail(far, { quantiles: [0.001, 0.05, 0.95, 0.999] });
  expect(details.map(({ prediction }) => prediction)).toEqual(model.predict(far));
  for (const { lower, prediction, upper, quantiles } of details) {
    const ascending = [0, quantiles[0], lower, prediction, upper, quantiles[3], 80];
    expect(ascending).toEqual(ascending.toSorted((a, b) => a - b));
  }
  const [short, long] = [details[2], details[4]];
  expect(short.upper - short.lower).toBeLessThan((long.upper - long.lower) / 3);
  expect(long.quantiles[1]).toBeCloseTo(long.lower, 9);
  expect(long.quantiles[2]).toBeCloseTo(long.upper, 9);
});

test("ONNX gives the same limits and intervals, for targets with different bins", async () => {
  const targets = lives.map((life, i) => [life, i % 4 ? Number.NaN : rows[i].x - 5 + random.normal()]);
  const model = await train({ rows, targets }, LINEAR);
  const outputs = await runOnnx((await exportOnnx(model)).bytes, { input: far.rows.map(({ x }) => [x]) });
  for (const [i, own] of model.predictInDetail(far).entries())
    for (const key of ["prediction", "lower", "upper"])
      expect(outputs[key][i]).toEqual(own[key].map((value) => expect.closeTo(value, 3)));
});

test("a table has a column for each quantile, in the order asked for", async () => {
  const model = await train(plane(50), LINEAR);
  const options = { quantiles: [0.5, 0.1] };
  const { header, blocks } = predictionTable(model, toDataset(plane(1)), options);
  expect(header.join()).toBe("case,prediction,lower,upper,quantile_0.5,quantile_0.1,novelty");
  expect([...blocks][0][0].slice(4, 6)).toEqual(model.predictInDetail(plane(1), options)[0].quantiles);
});

test("quantiles are refused where they mean nothing", async () => {
  const { curves, labels } = waves(12);
  const classifier = await train({ curves, targets: labels }, { seed: 1, threads: 1 });
  expect(() => classifier.predictInDetail({ curves }, { quantiles: [0.5] })).toThrow(/has intervals/);
  const model = await train(plane(20), { ...LINEAR, calibrate: false });
  expect(() => model.predictInDetail(plane(1), { quantiles: [0.5] })).toThrow(/has intervals/);
  expect(() => model.predictInDetail(plane(1), { quantiles: [50] })).toThrow(/between 0 and 1/);
});

test("a sample above the highest of some replicated standards is not capped at it", async () => {
  const targets = [10, 20, 30, 40].flatMap((value) => new Array(6).fill(value));
  const standards = targets.map((value, i) => ({ absorbance: value / 50 + 0.004 * Math.sin(i) }));
  const model = await train({ rows: standards, targets }, { ...OPTIONS, hidden: [] });
  expect(model.predict({ rows: [{ absorbance: 1 }] })[0]).toBeCloseTo(50, 0);
});

test("a forecast's quantiles are on its own level, and the truth falls below each as often as it says", async () => {
  const steps = new Random(7);
  const walk = [1000];
  while (walk.length < 1500) walk.push(walk.at(-1) + steps.normal());
  const model = await train({ curves: [walk] }, { window: 8, horizon: 4, seed: 1, threads: 1 });
  const [{ prediction, lower, upper, quantiles }] = model.forecast(
    { curves: [walk] },
    { quantiles: [0.95, 0.5, 0.05, 0.8413] },
  );
  prediction.forEach((value, k) => {
    for (const [q, end] of [upper[k], value, lower[k]].entries()) expect(quantiles[q][k]).toBeCloseTo(end, 9);
    // After k + 1 unit steps, the normal quantile 0.8413 lies √(k + 1) above the last value.
    expect(Math.abs((quantiles[3][k] - walk.at(-1)) / Math.sqrt(k + 1) - 1)).toBeLessThan(0.15);
  });
});
