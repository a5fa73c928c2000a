import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { Random } from "../../dist/common/random.js";
import { Algebra } from "../../dist/kernels/algebra.js";
import { exactRidge } from "../../dist/learners/ridge/fit.js";
import { factorize } from "../../dist/parallel/algebra.js";
import { withPool } from "../../dist/parallel/pool.js";
import { enableThreads } from "../../dist/threads/enable.js";
import { startWorkers } from "../support/workers.js";

enableThreads();

async function algebraOn(threads) {
  await startWorkers(withPool, threads);
  return Object.assign(new Algebra(), { threads });
}

function coarseMatrix(seed, rows, columns) {
  const random = new Random(seed);
  const values = Float32Array.from({ length: rows * columns }, () => (random.below(513) - 256) / 64);
  return { rows, columns, values };
}

// The sizes fall on, just before and just after the edges of panels, and the last is large enough for threads.
test.each([4, 60, 64, 68, 128, 132, 520])("a system of %d unknowns is factorised", async (size) => {
  const algebra = await algebraOn(3);
  const rows = coarseMatrix(size, size + 8, size + 8);
  const x = Matrix.from1DArray(rows.rows, rows.columns, [...rows.values]);
  const gram = x.mmul(x.transpose()).add(Matrix.eye(size + 8));
  const system = algebra.zeros(size + 8, size);
  const at = (i, j) => (i * system.ld) / 8 + j;
  const before = algebra.values(system);
  for (let i = 0; i < size + 8; i++) for (let j = 0; j < size; j++) before[at(i, j)] = gram.get(i, j);
  await factorize(algebra, system);
  // The right-hand sides, once solved, are the next rows of the larger matrix's factor.
  const expected = new CholeskyDecomposition(gram).lowerTriangularMatrix;
  const after = algebra.values(system);
  let gap = 0;
  for (let i = 0; i < size + 8; i++)
    for (let j = 0; j < Math.min(i + 1, size); j++)
      gap = Math.max(gap, Math.abs(after[at(i, j)] - expected.get(i, j)));
  expect(gap).toBeLessThan(1e-9);
});

test.each([
  ["dual", 601, 2500],
  ["primal", 2100, 701],
])("the %s form gives the same bits on any number of threads", async (_form, rows, columns) => {
  const features = { ...coarseMatrix(1, rows, columns), coarse: (columns - 300) & ~3 };
  const targets = coarseMatrix(2, rows, 70);
  const cases = Int32Array.from({ length: rows }, (_, i) => i);
  const groups = [cases.subarray(0, 400), ...Array.from(cases.subarray(400), (i) => Int32Array.of(i))];
  const results = [];
  for (const threads of [1, 2, 3]) {
    const algebra = await algebraOn(threads);
    const ridge = await exactRidge(algebra, features, targets);
    const arrays = [(await ridge.leaveOut(0.1, groups)).values, (await ridge.solve(0.1)).weights];
    expect(arrays.every((array) => array.every(Number.isFinite))).toBe(true);
    expect(algebra.workspace.f64(0, 1).buffer instanceof SharedArrayBuffer).toBe(threads > 1);
    results.push(Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer))));
  }
  expect(results.map((result) => result.equals(results[0]))).toEqual([true, true, true]);
});
