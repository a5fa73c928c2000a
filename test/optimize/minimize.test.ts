import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../src/common/errors.js";
import { createOptimizer, minimize } from "../../src/optimize/index.js";
import { SearchSpace } from "../../src/optimize/space.js";
import { cube, hillClimber, recorded, sphere } from "./support.js";

const base = { bounds: cube(2), seed: 1, maxEvaluations: 60, method: "pso" };
const never = () => new Promise(() => {});

describe("objectives", () => {
  it.each([1, 4, 25])("have at most %i calls under way", async (concurrency) => {
    let [running, most] = [0, 0];
    const cost = async (x) => {
      most = Math.max(most, ++running);
      await sleep(0);
      running--;
      return sphere(x);
    };
    await minimize(cost, { ...base, concurrency });
    expect(most).toBe(concurrency);
  });

  it("fail when they time out, and are told so", async () => {
    const signals = [];
    const cost = (x, { trial, signal }) => {
      if (trial % 20 !== 0) return Promise.resolve(sphere(x));
      signals.push(signal);
      return never();
    };
    const result = await minimize(cost, { ...base, timeout: 0.01 });
    expect(result).toMatchObject({ evaluations: 60, failures: 3, firstError: "Timed out after 0.01 s." });
    expect(signals.map((signal) => signal.aborted)).toEqual([true, true, true]);
  });

  it("keep the default of a second parameter", async () => {
    const { value } = await minimize((_x, level = 7) => level, base);
    expect(value).toBe(7);
  });

  it.each([
    [undefined, "The cost is undefined"],
    ["3", 'The cost is "3"'],
    [-Infinity, "The cost is -Infinity"],
    [{ loss: 1 }, 'no "cost"'],
    [{ cost: 1, inequalities: [0, NaN] }, "inequalities[1] is NaN"],
  ])("that return %j fail with a reason", async (returned, reason) => {
    expect((await minimize(() => returned, base)).firstError).toContain(reason);
  });

  it("for a whole batch fail point by point, or together", async () => {
    const some = await minimize((xs) => Float64Array.from(xs, (x, k) => (k ? sphere(x) : NaN)), {
      ...base,
      batch: true,
    });
    expect([some.evaluations, some.failures]).toEqual([60, 2]);
    const short = await minimize(() => [1], { ...base, batch: true });
    expect(short.firstError).toMatch(/one cost for each of its 30 points/);
  });

  it("may return constraints, to the same effect as functions", async () => {
    const [g, h] = [(x) => x[0], (x) => x[0] + x[1] - 1];
    const options = { bounds: cube(2), seed: 1, maxEvaluations: 300 };
    const returned = await minimize(
      (x) => ({ cost: sphere(x), inequalities: [g(x)], equalities: [h(x)] }),
      options,
    );
    expect(returned).toEqual(await minimize(sphere, { ...options, inequalities: [g], equalities: [h] }));
    expect(returned.value).toBeCloseTo(1, 5);
  });
});

describe("stopping", () => {
  it("on a signal returns the best so far, without waiting for calls under way", async () => {
    const controller = new AbortController();
    const cost = (x, { trial }) => (trial <= 10 ? sphere(x) : never());
    const running = minimize(cost, { ...base, concurrency: 4, signal: controller.signal });
    await sleep(20);
    controller.abort();
    const result = await running;
    expect(result).toMatchObject({
      stopReason: "signal",
      evaluations: 10,
      failures: 0,
      value: sphere(result.x),
    });
  });

  it("on a signal or the clock interrupts a synchronous objective", async () => {
    const endless = { ...base, maxEvaluations: 1e15 };
    expect((await minimize(sphere, { ...endless, signal: AbortSignal.timeout(20) })).stopReason).toBe(
      "signal",
    );
    expect((await minimize(sphere, { ...endless, timeLimit: 0.02 })).stopReason).toBe("timeLimit");
    expect((await minimize(never, { ...endless, timeLimit: 0.02 })).stopReason).toBe("timeLimit");
    expect((await minimize(sphere, { ...endless, signal: AbortSignal.abort() })).evaluations).toBe(0);
  });

  it("on iterations lifts the default budget", async () => {
    const result = await minimize(sphere, { ...base, maxEvaluations: undefined, maxIterations: 400 });
    expect(result).toMatchObject({ stopReason: "maxIterations", iterations: 400, evaluations: 12_000 });
  });

  it("on a target needs a feasible point", async () => {
    expect((await minimize(sphere, { ...base, target: 100, inequalities: [() => 1] })).stopReason).toBe(
      "maxEvaluations",
    );
  });
});

