import fc from "fast-check";
import { expect, it } from "vitest";
import { bbob } from "../../bench/minimize/bbob.js";
import { Random } from "../../src/common/random.js";
import { dot } from "../../src/math/statistics.js";
import { eigen } from "../../src/optimize/samplers/surrogates/eigen.js";
import {
  alignedEllipsoid,
  diagonal,
  product,
  reshape,
} from "../../src/optimize/samplers/surrogates/ellipsoid.js";
import {
  logImprovement,
  logProbability,
} from "../../src/optimize/samplers/surrogates/expected-improvement.js";
import {
  GaussianProcess,
  Kernel,
  negativeLogPosterior,
  priorHyperparameters,
} from "../../src/optimize/samplers/surrogates/gaussian-process.js";
import {
  changeAt,
  QuadraticRegression,
  times,
} from "../../src/optimize/samplers/surrogates/quadratic-model.js";
import { trustStep } from "../../src/optimize/samplers/surrogates/trust-step.js";

const normals = (n, random) => new Float64Array(n).map(() => random.normal());
const symmetric = (n, random) => {
  const rows = Array.from({ length: n }, () => normals(n, random));
  return rows.map((row, i) => row.map((entry, j) => entry + rows[j][i]));
};
const close = (numbers, digits) => Array.from(numbers, (value) => expect.closeTo(value, digits));
const forAll = (check) =>
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 6 }), fc.nat(), (n, seed) => check(n, new Random(seed))),
    { numRuns: 30, seed: 1 },
  );

it("finds eigenvectors of unit length", () =>
  forAll((n, random) => {
    const matrix = symmetric(n, random);
    const { values, vectors } = eigen(matrix);
    for (const [k, vector] of vectors.entries()) {
      expect([...times(matrix, vector)]).toEqual(
        close(
          vector.map((part) => values[k] * part),
          10,
        ),
      );
      expect([...times(vectors, vector)]).toEqual(
        close(
          values.map((_, j) => Number(j === k)),
          10,
        ),
      );
    }
  }));

it("recovers a quadratic from enough points", () =>
  forAll((n, random) => {
    const truth = { gradient: normals(n, random), hessian: symmetric(n, random) };
    const points = Array.from({ length: (n + 1) * (n + 2) }, () => normals(n, random));
    const costs = Float64Array.from(points, (z) => changeAt(truth, z));
    const regression = new QuadraticRegression(points, diagonal(new Array(n).fill(1)));
    regression.chooseRoughness([-8, -10], costs);
    const { gradient, hessian } = regression.fit(costs);
    expect([...gradient]).toEqual(close(truth.gradient, 4));
    expect(hessian.map((row) => [...row])).toEqual(truth.hessian.map((row) => close(row, 4)));
  }));

it("keeps an ellipsoid's inverse, and evens out its curvature", () => {
  const hessian = [Float64Array.of(5, 3), Float64Array.of(3, 5)];
  const ellipsoid = alignedEllipsoid([2, 7]);
  const stretch = reshape(ellipsoid, eigen(hessian), 0, 1 / 2);
  expect(product(product(stretch, hessian), stretch).flatMap((row) => [...row])).toEqual(
    close([4, 0, 0, 4], 12),
  );
  expect(product(ellipsoid.axes, ellipsoid.inverse).flatMap((row) => [...row])).toEqual(
    close([1, 0, 0, 1], 12),
  );
});

it("steps to the minimum, the radius or a constraint, whichever comes first", () => {
  const problem = {
    gradient: Float64Array.of(-3, -4),
    curvature: eigen(diagonal([1, 1])),
    limits: [],
    constraints: [],
    bounds: [],
  };
  expect([...trustStep(problem, 9).step]).toEqual(close([3, 4], 5));
  expect([...trustStep(problem, 1).step]).toEqual(close([0.6, 0.8], 1));
  const wall = { gradient: Float64Array.of(2, 0), hessian: diagonal([0, 0]) };
  expect([...trustStep({ ...problem, limits: [-2], constraints: [wall] }, 9).step]).toEqual(close([1, 4], 5));
});

it("differentiates the marginal likelihood as finite differences do", () =>
  forAll((n, random) => {
    const isChoice = Array.from({ length: n }, (_, d) => d === 2);
    const inputs = Array.from({ length: 8 }, () =>
      Float64Array.from(isChoice, (choice) => (choice ? random.below(3) : random.uniform())),
    );
    const targets = normals(8, random);
    const at = priorHyperparameters(n).map((mean) => mean / 2 + 0.3 * random.normal());
    const value = (k, step) =>
      negativeLogPosterior(at.with(k, at[k] + step), isChoice, inputs, targets).value;
    const slopes = at.map((_, k) => (value(k, 1e-5) - value(k, -1e-5)) / 2e-5);
    expect([...negativeLogPosterior(at, isChoice, inputs, targets).gradient]).toEqual(close(slopes, 4));
  }));

it("predicts from two points as the closed form does, and a pending point leaves the mean alone", () => {
  const kernel = new Kernel(priorHyperparameters(1), [false]);
  const [a, b, x] = [0.2, 0.5, 0.6].map((at) => Float64Array.of(at));
  const process = new GaussianProcess(kernel, 1);
  process.add(a, Float64Array.of(1));
  process.add(b, Float64Array.of(-2));
  const [own, shared] = [kernel.variance + kernel.noise, kernel.between(a, b)];
  const k = [kernel.between(x, a), kernel.between(x, b)];
  const weights = [own * k[0] - shared * k[1], own * k[1] - shared * k[0]].map(
    (w) => w / (own ** 2 - shared ** 2),
  );
  const { means, variance } = process.predict(x);
  expect([means[0], variance]).toEqual(close([dot(weights, [1, -2]), kernel.variance - dot(weights, k)], 10));
  process.add(x);
  expect([process.predict(x).means[0], process.predict(x).variance]).toEqual(close([means[0], 0], 6));
});

it("gives the normal distribution's probability and improvement", () => {
  // scipy.stats.norm: logcdf(z), and log(pdf(z) + z * cdf(z)). The approximation is coarser in the far tail.
  expect([-3, 0, 1].map(logProbability)).toEqual(close([-6.6077, -Math.LN2, -0.1728], 2));
  expect([-3, -1, 0, 2].map(logImprovement)).toEqual(close([-7.8697, -2.4851, -0.9189, 0.6974], 1));
  expect(logImprovement(-1e4)).toBeLessThan(logImprovement(-40));
  expect(logImprovement(-1e4)).toBeGreaterThan(-Infinity);
});

it("has the official BBOB functions", () => {
  // cma 4.0.0: f, least = cma.bbobbenchmarks.instantiate(id, iinstance=2); f([3.1, -0.4, 1.7, -4.2, 0.9]) - least
  const official = [
    151.15851648, 1245085.477, 626.8126825, 458.26084116, 142.00274753, 252937.73186, 491.63975431,
    239857.53558, 43822.992092, 11852456.408, 30953.662303, 71733750.897, 1090.533714, 253.58894965,
    225.76334805, 88.933909928, 10.903882488, 45.317434565, 14.957993573, 10878.737979, 63.666089637,
    74.03044124, 16.65200227, 129.56131957,
  ];
  for (const [k, height] of official.entries())
    expect(bbob(k + 1, 5, 2)([3.1, -0.4, 1.7, -4.2, 0.9]) / height).toBeCloseTo(1, 9);
});
