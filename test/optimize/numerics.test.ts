import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../src/common/random.js";
import { GaussianKernel } from "../../src/kernels/gaussian.js";
import { seedGenerator } from "../../src/kernels/sampling.js";
import { factorizeInto, solve } from "../../src/math/cholesky.js";
import { dot } from "../../src/math/statistics.js";
import { norm, vertex } from "../../src/optimize/samplers/local/algebra.js";
import { Lbfgs } from "../../src/optimize/samplers/local/lbfgs.js";
import { quadraticStep } from "../../src/optimize/samplers/local/quadratic-step.js";
import { rank } from "../../src/optimize/samplers/stages/ranking.js";
import { rosenbrock } from "./support.js";

const normals = (length, random) => Float64Array.from({ length }, () => random.normal());
const total = (count, term) => Array.from({ length: count }, (_, k) => term(k)).reduce((a, b) => a + b, 0);
const size = fc.integer({ min: 1, max: 9 });

describe("the Gaussian kernel", () => {
  function kernelOf(n, samples, random) {
    const kernel = new GaussianKernel(n, samples, true);
    kernel.generator.set(seedGenerator(random));
    return kernel;
  }

  it("draws standard normal numbers", () => {
    const kernel = kernelOf(1, 200_000, new Random(1));
    kernel.draw();
    const { draws } = kernel;
    const below = (limit) => draws.filter((z) => z < limit).length / draws.length;
    // The normal distribution function, to within four standard errors.
    for (const [limit, share] of [
      [-2, 0.02275],
      [-1, 0.15866],
      [0, 0.5],
      [0.5, 0.69146],
      [3, 0.99865],
    ]) {
      expect(Math.abs(below(limit) - share)).toBeLessThan(
        4 * Math.sqrt((share * (1 - share)) / draws.length),
      );
    }
    for (const lag of [1, 2, 4])
      expect(Math.abs(dot(draws.subarray(lag), draws)) / draws.length).toBeLessThan(0.01);
  });

  it("multiplies, averages and accumulates as plain loops do", () => {
    fc.assert(
      fc.property(size, size, fc.nat(), (n, samples, seed) => {
        const random = new Random(seed);
        const kernel = kernelOf(n, samples, random);
        const { draws, steps, factor, weights, covariance, stride } = kernel;
        factor.set(normals(n * n, random).map((value, k) => (k % n <= k / n ? value : 0)));
        weights.set(normals(samples, random));
        covariance.fill(1);
        kernel.draw();
        kernel.average();
        kernel.accumulate();
        const step = (i, s) => total(i + 1, (j) => factor[i * n + j] * draws[j * stride + s]);
        for (let i = 0; i < n; i++) {
          for (let s = 0; s < samples; s++) expect(steps[i * stride + s]).toBeCloseTo(step(i, s), 10);
          expect(kernel.meanStep[i]).toBeCloseTo(
            total(samples, (s) => weights[s] * step(i, s)),
            10,
          );
          for (let j = 0; j < n; j++) {
            const added = j > i ? 0 : total(samples, (s) => weights[s] * step(i, s) * step(j, s));
            expect(covariance[i * n + j]).toBeCloseTo(1 + added, 9);
          }
        }
      }),
    );
  });
});

it("solves positive definite equations, and recognises others", () => {
  const factor = new Float64Array(9);
  expect(factorizeInto(Float64Array.of(4, 12, -16, 12, 37, -43, -16, -43, 98), 3, factor)).toBe(true);
  expect([...factor]).toEqual([2, 0, 0, 6, 1, 0, -8, 5, 3]);
  const b = Float64Array.of(-20, -43, 192);
  solve(factor, b);
  expect([...b]).toEqual([1, 2, 3]);
  expect(factorizeInto(Float64Array.of(1, 2, 2, 1), 2, factor)).toBe(false);
});

