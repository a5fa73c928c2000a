/* Numbers from pycma 4.0.0:

import cma, numpy as np
ellipsoid = lambda x: 1e6 ** (np.arange(8) / 7) @ x ** 2
problems = dict(sphere=lambda x: x @ x, ellipsoid=ellipsoid, rotated=lambda x: ellipsoid(x - x.sum() / 4), rosenbrock=cma.ff.rosen)
def evaluations(f, seed):
    es = cma.CMAEvolutionStrategy([-1] * 8, 2, dict(bounds=[-5, 5], ftarget=1e-8, seed=seed, verbose=-9)).optimize(f)
    return es.countevals if es.best.f <= 1e-8 else np.inf
print("EVALUATIONS", {name: int(np.median([evaluations(f, seed) for seed in range(1, 16)])) for name, f in problems.items()})
print("POPULATIONS", {n: cma.CMAEvolutionStrategy([0] * n, 1, dict(verbose=-9)).popsize for n in [2, 8, 30, 200]})
*/
import { expect, test } from "vitest";
import { createOptimizer, minimize } from "../../src/index.js";
import { median } from "../../src/math/statistics.js";

const EVALUATIONS = { sphere: 1180, ellipsoid: 2830, rotated: 2940, rosenbrock: 3450 };
const POPULATIONS = { 2: 6, 8: 10, 30: 14, 200: 19 };

/**
 * The random numbers differ, and so does the handling of bounds. A median of 15 runs has a standard error of
 * about 4%, so the ratio of two has one of about 6%.
 */
const TOLERANCE = 0.15;

const sum = (terms) => terms.reduce((a, b) => a + b);
const ellipsoid = (x) => sum(x.map((value, k) => 1e6 ** (k / 7) * value ** 2));
const PROBLEMS = {
  sphere: (x) => sum(x.map((value) => value ** 2)),
  ellipsoid,
  // A Householder reflection couples all the coordinates, so the full covariance must be learned.
  rotated: (x) => ellipsoid(x.map((value) => value - sum(x) / 4)),
  rosenbrock: (x) => sum(x.slice(1).map((next, k) => 100 * (next - x[k] ** 2) ** 2 + (1 - x[k]) ** 2)),
};

test.each(Object.keys(PROBLEMS))("CMA-ES takes about as many evaluations as pycma on %s", async (name) => {
  // The first standard deviation is a fifth of the range, which is the recipe's 2.
  const options = { method: "cmaes", bounds: Array(8).fill([-5, 5]), start: Array(8).fill(-1), target: 1e-8 };
  const counts = [];
  for (let seed = 1; seed <= 15; seed++) {
    const { evaluations, stopReason } = await minimize(PROBLEMS[name], { ...options, seed });
    counts.push(stopReason === "target" ? evaluations : Infinity);
  }
  expect(Math.abs(median(counts) / EVALUATIONS[name] - 1)).toBeLessThan(TOLERANCE);
});

test.each(Object.entries(POPULATIONS))("its population in %s dimensions is pycma's", (dimensions, size) => {
  const bounds = Array(Number(dimensions)).fill([0, 1]);
  expect(createOptimizer({ method: "cmaes", bounds, seed: 1 }).ask()).toHaveLength(size);
});
