import { expect, test } from "vitest";
import { fRatioScales } from "../../src/tasks/supervised/f-ratio.js";

test("an output's scale follows the variance between classes over the variance within them", () => {
  // Between and within: 0 and 1 in the first column, 0.36 and 0.64 in the second. Chance adds 1/4 between.
  const values = Float32Array.of(1, 1.4, -1, -0.2, 1, 0.2, -1, -1.4);
  const [idle, telling] = fRatioScales({ rows: 4, columns: 2, values }, Int32Array.of(0, 0, 2, 2));
  expect(telling / idle).toBeCloseTo(((0.36 + 0.25) / (0.64 + 0.05) / (0.25 / 1.05)) ** 0.75, 5);
  expect(Math.hypot(idle, telling) / Math.SQRT2).toBeCloseTo(0.5, 9);
});
