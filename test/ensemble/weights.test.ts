import { expect, test } from "vitest";
import { chooseWeights } from "../../src/ensemble/weights.js";

const column = (...values) => ({ rows: values.length, columns: 1, values: Float32Array.from(values) });
const zero = column(0, 0, 0);

test("models with unrelated errors weigh in inverse proportion to their squared errors plus penalties", () => {
  const models = [column(1, 0, 0), column(0, 2, 0)];
  expect(chooseWeights(models, zero, [0, 0])[0]).toBeCloseTo(4 / 5, 9);
  expect(chooseWeights(models, zero, [0, 5])[0]).toBeCloseTo(9 / 10, 9);
});

test("a model that repeats another's errors, only larger, or that would get a sliver, gets nothing", () => {
  expect(chooseWeights([column(1, 1, 0), column(2, 2, 0), column(0, 0, 30)], zero, [0, 0, 0])).toEqual([
    1, 0, 0,
  ]);
});