describe("callbacks", () => {
  it("see every trial and every iteration", async () => {
    const { cost, calls } = recorded(sphere);
    const [trials, progress] = [[], []];
    const result = await minimize(cost, {
      ...base,
      onTrial: (t) => trials.push(t),
      onProgress: (p) => progress.push(p),
    });
    expect(trials).toEqual(
      calls.map(({ x, value }, k) => ({ number: k + 1, x, cost: value, feasible: true })),
    );
    expect(progress.map(({ fraction }) => fraction)).toEqual([0.5, 1]);
    expect(progress[1].best.x).toEqual(result.x);
  });

  it("that throw end the run, and the evaluator is closed", async () => {
    let closed = 0;
    const evaluator = { evaluate: (_trials, report) => report(0, { cost: 1 }), close: () => closed++ };
    const onTrial = () => {
      throw new Error("disk full");
    };
    await expect(minimize(evaluator, { ...base, onTrial })).rejects.toThrow("disk full");
    expect(closed).toBe(1);
  });
});

it("reports a fresh seed that repeats the run", async () => {
  const first = await minimize(sphere, { ...base, seed: undefined });
  expect(await minimize(sphere, { ...base, seed: first.seed })).toEqual(first);
  expect((await minimize(sphere, { ...base, seed: first.seed + 1 })).x).not.toEqual(first.x);
});

describe("spaces", () => {
  it("give each integer, each choice and each decade an equal share", () => {
    const space = {
      n: { min: 1, max: 3, integer: true },
      c: { choices: [true, "x", 7] },
      r: { min: 1, max: 1e3, log: true },
    };
    const points = createOptimizer({ space, method: "random", swarmSize: 6000, seed: 1 }).ask();
    for (const test of [({ n }) => n === 1, ({ n }) => n === 3, ({ c }) => c === 7, ({ r }) => r < 10]) {
      expect(Math.abs(points.filter(test).length / 6000 - 1 / 3)).toBeLessThan(0.025);
    }
  });

  it("decode to values within the range, with exact ends, and encode them back", () => {
    const end = fc.double({ min: 1e-9, max: 1e9, noNaN: true });
    fc.assert(
      fc.property(
        end,
        end,
        fc.boolean(),
        fc.boolean(),
        fc.double({ min: 0, max: 1, noNaN: true }),
        (a, b, log, integer, share) => {
          const [min, max] = [Math.min(a, b), Math.max(a, b) + 1];
          const space = new SearchSpace({ space: { p: { min, max, log, integer } } });
          const { lower, upper } = space.box;
          const [first, inner, last] = [lower, lower.map((low) => low + share * (upper[0] - low)), upper].map(
            (at) => space.decode(at, 0).p,
          );
          expect([first, last]).toEqual(integer ? [Math.ceil(min), Math.floor(max)] : [min, max]);
          expect(inner >= first && inner <= last).toBe(true);
          expect(space.decode(space.encode({ p: inner }, "start"), 0).p / inner).toBeCloseTo(1, 12);
        },
      ),
    );
  });
});

