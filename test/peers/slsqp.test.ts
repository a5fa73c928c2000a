/* Numbers from SciPy 1.17.1, whose inequalities are at least 0 where ours are at most 0:

from scipy.optimize import minimize
def solve(f, start, bounds, inequalities, equalities=()):
    constraints = [dict(type="ineq", fun=lambda x, g=g: -g(*x)) for g in inequalities]
    constraints += [dict(type="eq", fun=lambda x, h=h: h(*x)) for h in equalities]
    r = minimize(lambda x: f(*x), start, method="SLSQP", jac="3-point", bounds=bounds, constraints=constraints, tol=1e-10)
    assert r.success
    return dict(x=r.x.round(7).tolist(), value=round(float(r.fun), 10))
print("SLSQP", dict(
    hs71=solve(lambda a, b, c, d: a * d * (a + b + c) + c, [1, 5, 5, 1], [(1, 5)] * 4,
               [lambda a, b, c, d: 25 - a * b * c * d], [lambda a, b, c, d: a * a + b * b + c * c + d * d - 40]),
    disc=solve(lambda x, y: 100 * (y - x * x) ** 2 + (1 - x) ** 2, [0, 0], [(-2, 2)] * 2, [lambda x, y: x * x + y * y - 1]),
    can=solve(lambda r, h: r * r + r * h, [1, 1], [(0.1, 5)] * 2,
              [lambda r, h: h - 1.5 * r, lambda r, h: r - 4], [lambda r, h: r * r * h - 10])))
*/
import { describe, expect, test } from "vitest";
import { minimize } from "../../src/index.js";
import { expectClose } from "./expect-close.js";

const SLSQP = {
  hs71: { x: [1.0, 4.7429996, 3.82115, 1.3794083], value: 17.0140172891 },
  disc: { x: [0.7864152, 0.6176983], value: 0.0456748087 },
  can: { x: [1.8820721, 2.8231081], value: 8.8554880765 },
};

const PROBLEMS = {
  // Problem 71 of Hock and Schittkowski (1981): a bound, an inequality and an equality all bind.
  hs71: {
    cost: ([a, b, c, d]) => a * d * (a + b + c) + c,
    start: [1, 5, 5, 1],
    bounds: Array(4).fill([1, 5]),
    inequalities: [([a, b, c, d]) => 25 - a * b * c * d],
    equalities: [([a, b, c, d]) => a * a + b * b + c * c + d * d - 40],
  },
  // Rosenbrock's valley, cut short by the unit circle.
  disc: {
    cost: ([x, y]) => 100 * (y - x * x) ** 2 + (1 - x) ** 2,
    start: [0, 0],
    bounds: Array(2).fill([-2, 2]),
    inequalities: [([x, y]) => x * x + y * y - 1],
  },
  // The least surface of a squat can of fixed volume. One inequality is slack.
  can: {
    cost: ([r, h]) => r * r + r * h,
    start: [1, 1],
    bounds: Array(2).fill([0.1, 5]),
    inequalities: [([r, h]) => h - 1.5 * r, ([r]) => r - 4],
    equalities: [([r, h]) => r * r * h - 10],
  },
};

describe.each(["auto", "bfgs"])("%s", (method) => {
  test.each(Object.keys(PROBLEMS))("finds SLSQP's optimum of %s", async (name) => {
    const { cost, ...problem } = PROBLEMS[name];
    const { x, value, feasible } = await minimize(cost, {
      ...problem,
      method,
      maxEvaluations: 2000,
      seed: 1,
    });
    expect(feasible).toBe(true);
    // An equality may be missed by 1e-6, and the equalities' Lagrange multipliers are below 1.
    expectClose([value], [SLSQP[name].value], 1e-6);
    // The cost is flat at an optimum, so the point is known to about the square root of that.
    expectClose(x, SLSQP[name].x, 1e-3);
  });
});
