import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { loadModel, parseDataset, train } from "../../src/index.js";
import { fitTrees } from "../../src/learners/trees/fit.js";
import { trees } from "../../src/learners/trees/kind.js";
import { range } from "../../src/math/matrix.js";

const STUMP = {
  learningRate: 1,
  rounds: 1,
  patience: 1,
  penalty: 0,
  leaves: 2,
  leafCases: 5,
  featureFraction: 1,
  randomThresholds: false,
};
const QUIET = { seed: 1, threads: 1 };
const list = (length, make) => Array.from({ length }, (_, i) => make(i));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;
const squares = (values) => sum(values.map((value) => (value - mean(values)) ** 2));
const matrix = (rows) => ({
  rows: rows.length,
  columns: rows[0].length,
  values: Float32Array.from(rows.flat()),
});

async function fit(
  rows,
  targets,
  settings = {},
  { loss = "squared", categories = rows[0].map(() => 0) } = {},
) {
  const data = {
    features: matrix(rows),
    targets: matrix(targets.map((y) => [y])),
    categories,
    loss,
    bins: 255,
  };
  const folds = [{ training: range(0, rows.length), heldOut: range(0, 0) }];
  const { learner } = await fitTrees(data, folds, { ...STUMP, ...settings }, QUIET);
  return { learner, predict: (some = rows) => [...trees.predict(learner, matrix(some)).values] };
}

describe("one tree", () => {
  test.each([0, 1, 2, 3])("finds feature %i among more bins than 16 bits can count", async (c) => {
    const rows = list(160, (i) => [i % 2, 39_999 - ((i >> 1) % 2), 49_999 - ((i >> 2) % 2), (i >> 3) % 2]);
    const targets = rows.map((row) => row[c] % 2);
    const { predict } = await fit(rows, targets, {}, { categories: [0, 40_000, 50_000, 0] });
    expect(predict()).toEqual(targets.map((target) => expect.closeTo(target, 5)));
  });

  test("splits as well as trying every threshold, with missing values on either side", async () => {
    const property = fc.asyncProperty(fc.integer(), fc.constantFrom(0, 0.2), async (seed, missing) => {
      const random = new Random(seed >>> 0);
      const rows = list(60, () =>
        list(3, () => (random.below(100) < 100 * missing ? Number.NaN : random.below(12))),
      );
      const targets = rows.map(([a, b]) => (a || 3) - (b > 4 ? 3 : 0) + random.normal());
      let least = squares(targets);
      for (let c = 0; c < 3; c++)
        for (let threshold = 0; threshold < 12; threshold++)
          for (const missingLeft of [false, true]) {
            const isLeft = (i) => (Number.isNaN(rows[i][c]) ? missingLeft : rows[i][c] <= threshold);
            const sides = [true, false].map((side) => targets.filter((_, i) => isLeft(i) === side));
            if (sides.every(({ length }) => length >= 5)) least = Math.min(least, sum(sides.map(squares)));
          }
      const outputs = (await fit(rows, targets)).predict();
      expect(sum(outputs.map((output, i) => (output - targets[i]) ** 2)) / least).toBeCloseTo(1, 4);
    });
    await fc.assert(property, { numRuns: 30, seed: 1 });
  });

  test.each([false, true])(
    "has leaves that are the means of at least five cases (random thresholds: %s)",
    async (randomThresholds) => {
      const random = new Random(1);
      const rows = list(300, () => [random.normal(), random.below(40)]);
      const targets = rows.map((_, i) => (i === 7 ? 1000 : random.normal()));
      const outputs = (
        await fit(rows, targets, { leaves: 48, randomThresholds }, { categories: [0, 40] })
      ).predict();
      expect(new Set(outputs).size).toBeGreaterThan(10);
      for (const value of new Set(outputs)) {
        const own = targets.filter((_, i) => outputs[i] === value);
        expect(own.length).toBeGreaterThanOrEqual(5);
        expect(value).toBeCloseTo(mean(own), 3);
      }
    },
  );

  test("parts categories in any order with one split", async () => {
    const rows = list(700, (i) => [i % 70]);
    const targets = rows.map(([category]) => Number((category * category) % 7 < 2));
    const outputs = (await fit(rows, targets, {}, { categories: [70] })).predict();
    for (const [i, output] of outputs.entries()) expect(output).toBeCloseTo(targets[i], 4);
  });
});

test.each([
  ["absolute", 0.5],
  [{ quantile: 0.9 }, 0.9],
])("the loss %j finds its quantile of skewed noise", async (loss, level) => {
  const rows = list(2000, (i) => [i % 2]);
  const targets = rows.map(([x], i) => (1 + 4 * x) * -Math.log(1 - ((i >> 1) + 0.5) / 1000));
  const { predict } = await fit(rows, targets, { rounds: 20, learningRate: 0.5 }, { loss });
  const [low, high] = predict([[0], [1]]);
  expect(low).toBeCloseTo(-Math.log(1 - level), 1);
  expect(high).toBeCloseTo(-5 * Math.log(1 - level), 1);
});

