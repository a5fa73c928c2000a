import { beforeAll, describe, expect, it } from "vitest";
import { DESIGNS } from "../../bench/minimize/designs.js";
import { HELD_OUT, instance, TUNING } from "../../bench/minimize/functions.js";
import { Random } from "../../src/common/random.js";
import { median } from "../../src/math/statistics.js";
import { METHOD_NAMES, minimize } from "../../src/optimize/index.js";
import { cube, recorded, rosenbrock, sphere } from "./support.js";

/** Each problem at D = 5, and the methods that must solve it within 20,000 evaluations. The rest must halve random search's cost. */
const SOLVERS = {
  sphere: ["auto", "pso", "qpso", "cmaes", "bfgs"],
  "separable ellipsoid": ["auto", "pso", "cmaes", "bfgs"],
  ellipsoid: ["auto", "cmaes", "bfgs"],
  Rosenbrock: ["auto", "cmaes", "bfgs"],
  "sharp ridge": ["auto", "cmaes"],
  "step ellipsoid": ["auto", "cmaes"],
  Ackley: ["auto", "cmaes"],
  "separable Rastrigin": ["auto"],
  Schwefel: ["auto"],
};

/** These do no better than random search: a gradient is zero on a step, and Schwefel's best basin is far from the next best. */
const UNSUITED = { "step ellipsoid": ["bfgs"], Schwefel: ["pso", "kennedy", "cornfield"] };

describe.each(Object.entries(SOLVERS))("%s", (name, solvers) => {
  const cost = instance(TUNING[name], 5, 1);
  const options = { bounds: cube(5), maxEvaluations: 20_000, target: 1e-6 };
  const medianCost = async (method, seeds = [1, 2, 3, 4, 5]) => {
    const results = await Promise.all(seeds.map((seed) => minimize(cost, { ...options, method, seed })));
    return median(results.map(({ value }) => value));
  };
  let bar: number;
  beforeAll(async () => {
    bar = (await medianCost("random")) / 2;
  });

  const methods = METHOD_NAMES.filter((method) => method !== "random" && !UNSUITED[name]?.includes(method));
  it.each(methods)("by %s", async (method) => {
    if (solvers.includes(method)) expect(await medianCost(method, [1])).toBeLessThanOrEqual(1e-6);
    else expect(await medianCost(method)).toBeLessThan(bar);
  });

  it("not by random search from other seeds", async () => {
    expect(await medianCost("random", [6, 7, 8, 9, 10])).toBeGreaterThan(bar);
  });
});

