import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { findGroups } from "../../src/data/groups.js";
import { makeFolds } from "../../src/data/splits.js";
import { crossValidate, train } from "../../src/index.js";
import { toDataset } from "../../src/io/memory.js";
import { studyOf } from "../../src/training/train.js";
import { LINEAR, plane, QUICK, waves } from "./cases.js";

test("folds hold every case out once, and never part a group", () => {
  const cases = fc.array(fc.tuple(fc.nat(12), fc.nat(3)), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(cases, fc.integer({ min: 2, max: 7 }), fc.nat(), (pairs, count, seed) => {
      const [groups, classes] = [0, 1].map((k) => Int32Array.from(pairs, (pair) => pair[k]));
      const folds = makeFolds({ groups, classes, seed }, count);
      const distinct = new Set(groups).size;
      expect(folds).toHaveLength(distinct < 2 ? 0 : Math.min(count, distinct));
      if (distinct < 2) return;
      expect(folds.flatMap(({ heldOut }) => [...heldOut]).sort((a, b) => a - b)).toEqual([...pairs.keys()]);
      for (const { training, heldOut } of folds) {
        expect(heldOut.length).toBeGreaterThan(0);
        expect(training.length + heldOut.length).toBe(pairs.length);
        expect(training.some((i) => heldOut.some((k) => groups[k] === groups[i]))).toBe(false);
      }
    }),
  );
});

test("a rare class is spread over the folds", () => {
  const classes = Int32Array.from({ length: 100 }, (_, i) => Number(i >= 95));
  const folds = makeFolds({ groups: classes.map((_, i) => i), classes, seed: 3 }, 5);
  expect(folds.map(({ heldOut }) => heldOut.filter((i) => classes[i] === 1).length)).toEqual([1, 1, 1, 1, 1]);
});

test("ids, groups and duplicates join cases, also through each other", () => {
  const curves = [
    [1, 2],
    [3, 4],
    [3, 4],
    [5, 6],
    [7, 8],
    [2, 1],
    [-1, -2],
  ];
  const ids = ["a", "a", "b", "c", "d", "e", "f"];
  const groups = ["p", "q", "r", "r", "s", "t", "u"];
  expect([...findGroups(toDataset({ curves, ids, groups }))]).toEqual([0, 0, 0, 0, 1, 2, 3]);
});

test("copied curves are joined whatever stands beside them, unless they are a few settings", () => {
  const groupsOf = (distinct) => {
    const curves = Array.from({ length: 36 }, (_, i) => [i % distinct, 1, 2, 3, 4, 5, 6, 7]);
    return new Set(findGroups(toDataset({ curves, rows: curves.map((_, i) => ({ heat: i / 7 })) }))).size;
  };
  expect([groupsOf(12), groupsOf(3)]).toEqual([12, 36]);
});

test("copied table rows are joined, but not rows that coincide by chance", () => {
  const { rows } = plane(30);
  expect(new Set(findGroups(toDataset({ rows: [...rows, ...rows] }))).size).toBe(30);
  const coarse = rows.map(({ x, z }) => ({ x: x > 0, z: z > 0 }));
  expect(new Set(findGroups(toDataset({ rows: coarse }))).size).toBe(30);
});

test.each(["duplicates", "ids", "groups"])(
  "repeated scans with random labels score at chance: %s",
  async (by) => {
    const random = new Random(4);
    const samples = Array.from({ length: 40 }, () => Array.from({ length: 16 }, () => random.normal()));
    const owners = Array.from({ length: 160 }, (_, i) => i % 40);
    const jitter = by === "duplicates" ? 0 : 0.01;
    const curves = owners.map((owner) => samples[owner].map((x) => x + jitter * random.normal()));
    const data = { curves, targets: owners.map((owner) => "ab"[owner % 2]), ...(jitter && { [by]: owners }) };
    expect((await train(data, QUICK)).evaluate(data).metrics.accuracy).toBe(1);
    expect((await crossValidate(data, QUICK)).metrics.accuracy).toBeLessThan(0.75);
  },
);

test("held-out predictions name their cases, and add up to the scores", async () => {
  const { rows, targets } = plane(60);
  const result = await crossValidate({ rows, targets: [null, ...targets.slice(1)] }, LINEAR);
  expect(result).toMatchObject({ task: "regress", cases: 59, skipped: 1, folds: 5, seed: 1 });
  expect(result.predictions.map(({ index, actual }) => [index, actual])).toEqual(
    [...targets.entries()].slice(1),
  );
  const squares = result.predictions.reduce(
    (sum, { actual, prediction }) => sum + (actual - prediction) ** 2,
    0,
  );
  expect(result.metrics.rmse).toBeCloseTo(Math.sqrt(squares / 59), 10);
  expect(result.baseline.r2).toBeLessThan(0);
});

test("large data runs only the folds that a steady score needs", async () => {
  expect(await crossValidate(plane(15_000), LINEAR)).toMatchObject({ folds: 2, cases: 6000 });
});

test.each([
  ["calibration", { ...QUICK, trainer: "pso", iterations: 400 }],
  ["the default model's fit", { seed: 1, threads: 1, folds: 3 }],
])("threads, and running folds with %s, change nothing", async (_, options) => {
  const { curves, labels } = waves(300, 1, 2);
  const data = { curves, targets: labels };
  const expected = [(await train(data, options)).toJSON(), await crossValidate(data, options)];
  for (const willCrossValidate of [false, true]) {
    const study = await studyOf(data, { ...options, threads: 2 });
    const model = await study.train({ willCrossValidate });
    expect([model.toJSON(), await study.crossValidate()]).toEqual(expected);
  }
});

test("one group cannot be cross-validated, but can be trained on", async () => {
  const data = { ...plane(20), groups: new Array(20).fill("site") };
  await expect(crossValidate(data, LINEAR)).rejects.toThrow(/No case can be held out/);
  expect((await train(data, LINEAR)).predictInDetail(data)[0]).toEqual({
    prediction: expect.any(Number),
    novelty: expect.any(Number),
  });
});

test("one optimiser object serves one fit, since it would carry held-out cases into the next", async () => {
  let asked = 0;
  const trainer = { ask: () => [new Array(3).fill(asked++ / 100)], tell: () => {} };
  const data = {
    rows: plane(20).rows.map((row) => Object.values(row).slice(0, 2)),
    targets: plane(20).targets,
  };
  const options = { hidden: 0, trainer, maxEvaluations: 10 } as object;
  await train(data, options);
  expect(asked).toBe(10);
  await expect(crossValidate(data, options)).rejects.toThrow(/each fit needs an optimiser of its own/);
});