test("stored trees that point outside themselves are refused", async () => {
  const { learner } = await fit(
    list(20, (i) => [i]),
    list(20, (i) => Number(i > 9)),
  );
  const changed = (key, at, value) => ({ ...learner, [key]: learner[key].with(at, value) });
  expect(v.is(trees.schema, learner)).toBe(true);
  for (const bad of [
    ["nodes", 1, 2],
    ["nodes", 1, -1],
    ["nodes", 0, 4],
    ["nodes", 0, 2],
    ["trees", 0, 3],
    ["trees", 1, 1],
  ])
    expect(v.is(trees.schema, changed(...bad))).toBe(false);
});

describe("the default model", () => {
  const r2 = (model, { rows, targets }) =>
    1 - sum(model.predict({ rows }).map((y, i) => (y - targets[i]) ** 2)) / squares(targets);

  test("uses a column of 1,000 categories", async () => {
    const random = new Random(1);
    const effects = list(1000, () => random.normal());
    const shops = (count) => {
      const rows = list(count, (i) => ({ shop: `s${i % 1000}`, price: random.normal() }));
      return { rows, targets: rows.map((_, i) => effects[i % 1000] + 0.1 * random.normal()) };
    };
    expect(r2(await train(shops(10_000), QUIET), shops(1000))).toBeGreaterThan(0.9);
  });

  test("learns weekday, season and trend from a date", async () => {
    const random = new Random(1);
    const orders = (count) => {
      const lines = list(count, () => {
        const day = random.below(730);
        const date = new Date(Date.UTC(2022, 0, 1 + day));
        const days = 3 * Number(date.getUTCDay() === 5) + Math.sin((2 * Math.PI * day) / 365) + day / 300;
        return `${date.toISOString().slice(0, 10)},${random.below(50)},${days + 0.1 * random.normal()}`;
      });
      return parseDataset(["ordered,weight,days", ...lines].join("\n"), { target: "days" });
    };
    const model = await train(await orders(600), QUIET);
    expect(model.evaluate(await orders(200)).metrics.rmse).toBeLessThan(0.2);
  });
});

test.each([
  ["spans 15 orders of magnitude", (u) => 10 ** (15 * u - 6)],
  ["lies far from 0", (u) => 1e12 + 100 * u],
])("trees resolve the whole of a column that %s", async (_, measure) => {
  const places = list(600, (i) => i / 600);
  const data = { rows: places.map((u) => ({ x: measure(u) })), targets: places.map((u) => Math.sin(12 * u)) };
  expect((await train(data, { model: "trees", ...QUIET })).evaluate(data).metrics.r2).toBeGreaterThan(0.99);
});

test("trees are the same on any number of threads, and after saving", async () => {
  const random = new Random(1);
  const rows = list(2500, () => Object.fromEntries([..."abcdefghi"].map((name) => [name, random.normal()])));
  const data = { rows, targets: rows.map(({ a, b }) => (a * b > 0 ? "same" : a > 0 ? "first" : "second")) };
  const { train: built } = await import("../../dist/index.js");
  const [one, two] = await Promise.all(
    [1, 2].map((threads) => built(data, { model: "trees", iterations: 30, seed: 1, threads })),
  );
  expect(loadModel(JSON.stringify(two)).predictInDetail({ rows })).toEqual(one.predictInDetail({ rows }));
  expect(one.evaluate(data).metrics.accuracy).toBeGreaterThan(0.95);
});

test("trees alone learn from a tiny table", async () => {
  const data = { rows: list(21, (x) => ({ x })), targets: list(21, (x) => "abc"[Math.floor(x / 7)]) };
  const model = await train(data, { model: "trees", ...QUIET });
  expect(model.predict({ rows: [{ x: 2 }, { x: 10 }, { x: 18 }] })).toEqual(["a", "b", "c"]);
});

test.each([
  ["alone", undefined],
  ["beside a plain column", list(60, (i) => ({ batch: i % 7 }))],
])("trees alone learn from curves %s", async (_, rows) => {
  const curves = list(60, (i) => list(9, (k) => Math.sin(i * k) + (i % 2 ? k : -k)));
  const data = { curves, rows, targets: list(60, (i) => "ab"[i % 2]) };
  expect((await train(data, { model: "trees", ...QUIET })).evaluate(data).metrics.accuracy).toBe(1);
});

test("trees learn from the latest stretch of a log, which chose their rounds", async () => {
  const load = list(600, (k) => Math.sin(k / 5) + (k > 500 ? 5 : 0));
  const log = { curves: [load], targets: [load.map((value) => 3 * value)] };
  const model = await train(log, { model: "trees", task: "regress", window: 4, ...QUIET });
  expect(model.evaluate(log).metrics.r2).toBeGreaterThan(0.95);
});