describe("auto", () => {
  it("reaches its share of targets at D = 10 on functions that it was not tuned on", async () => {
    const definitions = Object.values(HELD_OUT);
    for (const [maxEvaluations, least] of [
      [1000, 0.32],
      [10_000, 0.73],
      [100_000, 0.88],
    ]) {
      let share = 0;
      for (const [seed, definition] of definitions.entries()) {
        const { value } = await minimize(instance(definition, 10, seed), {
          bounds: cube(10),
          seed,
          maxEvaluations,
          target: 1e-8,
        });
        share +=
          Array.from({ length: 51 }, (_, k) => 10 ** (2 - k / 5)).filter((target) => value <= target).length /
          51;
      }
      expect(share / definitions.length).toBeGreaterThanOrEqual(least);
    }
  });

  it.each(Object.entries(DESIGNS))(
    "designs the %s to within 0.1%",
    async (_name, { cost, options, optimum }) => {
      let solved = 0;
      for (let seed = 1; seed <= 10; seed++) {
        const { value, feasible } = await minimize(cost, { ...options, seed, target: 1.001 * optimum });
        if (feasible && Math.abs(value / optimum - 1) <= 0.001) solved++;
      }
      expect(solved).toBeGreaterThanOrEqual(9);
    },
  );

  it("solves a sphere within 15·D evaluations, of reals or of integers", async () => {
    const options = { bounds: cube(10, -50, 70), seed: 1, maxEvaluations: 150 };
    expect((await minimize(sphere, options)).value).toBeLessThan(1e-8);
    expect((await minimize(sphere, { ...options, integers: [...options.bounds.keys()] })).value).toBe(0);
  });

  it("repeats no point of a discrete space", async () => {
    const space = {
      a: { min: 1, max: 10, integer: true },
      b: { min: 1, max: 5, integer: true },
      c: { choices: [..."wxyz"] },
    };
    const { cost, calls } = recorded(({ a, b, c }) => Math.abs(a * b - 21) + Number(c !== "y"));
    const result = await minimize(cost, { space, seed: 1, maxEvaluations: 300 });
    expect(new Set(calls.map(({ x }) => JSON.stringify(x))).size).toBe(200);
    expect(result).toMatchObject({ x: { a: 7, b: 3, c: "y" }, evaluations: 200 });
  });

  it("repeats no point where reals are mixed with integers and choices", async () => {
    const space = {
      rate: { min: 1e-4, max: 1, log: true },
      layers: { min: 1, max: 4, integer: true },
      kind: { choices: ["a", "b"] },
    };
    const { cost, calls } = recorded(({ rate, layers, kind }) => layers - rate + Number(kind === "a"));
    // The last evaluation repeats the best point, to look for noise.
    await minimize(cost, { space, seed: 1, maxEvaluations: 201 });
    expect(new Set(calls.slice(0, 200).map(({ x }) => JSON.stringify(x))).size).toBe(200);
  });

  it("finds a choice that pays only once the other parameters have followed", async () => {
    const space = {
      x: { min: -5, max: 5 },
      n: { min: 1, max: 4, integer: true },
      kind: { choices: [0, 1, 2] },
    };
    const cost = ({ x, n, kind }) =>
      kind === 2 ? 10 * (x - n) ** 2 + 0.5 * (n - 2) ** 2 : 1 + 0.1 * (x + 2) ** 2 + (n - 1) ** 2;
    let solved = 0;
    for (let seed = 1; seed <= 20; seed++) {
      if ((await minimize(cost, { space, seed, maxEvaluations: 1000 })).value < 1e-6) solved++;
    }
    expect(solved).toBeGreaterThanOrEqual(19);
  });

  it("gets below the noise", async () => {
    const random = new Random(1);
    const { x } = await minimize((point) => sphere(point) + 0.5 * random.normal(), {
      bounds: cube(10),
      seed: 1,
    });
    expect(sphere(x)).toBeLessThan(0.5);
  });

  it("copes with a cost that is printed to four decimals", async () => {
    const { value } = await minimize((x) => Number(rosenbrock(x).toFixed(4)), {
      bounds: cube(4),
      seed: 1,
      target: 0,
    });
    expect(value).toBe(0);
  });

  it("solves 600 coupled dimensions in batches of bounded size", async () => {
    let widest = 0;
    const chain = (x) => x.reduce((sum, v, d) => sum + (v - 1) ** 2 + 3 * (v - (x[d - 1] ?? 1)) ** 2, 0);
    const cost = (points) => {
      widest = Math.max(widest, points.length);
      return points.map(chain);
    };
    const result = await minimize(cost, {
      bounds: cube(600),
      seed: 1,
      batch: true,
      target: 1e-3,
      maxEvaluations: 60_000,
    });
    expect([result.stopReason, widest]).toEqual(["target", 512]);
  });

  it("keeps its batches wide", async () => {
    const { evaluations, iterations } = await minimize(rosenbrock, {
      bounds: cube(10),
      seed: 1,
      maxEvaluations: 1000,
    });
    expect(evaluations / iterations).toBeGreaterThan(7);
  });
});

it("CMA-ES learns the scales of 120 dimensions", async () => {
  const cost = instance(TUNING["separable ellipsoid"], 120, 1);
  const result = await minimize(cost, { bounds: cube(120), method: "cmaes", seed: 1, target: 1e-2 });
  expect(result.stopReason).toBe("target");
});
