import { expect, test } from "vitest";
import { steps } from "../../src/features/steps.js";
import { fromCases } from "../../src/io/memory.js";

const unscaled = { mean: 0, scale: 1, filter: [1] };

test.each([
  [4, [1, 10, 2, 20, 3, Number.NaN, 4, Number.NaN]],
  [2, [1.5, 15, 3.5, Number.NaN]],
])("in %d steps, a sensor that lacks the last rows stays in step with the others", (count, expected) => {
  const cases = fromCases({
    curves: [
      [
        [1, 2, 3, 4],
        [10, 20, null, null],
      ],
    ],
  });
  const { values } = steps.encode({ kind: "steps", steps: count, channels: [unscaled, unscaled] }, cases);
  expect([...values]).toEqual(expected);
});
