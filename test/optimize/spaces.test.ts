import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { minimize } from "../../src/optimize/index.js";
import { SearchSpace } from "../../src/optimize/space.js";
import { checkpointAfter, cube, EVERY_METHOD, recorded, sphere } from "./support.js";

const kind = { choices: ["a", "b"] };
const distinct = (calls) => new Set(calls.map(({ x }) => JSON.stringify(x))).size;

describe.each(EVERY_METHOD)("%s", (_name, method) => {
  it("evaluates each point of a small space once, and stops", async () => {
    const space = {
      deep: { choices: [true, false], when: { depth: [0.3, 1] } },
      kind,
      depth: { min: 0, max: 1, step: 0.1, when: { kind: "a" } },
    };
    const { cost, calls } = recorded(({ depth = 2, deep }) => Math.abs(depth - 0.3) + Number(deep !== false));
    const result = await minimize(cost, { space, method, seed: 1 });
    expect([calls.length, distinct(calls), result.stopReason]).toEqual([14, 14, "exhausted"]);
    expect(result.x).toStrictEqual({ kind: "a", depth: 0.3, deep: false });
    expect(calls.find(({ x }) => x.kind === "b").x).toStrictEqual({ kind: "b" });
  });

  it("never tells two trials apart by an inactive parameter", async () => {
    const space = { kind, u: { min: 0, max: 1, when: { kind: "a" } } };
    const { cost, calls } = recorded(({ u }) => (u === undefined ? 0 : 1 + u));
    await minimize(cost, { space, method, seed: 1, maxEvaluations: 19 });
    expect([calls.length, distinct(calls)]).toEqual([19, 19]);
  });
});

it("steps give the decimals that were meant, and encode back", () => {
  const property = fc.property(
    fc.integer({ min: -999, max: 999 }),
    fc.integer({ min: 1, max: 99 }),
    fc.nat(30),
    (from, by, count) => {
      const space = new SearchSpace({
        space: { p: { min: from / 100, max: (from + count * by) / 100, step: by / 100 } },
      });
      const points = space.enumerate(99).map((point) => space.decode(point, 0));
      expect(points).toEqual(Array.from({ length: count + 1 }, (_, k) => ({ p: (from + k * by) / 100 })));
      for (const point of points) expect(space.decode(space.encode(point, "x"), 0)).toEqual(point);
    },
  );
  fc.assert(property, { seed: 1 });
});

it.each([
  [{ step: 0 }, /step" must be/],
  [{ step: 1, log: true }, /both a step and a log/],
  [{ step: 0.5, integer: true }, /whole numbers/],
  [{ when: { kin: "a" } }, /"kin", which is not a parameter/],
  [{ when: { kind: "c" } }, /"c", which is not among/],
  [{ when: { real: 1 } }, /neither choices/],
  [{ integer: true, when: { p: 1 } }, /leads back/],
  [{ when: "kind" }, /an object such as/],
])("refuses the parameter %j", async (more, message) => {
  const space = { kind, real: { min: 0, max: 2 }, p: { min: 1, max: 9, ...more } };
  await expect(minimize(() => 0, { space })).rejects.toThrow(message);
});

it("takes earlier trials that failed or lie outside the space", async () => {
  const failed = [NaN, Infinity, null, undefined].map((value) => ({ x: [1, 1], value }));
  const trials = [...failed, { x: [9, 0], value: -9 }, { x: [2, 2], value: -1 }];
  const notices = [];
  const options = { bounds: cube(2), trials, maxEvaluations: 5, onNotice: (text) => notices.push(text) };
  expect(await minimize(sphere, options)).toMatchObject({ x: [2, 2], value: -1, failures: 0 });
  expect(notices).toEqual(["Left out 1 earlier trial outside the space."]);
  expect((await checkpointAfter(sphere, options)).run.state.known.length).toBeGreaterThanOrEqual(5);
  await expect(minimize(sphere, { ...options, trials: [{ x: ["1", 1], value: 0 }] })).rejects.toThrow(
    /2 numbers/,
  );
});

it.each([NaN, Infinity])("goes on while the cost is %d in all but 0.5% of the box", async (elsewhere) => {
  const cost = (x) => (x.every((v) => Math.abs(v - 1) < 0.35) ? sphere(x) : elsewhere);
  for (let seed = 1; seed <= 5; seed++) {
    const { stopReason } = await minimize(cost, {
      bounds: cube(2),
      seed,
      maxEvaluations: 10_000,
      target: 1e-3,
    });
    expect(stopReason).toBe("target");
  }
});

it.each(["auto", "pso", "cmaes"])(
  "%s is steered by a constraint outside which the objective throws",
  async (method) => {
    const excess = (x) => x.reduce((a, b) => a + b) - 1;
    const cost = (x) => {
      if (excess(x) > 0) throw new Error("not a mixture");
      return x.reduce((sum, v) => sum + (v - 0.1) ** 2, 0);
    };
    for (const seed of [1, 2, 3]) {
      const result = await minimize(cost, {
        bounds: cube(8, 0, 1),
        inequalities: [excess],
        method,
        seed,
        maxEvaluations: 3000,
      });
      expect(result.feasible).toBe(true);
      expect(result.value).toBeLessThan(0.03);
    }
  },
);