it.each([
  [{ bounds: undefined }, /"bounds" or a space is required/],
  [{ bounds: [] }, /must not be empty/],
  [{ bounds: [0, 1] }, /"bounds.0" must be a pair/],
  [{ bounds: [[0, Infinity]] }, /"bounds.0.1" must be a finite number/],
  [{ integers: [2] }, /numbered from 0 to 1/],
  [{ space: { a: { min: 0, max: 1 } } }, /cannot be given together/],
  [{ bounds: undefined, space: { a: { min: 0, max: 1, log: true } } }, /"space.a" is log-scaled/],
  [{ bounds: undefined, space: { a: { min: 0 } } }, /"space.a.max" is required/],
  [{ bounds: undefined, space: { a: { choices: [] } } }, /one or more choices/],
  [{ bounds: undefined, space: { constructor: { min: 0, max: 1 } } }, /free of the names/],
  [{ method: "annealing" }, /must be one of auto, pso/],
  [{ maxEvals: 5 }, /"maxEvals" is not known/],
  [{ maxEvaluations: 0 }, /at least 1/],
  [{ start: [9, 0] }, /"start.0" is 9/],
  [{ start: [0] }, /an array of 2 numbers/],
  [{ trials: [{ x: [0, 0], value: "1" }] }, /"trials.0.value" must be a number/],
  [{ mutationProbability: 2 }, /from 0 to 1/],
])("refuses %j", async (options, message) => {
  const refusal = minimize(sphere, { ...base, ...options });
  await expect(refusal).rejects.toThrow(message);
  await expect(refusal).rejects.toBeInstanceOf(InputError);
});

describe("ask and tell", () => {
  it("repeats its question until it is answered in full", () => {
    const optimizer = createOptimizer(base);
    const points = optimizer.ask();
    expect(() => optimizer.tell([1, 2])).toThrow(/each of the 30 points, not 2/);
    expect(() => optimizer.tell(points.map(async () => 1))).toThrow(/Await them/);
    expect([optimizer.ask(), optimizer.best]).toEqual([points, undefined]);
    optimizer.tell(points.map((_, k) => (k === 4 ? 1 : NaN)));
    expect(optimizer.best).toMatchObject({ x: points[4], value: 1 });
    expect([optimizer.evaluations, optimizer.failures, optimizer.iterations]).toEqual([30, 29, 1]);
  });
});

describe("an own method", () => {
  class Diagonal {
    told = [];
    ask() {
      return [
        [0, 0],
        [1, 1],
        [9, 9],
      ];
    }
    tell(costs) {
      this.told.push(costs);
    }
  }

  it("may be an object, a class, a factory or one of ours", async () => {
    const flat = () => ({ ask: () => Float64Array.of(0, 0, 1, 1), tell() {} });
    for (const method of [new Diagonal(), Diagonal, flat]) {
      expect(await minimize(sphere, { ...base, method })).toMatchObject({ x: [1, 1], method: "own" });
    }
    const wrapped = await minimize(sphere, { ...base, method: createOptimizer(base) });
    expect(wrapped.x).toEqual((await minimize(sphere, base)).x);
  });

  it("is told failures as Infinity, and infeasible points as worse than any feasible one", async () => {
    const method = new Diagonal();
    await minimize((x) => (x[0] === 0 ? NaN : -1e12 * x[0]), {
      ...base,
      method,
      inequalities: [(x) => x[0] - 4],
    });
    const [failed, feasible, infeasible] = method.told[0];
    expect([failed, feasible]).toEqual([Infinity, -1e12]);
    expect(infeasible > 1e99 && infeasible < Infinity).toBe(true);
  });

  it.each([[[]], [[[1]]], [[[1, NaN]]], [[1, 2]], [undefined]])(
    "that asks for %j is refused",
    async (asked) => {
      const method = { ask: () => asked, tell() {} };
      await expect(minimize(sphere, { ...base, method })).rejects.toThrow(/points of 2 finite numbers/);
    },
  );

  it("is given the settings and the known points", async () => {
    const seen = [];
    const method = (context) => seen.push(context) && hillClimber(context);
    await minimize(sphere, { ...base, method, swarmSize: 12, start: [3, 1] });
    expect(seen).toMatchObject([{ bounds: cube(2), swarmSize: 12, known: [{ x: [3, 1], value: 4 }] }]);
  });

  it("says what it needs in order to be saved", () => {
    expect(() => JSON.stringify(createOptimizer({ ...base, method: new Diagonal() }))).toThrow(/toJSON/);
  });
});
