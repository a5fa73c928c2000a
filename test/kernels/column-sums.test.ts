import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { columnSums } from "../../src/kernels/column-sums.js";

test("sums the chosen rows and their squares as a plain loop does", () => {
  const check = (columns, chosen, seed) => {
    const random = new Random(seed);
    const values = new Float32Array(10 * columns).map(() => random.normal());
    const total = (power) =>
      Array.from({ length: columns }, (_, j) =>
        chosen.reduce((sum, i) => sum + values[i * columns + j] ** power, 0),
      );
    const { sums, squares } = columnSums({ rows: 10, columns, values }, Int32Array.from(chosen));
    expect([[...sums], [...squares]]).toEqual([total(1), total(2)]);
  };
  fc.assert(fc.property(fc.nat(30), fc.array(fc.nat(9)), fc.nat(), check), { seed: 1, numRuns: 50 });
});
