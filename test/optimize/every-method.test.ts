import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createOptimizer, minimize, restoreOptimizer } from "../../src/optimize/index.js";
import { checkpointAfter, cube, EVERY_METHOD, rastrigin, recorded, sphere } from "./support.js";

describe.each(EVERY_METHOD)("%s", (_name, method) => {
  const base = { method, seed: 1, bounds: cube(3), maxEvaluations: 1500 };

  it("counts NaN and throws as failures, and goes on", async () => {
    const { cost, calls } = recorded((x) => {
      if (x[1] < -2) throw new Error("diverged");
      return x[0] > 2 ? NaN : sphere(x);
    });
    const result = await minimize(cost, base);
    expect(result.evaluations).toBe(1500);
    expect(result.failures).toBe(calls.filter(({ value }) => Number.isNaN(value)).length);
    expect(result.failures).toBeGreaterThan(0);
    expect(result.value).toBe(sphere(result.x));
    expect(result.value).toBeLessThan(1);
  });

  it("stops early, and says why, when every point fails", async () => {
    let calls = 0;
    const result = await minimize(() => {
      throw new Error(`licence ${++calls} refused`);
    }, base);
    expect(result).toMatchObject({ stopReason: "allFailed", feasible: false, value: NaN, failures: calls });
    expect(result.firstError).toBe("licence 1 refused");
    expect(calls).toBeLessThan(200);
  });

  it("evaluates only finite points within the bounds, whatever the costs", async () => {
    const end = fc.oneof(
      fc.double({ min: -1e150, max: 1e150, noNaN: true }),
      fc.integer({ min: -9, max: 9 }),
    );
    const pair = fc.tuple(end, end).map((ends) => ends.toSorted((a, b) => a - b));
    const costs = fc.array(fc.double(), { minLength: 1, maxLength: 40 });
    const property = fc.asyncProperty(
      fc.array(pair, { minLength: 1, maxLength: 4 }),
      costs,
      fc.constantFrom("", "inequalities", "equalities"),
      async (bounds, values, constraints) => {
        let [count, outside] = [0, 0];
        const cost = (x) => {
          if (!x.every((v, d) => v >= bounds[d][0] && v <= bounds[d][1])) outside++;
          return {
            cost: values[count++ % values.length],
            ...(constraints && { [constraints]: [values[(count * 7) % values.length]] }),
          };
        };
        await minimize(cost, { ...base, bounds, inertia: 3, maxEvaluations: 600 });
        expect(outside).toBe(0);
      },
    );
    await fc.assert(property, { numRuns: 25 });
  });

  it("keeps a state that does not grow over a long run", async () => {
    const sizes = [];
    let outside = 0;
    const cost = (x) => {
      if (!x.every((v) => Math.abs(v) <= 5)) outside++;
      return rastrigin(x);
    };
    let calls = 0;
    const onCheckpoint = (take) => calls++ % 5000 === 0 && sizes.push(JSON.stringify(take()).length);
    await minimize(cost, { ...base, maxEvaluations: 100_000, onCheckpoint });
    expect(outside).toBe(0);
    expect(Math.max(...sizes)).toBeLessThan(60_000);
  });

  it("holds a coordinate whose bounds are equal, and refuses reversed ones", async () => {
    const { cost, calls } = recorded(sphere);
    const result = await minimize(cost, {
      ...base,
      bounds: [
        [-5, 5],
        [0.1, 0.1],
        [-5, 5],
      ],
    });
    expect(new Set(calls.map(({ x }) => x[1]))).toEqual(new Set([0.1]));
    expect(result.value).toBeLessThan(0.81 + 0.2);
    expect((await minimize(sphere, { ...base, bounds: [[3, 3]] })).x).toEqual([3]);
    await expect(minimize(sphere, { ...base, bounds: [[1, 0]] })).rejects.toThrow(/lower bound, 1, above/);
  });

  it("returns the best feasible point of the whole run, with its exact value", async () => {
    const { cost, calls } = recorded(rastrigin);
    const result = await minimize(cost, { ...base, inequalities: [(x) => x[0] + x[1]] });
    const feasible = calls.filter(({ x }) => x[0] + x[1] <= 0);
    expect(result.value).toBe(Math.min(...feasible.map(({ value }) => value)));
    expect(result.value).toBe(rastrigin(result.x));
    expect(result.feasible).toBe(true);
  });

  it.each([1, 5, 1001])("spends a budget of %i exactly", async (maxEvaluations) => {
    const { cost, calls } = recorded(sphere);
    const result = await minimize(cost, { ...base, maxEvaluations });
    expect([calls.length, result.evaluations, result.stopReason]).toEqual([
      maxEvaluations,
      maxEvaluations,
      "maxEvaluations",
    ]);
  });

  it("gives after 20 + 20 + 20 rounds, through JSON, what 60 rounds give", () => {
    const advance = (optimizer, rounds) => {
      for (let round = 0; round < rounds; round++) optimizer.tell(optimizer.ask().map(rastrigin));
      return optimizer;
    };
    const whole = advance(createOptimizer(base), 60);
    let parts = createOptimizer(base);
    const again = typeof method === "string" ? undefined : { method };
    for (let part = 0; part < 3; part++) parts = restoreOptimizer(JSON.stringify(advance(parts, 20)), again);
    expect(parts.best).toEqual(whole.best);
    expect(parts.ask()).toEqual(whole.ask());
    expect(JSON.stringify(parts)).toBe(JSON.stringify(whole));
  });

  it("does not take one round without progress for a stall", async () => {
    expect((await minimize(() => 1, base)).stopReason).toBe("maxEvaluations");
    const stalled = await minimize(() => 1, { ...base, stallIterations: 5 });
    expect([stalled.stopReason, stalled.iterations]).toEqual(["stall", 6]);
  });

  it("evaluates a start point, and returns nothing worse", async () => {
    const start = [0.123, -4.5, 5];
    const { cost, calls } = recorded((x) => (x.every((v, d) => v === start[d]) ? -1 : sphere(x)));
    const result = await minimize(cost, { ...base, start });
    expect(calls[0].x).toEqual(start);
    expect([result.x, result.value]).toEqual([start, -1]);
  });

  it("builds on known trials without evaluating them again", async () => {
    const { cost, calls } = recorded(sphere);
    const trials = [
      { x: [1.1, 1.1, 1.1], value: -3 },
      { x: [4, 4, 4], value: 27 },
    ];
    const result = await minimize(cost, { ...base, trials, maxEvaluations: 100 });
    expect(result).toMatchObject({ x: [1.1, 1.1, 1.1], value: -3, evaluations: 100 });
    expect(calls.map(({ x }) => x)).not.toContainEqual([1.1, 1.1, 1.1]);
  });

  it.each([1e-12, 1, 1e12])("prefers feasible to cheap with costs near %d", async (scale) => {
    const cost = (x) => scale * (1 + sphere(x));
    const result = await minimize(cost, { ...base, inequalities: [(x) => 1e-9 * (x[0] + 1)] });
    expect(result).toMatchObject({ feasible: true, violation: 0 });
    expect(result.x[0]).toBeLessThanOrEqual(-1);
    expect(result.value / scale).toBeLessThan(7);
  });

  it("gives the violation when nothing is feasible", async () => {
    const result = await minimize((x) => ({ cost: 1e12 + x[0], inequalities: [6 - x[0]] }), base);
    expect(result.feasible).toBe(false);
    expect(result.violation).toBe(6 - result.x[0]);
    expect(result.violation).toBeLessThan(1.1);
  });

  it("meets an equality", async () => {
    // The point of the unit sphere nearest to (1, 1, 1).
    const result = await minimize(sphere, { ...base, equalities: [(x) => Math.hypot(...x) - 1] });
    expect(result.feasible).toBe(true);
    expect(result.value).toBeCloseTo((Math.sqrt(3) - 1) ** 2, 4);
  });

  it("evaluates only the integers in a range, and refuses a range with none", async () => {
    const { cost, calls } = recorded((x) => (x[0] - 2.2) ** 2 + x[1] ** 2);
    const result = await minimize(cost, {
      ...base,
      bounds: [
        [0.5, 3.5],
        [-1, 1],
      ],
      integers: [0],
    });
    expect([...new Set(calls.map(({ x }) => x[0]))].sort()).toEqual([1, 2, 3]);
    expect(result.x[0]).toBe(2);
    await expect(minimize(cost, { ...base, bounds: [[0.2, 0.8]], integers: [0] })).rejects.toThrow(
      /there is none/,
    );
  });

  it("is unharmed by an objective or constraint that changes its argument", async () => {
    const vandal = (read) => (x) => {
      const value = read(x);
      x.fill(NaN);
      return value;
    };
    const limit = (x) => x[0];
    const harmed = await minimize(vandal(sphere), { ...base, inequalities: [vandal(limit), vandal(limit)] });
    expect(harmed).toEqual(await minimize(sphere, { ...base, inequalities: [limit, limit] }));
  });

  it("maximises as it minimises the negative", async () => {
    const lowest = await minimize(sphere, { ...base, target: 0.5 });
    const highest = await minimize((x) => -sphere(x), { ...base, maximize: true, target: -0.5 });
    expect(highest).toEqual({ ...lowest, value: -lowest.value });
    expect(lowest.stopReason).toBe("target");
  });

  it("searches a named space", async () => {
    const space = {
      rate: { min: 1e-6, max: 1, log: true },
      layers: { min: 1, max: 4, integer: true },
      kind: { choices: ["a", "b", null] },
    };
    const cost = ({ rate, layers, kind }) =>
      (Math.log10(rate) + 4) ** 2 + Math.abs(layers - 3) + (kind === "b" ? 0 : 1);
    const { x } = await minimize(cost, { method, seed: 1, space, maxEvaluations: 1500 });
    expect(x).toMatchObject({ layers: 3, kind: "b" });
    expect(Math.log10(x.rate)).toBeCloseTo(-4, 0);
  });

  it("resumes from any evaluation to the same result, and repeats none", async () => {
    const problems = [
      {},
      {
        integers: [1],
        start: [
          [0, 0, 0],
          [2, 2, 2],
        ],
        inequalities: [(x) => x[0] + x[2]],
      },
      { equalities: [(x) => x[0] * x[1] - 2] },
      { integers: [0, 1, 2], bounds: cube(3, -3, 3) },
    ];
    for (const problem of problems) {
      const options = { ...base, ...problem, maxEvaluations: 3000 };
      const whole = recorded(rastrigin);
      const expected = await minimize(whole.cost, options);
      const parts = recorded(rastrigin);
      let [resume, result] = [undefined, undefined];
      for (let cut = 1; !result || result.stopReason === "signal"; cut += 11) {
        const controller = new AbortController();
        const stopAt = parts.calls.length + cut;
        const onCheckpoint = (take) => {
          if (controller.signal.aborted || parts.calls.length < stopAt) return;
          resume = JSON.stringify(take());
          controller.abort();
        };
        result = await minimize(parts.cost, { ...options, resume, onCheckpoint, signal: controller.signal });
      }
      expect(result).toEqual(expected);
      expect(parts.calls).toEqual(whole.calls);
    }
  });

  it("goes on with a larger budget", async () => {
    const resume = await checkpointAfter(rastrigin, { ...base, maxEvaluations: 333 });
    const [resumed, unbroken] = [
      await minimize(rastrigin, { ...base, resume }),
      await minimize(rastrigin, base),
    ];
    const short = await minimize(rastrigin, { ...base, maxEvaluations: 333 });
    expect(resumed.evaluations).toBe(unbroken.evaluations);
    expect(resumed.value).toBeLessThanOrEqual(short.value);
    // The course of auto depends on its budget. The others go as if they had had it from the start.
    if (method !== "auto") expect(resumed).toEqual(unbroken);
  });

  it("gives the same result in whatever order evaluations finish", async () => {
    const cost = (x) => (x[0] > 4 ? NaN : Math.round(rastrigin(x)));
    const backwards = {
      evaluate(trials, report) {
        for (let k = trials.length - 1; k >= 0; k--) {
          const value = cost(trials[k].x);
          report(
            k,
            Number.isNaN(value) ? { error: "The cost is NaN, not a finite number." } : { cost: value },
          );
        }
      },
    };
    const expected = await minimize(cost, base);
    expect(await minimize(backwards, base)).toEqual(expected);
    expect(await minimize(async (x) => cost(x), { ...base, concurrency: 7 })).toEqual(expected);
    expect(await minimize((points) => points.map(cost), { ...base, batch: true })).toEqual(expected);
  });
});
