import { expect, test } from "vitest";
import { Algebra } from "../../src/kernels/algebra.js";

test("numbers and kernels outlast growth beyond a memory's reservation, and old views do not", () => {
  const algebra = new Algebra();
  const block = algebra.widen(algebra.store({ rows: 1, columns: 2, values: Float32Array.of(3, 4) }));
  const old = algebra.values(block);
  algebra.workspace.allocate(2 ** 25);
  expect(old.length).toBe(0);
  expect(algebra.squaredLength(block, 0)).toBe(25);
  algebra.values(block)[2] = 12;
  expect(algebra.squaredLength(block, 0)).toBe(169);
});
