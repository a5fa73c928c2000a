// Numbers from pycma 4.0.0 and SciPy 1.18.1, each with the Python that gives it.
import { expect, it } from "vitest";
import { dot } from "../../src/math/statistics.js";
import { minimize } from "../../src/optimize/index.js";
import { applyInverseHessian } from "../../src/optimize/samplers/local/lbfgs.js";
import { ratesFor } from "../../src/optimize/samplers/stages/gaussian.js";
import { cube, rosenbrock } from "./support.js";

const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

// es = cma.CMAEvolutionStrategy([0] * n, 1, {"popsize": size}); es.adapt_sigma.initialize(es)
// sp, w, s = es.sp, es.sp.weights, es.adapt_sigma
// print(w.mueff, sp.c1, sp.cmu, sp.cc, s.cs, s.damps, w[0], w[-1])
it.each([
  [3, 7, [2.25481508, 0.09640963, 0.06958847, 0.55880132, 0.51543433, 1.51543433, 0.58564511, -1.0636567]],
  [10, 10, [3.16729928, 0.01528382, 0.02355178, 0.29499038, 0.31961425, 1.31961425, 0.45627265, -0.54974992]],
  [40, 30, [8.64308047, 0.00116663, 0.00790772, 0.09488797, 0.20608919, 1.20608919, 0.20742994, -0.13420682]],
])("CMA-ES has pycma's parameters in %i dimensions", (n, size, expected) => {
  const { mu, rankOne, rankMu, shapeRate, sigmaRate, damping, weights } = ratesFor(n, size, false);
  const found = [mu, rankOne, rankMu, shapeRate, sigmaRate, damping, weights[0], weights.at(-1)];
  // The numbers are copied to eight decimals.
  expect(found).toEqual(near(expected, 7));
});

// LbfgsInvHessProduct(s, y).matvec([1, -2, 3]), with the rows of s and y below. SciPy does not scale the
// first matrix, so the newest pair is one whose scale is 1.
it("the two-loop recursion is SciPy's", () => {
  const s = [Float64Array.of(1, 0, 2), Float64Array.of(0, 1, -1), Float64Array.of(1, 1, 0)];
  const y = [Float64Array.of(2, 1, 3), Float64Array.of(1, 4, -1), Float64Array.of(1, 1, 0)];
  const pairs = s.map((step, k) => ({ step, change: y[k], curvature: dot(step, y[k]) }));
  const vector = Float64Array.of(1, -2, 3);
  applyInverseHessian(pairs, vector);
  expect([...vector]).toEqual(near([0.5575, -1.5575, 2.88375], 12));
});

// minimize(rosen, [-1.2, 0.5, -1.2, 0.5], jac=rosen_der, method="L-BFGS-B", bounds=[(-2, 0.6)] * 4, tol=1e-15)
it("bfgs ends on a bound where L-BFGS-B does", async () => {
  const options = { bounds: cube(4, -2, 0.6), start: [-1.2, 0.5, -1.2, 0.5], method: "bfgs", seed: 1 };
  const { x, value } = await minimize(rosenbrock, { ...options, maxEvaluations: 1500 });
  // Near a minimum the cost is flat, so the point has about half of its digits.
  expect(value).toBeCloseTo(1.3037764443692, 9);
  expect(x).toEqual(near([0.6, 0.37262794, 0.1473778, 0.02172022], 5));
});

// Problem 71 of Hock and Schittkowski:
// minimize(lambda x: x[0] * x[3] * sum(x[:3]) + x[2], [1, 5, 5, 1], method="SLSQP", bounds=[(1, 5)] * 4, tol=1e-12,
//   constraints=[{"type": "ineq", "fun": lambda x: np.prod(x) - 25}, {"type": "eq", "fun": lambda x: x @ x - 40}])
it("SQP ends where SLSQP does", async () => {
  const cost = ([a, b, c, d]) => ({
    cost: a * d * (a + b + c) + c,
    inequalities: [25 - a * b * c * d],
    equalities: [a * a + b * b + c * c + d * d - 40],
  });
  const options = {
    bounds: cube(4, 1, 5),
    start: [1, 5, 5, 1],
    method: "bfgs",
    seed: 1,
    maxEvaluations: 300,
  };
  const { x, value, feasible } = await minimize(cost, options);
  // An equality may be missed by 1e-6 here, and the cost differs by about as much.
  expect([feasible, value]).toEqual([true, expect.closeTo(17.014017289, 5)]);
  expect(x).toEqual(near([1, 4.74299957, 3.82115007, 1.37940828], 4));
});
