import { describe, expect, it } from "vitest";
import { STANDARD } from "../../bench/minimize/standard.js";
import { Random } from "../../src/common/random.js";
import { median } from "../../src/math/statistics.js";
import { minimize } from "../../src/optimize/index.js";
import { checkpointAfter, cube, recorded, rosenbrock, sphere } from "./support.js";

const overSeeds = (count, run) => Promise.all(Array.from({ length: count }, (_, k) => run(k + 1)));
const values = (count, cost, options) =>
  overSeeds(count, async (seed) => (await minimize(cost, { ...options, seed })).value);
const total = (x) => x.reduce((sum, v) => sum + v);

/** A budget that the models spend, and one too large for them. */
const BUDGETS = [200, 100_000];

describe("auto", () => {
  // Each bar is the median of SciPy 1.15's COBYQA over 30 random starts, with a first radius of a fifth of the box.
  it.each([
    ["hartmann6", 30, -2.716],
    ["rosenbrock5", 60, 66.79],
    ["styblinski4", 100, -142.53],
  ])("beats COBYQA on %s in %i evaluations", async (name, maxEvaluations, bar) => {
    const { cost, bounds } = STANDARD[name];
    expect(median(await values(5, cost, { bounds, maxEvaluations }))).toBeLessThan(bar);
  });

  it.each(BUDGETS)(
    "is not slowed under noise by a constraint that never binds, on a budget of %i",
    async (maxEvaluations) => {
      const costs = await overSeeds(5, async (seed) => {
        const random = new Random(seed);
        const { cost, calls } = recorded((x) => sphere(x) + 0.001 * random.normal());
        await minimize(cost, {
          bounds: cube(5),
          inequalities: [(x) => x[0] - 100],
          seed,
          maxEvaluations,
          maxIterations: 20,
        });
        return sphere(calls.slice(0, 100).reduce((a, b) => (b.value < a.value ? b : a)).x);
      });
      expect(Math.max(...costs)).toBeLessThan(0.003);
    },
  );

  it.each([undefined, 100_000])(
    "takes its steps from the start and not from wide bounds, on a budget of %s",
    async (maxEvaluations) => {
      const options = { bounds: cube(2, -1e6, 1e6), start: [-1.2, 1], target: 1e-8, maxEvaluations };
      for (const { evaluations } of await overSeeds(3, (seed) => minimize(rosenbrock, { ...options, seed })))
        expect(evaluations).toBeLessThan(400);
    },
  );

  it.each(BUDGETS)("reaches a minimum far from its start, on a budget of %i", async (maxEvaluations) => {
    const far = ([x, y]) => (x - 3e5) ** 2 + (y + 7e4) ** 2;
    const options = { bounds: cube(2, -1e6, 1e6), start: [0, 0], seed: 1, target: 1e-3, maxEvaluations };
    expect((await minimize(far, options)).evaluations).toBeLessThan(maxEvaluations === 200 ? 200 : 1500);
  });

  it("uses a good start at once", async () => {
    const options = { bounds: cube(10), start: new Array(10).fill(0.9), maxEvaluations: 60 };
    expect(median(await values(9, rosenbrock, options))).toBeLessThan(0.03);
  });

  it("finds a dip in a plateau", async () => {
    const dip = ([x, y]) => Math.min(1, (x - 2) ** 2 + (y + 3) ** 2);
    expect(
      Math.max(...(await values(50, dip, { bounds: cube(2), maxEvaluations: 100, target: 0.99 }))),
    ).toBeLessThan(1);
  });

  it.each([false, true])(
    "finds the choice whose own parameters pay, with conditions: %s",
    async (conditional) => {
      const range = (kind) => ({ min: -5, max: 5, ...(conditional && { when: { kind } }) });
      const space = { kind: { choices: ["a", "b", "c"] }, a: range("a"), b: range("b"), c: range("b") };
      const cost = ({ kind, a, b, c }) =>
        ({ a: 1 + 0.1 * (a - 1) ** 2, b: (b - 2) ** 2 + (c + 3) ** 2, c: 3 })[kind];
      expect(
        Math.max(...(await values(12, cost, { space, maxEvaluations: 100, target: 0.99 }))),
      ).toBeLessThan(1);
    },
  );

  it.each(BUDGETS)(
    "is steered by a constraint outside which the objective throws, on a budget of %i",
    async (maxEvaluations) => {
      const cost = (x) => {
        if (total(x) > 1) throw new Error("not a mixture");
        return total(x.map((v) => (v - 0.1) ** 2));
      };
      const options = {
        bounds: cube(8, 0, 1),
        inequalities: [(x) => total(x) - 1],
        target: 1e-6,
        maxEvaluations,
      };
      expect(Math.max(...(await values(3, cost, options)))).toBeLessThanOrEqual(1e-6);
    },
  );

  it("is guided by all earlier trials, failures among them", async () => {
    const random = new Random(1);
    const cost = (x) => (x[0] < -3 ? Number.NaN : sphere(x) + (x[0] - x[1]) ** 2);
    const points = Array.from({ length: 200 }, () => cube(5).map(() => 10 * random.uniform() - 5));
    const trials = points.map((x) => ({ x, value: cost(x) }));
    const [best] = trials.filter(({ value }) => value >= 0).sort((a, b) => a.value - b.value);
    const options = { bounds: cube(5), seed: 1, maxEvaluations: 8 };
    const guided = await minimize(cost, { ...options, trials });
    expect(guided.value).toBeLessThan(1e-3);
    expect((await minimize(cost, { ...options, trials: [best] })).value).toBeGreaterThan(0.1);
  });

  it("learns where the objective fails", async () => {
    const cost = (x) => (x[0] > 1.5 || x[1] < -1 ? Number.NaN : sphere(x));
    const results = await overSeeds(5, (seed) =>
      minimize(cost, { bounds: cube(3), seed, maxEvaluations: 60 }),
    );
    // Random points would fail 37 times.
    expect(median(results.map(({ failures }) => failures))).toBeLessThan(25);
    expect(median(results.map(({ value }) => value))).toBeLessThan(1e-6);
  });

  it("gives asynchronous workers distinct points, and converges", async () => {
    const { cost, calls } = recorded(sphere);
    const options = { bounds: cube(4), seed: 1, maxEvaluations: 120, concurrency: 16, asynchronous: true };
    const { value } = await minimize(async (x) => cost(x), options);
    expect(new Set(calls.map(({ x }) => x.join())).size).toBeGreaterThanOrEqual(119);
    expect(value).toBeLessThan(1e-6);
  });

  it("goes on from its trials when the budget is raised", async () => {
    const { cost, bounds, least } = STANDARD.hartmann3;
    const resume = await checkpointAfter(cost, { bounds, seed: 1, maxEvaluations: 30 });
    for (const maxEvaluations of [70, 100_000]) {
      const result = await minimize(cost, { resume, maxEvaluations, target: least + 1e-6 });
      expect([result.stopReason, result.evaluations <= 70]).toEqual(["target", true]);
    }
  });

  it("fills batches of `swarmSize`", async () => {
    const { iterations } = await minimize(rosenbrock, {
      bounds: cube(4),
      seed: 1,
      swarmSize: 16,
      maxEvaluations: 96,
    });
    expect(iterations).toBeLessThanOrEqual(7);
  });
});

it("soon leaves a start point that is orders of magnitude from the minimum", async () => {
  const far = (x) => total(x.map((v) => (v / 1e6 - 0.5) ** 2));
  const found = await values(5, far, { bounds: cube(4, -1e6, 1e6), start: [0, 0, 0, 0], maxEvaluations: 60 });
  expect(Math.max(...found)).toBeLessThan(1e-6);
});
