import { expect, test } from "vitest";
import { makeFolds } from "../../src/data/splits.js";
import { crossValidate } from "../../src/index.js";
import { foldsForScore } from "../../src/training/enough-folds.js";
import { trainAndScore } from "../../src/training/train-and-score.js";

const numbered = (length, of) => Int32Array.from({ length }, (_, i) => of(i));

test.each([
  ["few cases", { groups: numbered(2000, (i) => i) }, 5],
  ["many cases", { groups: numbered(5000, (i) => i) }, 2],
  ["many cases in few groups", { groups: numbered(5000, (i) => i % 50) }, 5],
  ["even classes", { groups: numbered(10_000, (i) => i), classes: numbered(10_000, (i) => i % 4) }, 1],
  [
    "a small class",
    { groups: numbered(10_000, (i) => i), classes: numbered(10_000, (i) => Number(i < 400)) },
    3,
  ],
  [
    "a rare class",
    { groups: numbered(10_000, (i) => i), classes: numbered(10_000, (i) => Number(i < 50)) },
    5,
  ],
])("the folds that a score needs on %s", (_, cases, count) => {
  const folds = makeFolds({ ...cases, seed: 1 }, 5);
  expect(foldsForScore(folds, cases)).toEqual(folds.slice(0, count));
});

test("training stops early with the same held-out predictions, unless folds are asked for", async () => {
  const rows = Array.from({ length: 5000 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
  const data = { rows, targets: rows.map(([a, b], i) => a - b + Math.sin(7 * i) / 9) };
  const options = { model: "feedforward", hidden: 2, iterations: 3, calibrate: false, seed: 1, threads: 1 };
  const whole = await crossValidate(data, options);
  const { evaluation } = await trainAndScore(data, options);
  expect([whole.folds, evaluation.folds, evaluation.predictions.length]).toEqual([5, 2, 2000]);
  const all = new Set(whole.predictions.map((one) => JSON.stringify(one)));
  expect(evaluation.predictions.filter((one) => !all.has(JSON.stringify(one)))).toEqual([]);
  expect((await trainAndScore(data, { ...options, folds: 5 })).evaluation).toEqual(whole);
});