it("finds the bottom of a parabola", () => {
  const xs = [-1, 0.5, 4];
  expect(
    vertex(
      xs,
      xs.map((x) => 3 * (x - 0.8) ** 2 + 7),
    ),
  ).toBeCloseTo(0.8, 12);
  expect(vertex(xs, [1, 0, Infinity])).toBe(0.5);
});

it("ranks by violation, then cost, then order", () => {
  const level = fc.constantFrom(0, 1, 2.5, Infinity);
  fc.assert(
    fc.property(fc.array(fc.tuple(level, level), { minLength: 1, maxLength: 60, size: "max" }), (rows) => {
      const [violations, costs] = [0, 1].map((k) => Float64Array.from(rows, (row) => row[k]));
      const byCost = [...rows.keys()].sort((a, b) => costs[a] - costs[b] || 0);
      expect([...rank(costs)]).toEqual(byCost);
      expect([...rank(costs, violations)]).toEqual(byCost.sort((a, b) => violations[a] - violations[b] || 0));
    }),
  );
});

it("takes quadratic steps that satisfy the Karush–Kuhn–Tucker conditions", () => {
  fc.assert(
    fc.property(size, fc.nat(15), fc.nat(), (n, count, seed) => {
      const random = new Random(seed);
      const [gradient, inside] = [normals(n, random), normals(n, random)];
      const curvatures = normals(n, random).map(Math.exp);
      const spaces = Array.from({ length: count }, () => {
        const normal = normals(n, random).map((value, _, all) => value / norm(all));
        return { normal, value: -dot(normal, inside) - random.uniform() };
      });
      const { step, multipliers } = quadraticStep(
        gradient,
        (v) => v.map((x, d) => x / curvatures[d]),
        spaces,
      );
      for (const [k, { normal, value }] of spaces.entries()) {
        expect(multipliers[k]).toBeGreaterThanOrEqual(0);
        expect(value + dot(normal, step)).toBeLessThan(1e-9);
        expect(multipliers[k] * (value + dot(normal, step))).toBeCloseTo(0, 8);
      }
      for (let d = 0; d < n; d++) {
        const pushed = total(count, (k) => multipliers[k] * spaces[k].normal[d]);
        expect(gradient[d] + curvatures[d] * step[d] + pushed).toBeCloseTo(0, 5);
      }
    }),
    { numRuns: 300 },
  );
});

describe("L-BFGS on exact gradients", () => {
  const slope = (x) =>
    x.map(
      (v, i) =>
        (i > 0 ? 200 * (v - x[i - 1] ** 2) : 0) +
        (i + 1 < x.length ? 400 * v * (v * v - x[i + 1]) + 2 * (v - 1) : 0),
    );

  function descend(start, options, cost = rosenbrock) {
    const lbfgs = new Lbfgs(Float64Array.from(start), options);
    let calls = 0;
    for (; !lbfgs.state.stalled && calls < 1000; calls++)
      lbfgs.tell(cost(lbfgs.state.trial), slope(lbfgs.state.trial));
    return { x: [...lbfgs.state.x], calls };
  }

  it("follows Rosenbrock's valley to its end, and stalls there", () => {
    const { x, calls } = descend([-1.2, 1]);
    for (const v of x) expect(v).toBeCloseTo(1, 8);
    expect(calls).toBeLessThan(100);
  });

  it("stops at a wall", () => {
    const { x } = descend([-1.2, 1], {
      box: { lower: Float64Array.of(-2, -2), upper: Float64Array.of(0.5, 2) },
    });
    expect(x[0]).toBe(0.5);
    expect(x[1]).toBeCloseTo(0.25, 8);
  });

  it("backs away from a value that is not finite", () => {
    const { x } = descend([-1.2, 1], { firstStep: 100 }, (point) =>
      norm(point) > 2 ? NaN : rosenbrock(point),
    );
    for (const v of x) expect(v).toBeCloseTo(1, 8);
  });
});
