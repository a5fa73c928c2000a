import fc from "fast-check";
import { expect, test } from "vitest";
import { createOptimizer, minimize, restoreOptimizer } from "../../src/optimize/index.js";
import { spreadOut } from "../../src/optimize/pareto/dominance.js";
import { checkpointAfter, cube } from "./support.js";

/** The squared distances from two points, whose Pareto set is the segment between them. */
const twoCentres = (x) => [0, 2].map((centre) => x.reduce((sum, v) => sum + (v - centre) ** 2, 0));
const OPTIONS = { bounds: cube(3), objectives: 2, seed: 1 };
const dominates = (a, b) => a.every((v, k) => v <= b[k]) && a.some((v, k) => v < b[k]);
const distanceFrom = (front, target) =>
  Math.min(...front.map(({ values }) => Math.hypot(...values.map((v, k) => v - target[k]))));
const FRACTIONS = Array.from({ length: 21 }, (_, k) => k / 20);

test("the front of two centres is the closed form's, from end to end", async () => {
  const { front, x, value } = await minimize(twoCentres, { ...OPTIONS, maxEvaluations: 3000 });
  for (const t of FRACTIONS) expect(distanceFrom(front, [12 * t * t, 12 * (1 - t) ** 2])).toBeLessThan(0.2);
  for (const point of front) expect(point.values).toEqual(twoCentres(point.x));
  expect({ x, value }).toEqual({ x: front[0].x, value: front[0].values[0] });
});

test("the front is exactly the feasible trials that no other dominates, in any order of finishing", async () => {
  const settings = fc.record({
    seed: fc.nat(),
    objectives: fc.integer({ min: 2, max: 4 }),
    maximize: fc.boolean(),
    method: fc.constantFrom("auto", "random"),
    maxEvaluations: fc.integer({ min: 1, max: 150 }),
  });
  await fc.assert(
    fc.asyncProperty(settings, async (given) => {
      // Rounding makes ties, and a slice of the box fails.
      const objective = (x) => ({
        values: [x[0], x[1] - x[0], x[2] * x[1], -x[2]]
          .slice(0, given.objectives)
          .map((v) => (x[2] > 4 ? NaN : Math.round(v) + 0)),
        inequalities: [x[0] + x[1] - 3],
      });
      const options = { ...given, bounds: cube(3), inequalities: [(x) => -4 - x[1]] };
      const trials = [];
      const result = await minimize(objective, { ...options, onTrial: (trial) => trials.push(trial) });
      const feasible = trials.filter((trial) => trial.feasible);
      const beats = (a, b) => (given.maximize ? dominates(b, a) : dominates(a, b));
      const expected = feasible
        .filter(({ values }) => !feasible.some((other) => beats(other.values, values)))
        .filter(({ values }, k, list) => list.findIndex((other) => `${other.values}` === `${values}`) === k)
        .map(({ x, values }) => ({ x, values }));
      expect(new Set(result.front)).toEqual(new Set(expected));
      if (expected.length > 0) expect(result.x).toEqual(result.front[0].x);
      const backwards = {
        evaluate(batch, report) {
          for (const [k, { x }] of [...batch.entries()].reverse())
            report(
              k,
              trials.find((trial) => `${trial.x}` === `${x}`).error
                ? { error: "failed" }
                : { cost: objective(x).values[0], ...objective(x) },
            );
        },
      };
      expect((await minimize(backwards, options)).front).toEqual(result.front);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("an inequality shapes the front", async () => {
  const outsideCircle = ([x, y]) => ({ cost: [x, y], inequalities: [1 - x * x - y * y] });
  const { front } = await minimize(outsideCircle, {
    ...OPTIONS,
    bounds: cube(2, 0, 2),
    maxEvaluations: 3000,
  });
  for (const { x } of front) expect(Math.hypot(...x)).toBeGreaterThanOrEqual(1 - 1e-12);
  for (const t of FRACTIONS)
    expect(distanceFrom(front, [Math.cos((t * Math.PI) / 2), Math.sin((t * Math.PI) / 2)])).toBeLessThan(
      0.03,
    );
});

test("an equality shapes the front", async () => {
  const onSphere = ([x, y, z]) => ({ values: [-x, -y], equalities: [x * x + y * y + (z - 0.5) ** 2 - 1] });
  const { front } = await minimize(onSphere, { ...OPTIONS, bounds: cube(3, 0, 2), maxEvaluations: 5000 });
  for (const { x } of front) expect(Math.abs(onSphere(x).equalities[0])).toBeLessThanOrEqual(1e-6);
  for (const t of FRACTIONS)
    expect(distanceFrom(front, [-Math.cos((t * Math.PI) / 2), -Math.sin((t * Math.PI) / 2)])).toBeLessThan(
      0.05,
    );
});

test("with no feasible trial the front is empty", async () => {
  const result = await minimize(twoCentres, {
    ...OPTIONS,
    inequalities: [([x]) => 6 - x],
    maxEvaluations: 300,
  });
  expect(result).toMatchObject({ front: [], feasible: false, violation: expect.closeTo(1, 2) });
});

test("a small space is exhausted, and its front is whole", async () => {
  const space = { n: { min: 1, max: 9, integer: true }, steel: { choices: ["mild", "hard", "cast"] } };
  const design = ({ n, steel }) => [n + Number(steel === "cast"), 9 / n + Number(steel === "mild")];
  const { front, stopReason, evaluations } = await minimize(design, { space, objectives: 2, seed: 1 });
  expect([stopReason, evaluations]).toEqual(["exhausted", 27]);
  expect(front.map(({ x }) => x)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => ({ n, steel: "hard" })));
});

test.each([false, true])(
  "a mixed and conditional space finds the right choice (asynchronous: %s)",
  async (asynchronous) => {
    const space = {
      size: { min: 0.01, max: 1, log: true },
      kind: { choices: ["a", "b", "c"] },
      depth: { min: 0, max: 100, step: 5, when: { kind: "b" } },
    };
    const design = async ({ size, depth }) => [
      size,
      1 - size + (depth === undefined ? 1 : Math.abs(depth - 35) / 20),
    ];
    const { front } = await minimize(design, {
      space,
      objectives: 2,
      seed: 1,
      maxEvaluations: 800,
      concurrency: 4,
      asynchronous,
    });
    const right = front.filter(({ x }) => x.kind === "b" && x.depth === 35);
    expect(right.length).toBeGreaterThan(Math.max(50, 0.9 * front.length));
  },
);

test("a run resumed from any checkpoint, or extended, ends as the whole one", async () => {
  const options = { ...OPTIONS, maxEvaluations: 90, start: [1, 1, 1] };
  const checkpoints = [];
  const whole = await minimize(twoCentres, {
    ...options,
    onCheckpoint: (take) => checkpoints.push(JSON.stringify(take())),
  });
  for (const resume of checkpoints) expect(await minimize(twoCentres, { resume })).toEqual(whole);
  const resume = await checkpointAfter(twoCentres, { ...options, maxEvaluations: 40 });
  expect(await minimize(twoCentres, { resume, maxEvaluations: 90 })).toEqual(whole);
  await expect(minimize(twoCentres, { resume, objectives: 3 })).rejects.toThrow("objectives is 2, not 3");
});

test("an earlier front starts a search, also by ask and tell", async () => {
  const { front } = await minimize(twoCentres, { ...OPTIONS, maxEvaluations: 300 });
  let optimizer = createOptimizer({ ...OPTIONS, trials: front });
  expect(optimizer.front).toEqual(front);
  for (let round = 0; round < 5; round++) {
    optimizer.tell(optimizer.ask().map(twoCentres));
    optimizer = restoreOptimizer(JSON.stringify(optimizer));
  }
  expect(optimizer.front.length).toBeGreaterThan(front.length);
});

test("a search stalls only once its front stops advancing", async () => {
  const options = { ...OPTIONS, stallIterations: 3, maxEvaluations: 500 };
  expect((await minimize(twoCentres, { ...options, start: [0, 0, 0] })).stopReason).toBe("maxEvaluations");
  expect((await minimize(() => [1, 2], options)).stopReason).toBe("stall");
});

test("thinning keeps the ends and the middle", () => {
  const points = Array.from({ length: 101 }, (_, k) => ({ values: [k, 1e6 * (100 - k)] }));
  expect(spreadOut(points, 5).map(({ values }) => values[0])).toEqual([0, 25, 50, 75, 100]);
});

test("a mismatch is explained", async () => {
  const run = (objective, options) => minimize(objective, { ...OPTIONS, maxEvaluations: 30, ...options });
  expect((await run((x) => x)).firstError).toContain("has 3 values, but the search has 2 objectives");
  expect((await run(() => 1)).firstError).toContain("has 1 value, but the search has 2 objectives");
  expect((await run(twoCentres, { objectives: undefined })).firstError).toContain("has 1 objective");
  await expect(run(twoCentres, { method: "cmaes" })).rejects.toThrow("must be auto or random");
  await expect(run(twoCentres, { target: 0 })).rejects.toThrow("several objectives");
  await expect(run(twoCentres, { noisy: true })).rejects.toThrow("several objectives");
  await expect(run(twoCentres, { trials: [{ x: [0, 0, 0], value: 1 }] })).rejects.toThrow('2 "values"');
});

test("a search for a front repeats no point", async () => {
  const space = { rate: { min: 0, max: 1 }, layers: { min: 1, max: 4, integer: true } };
  for (const asynchronous of [false, true]) {
    const points = new Set();
    const objective = ({ rate, layers }) => {
      points.add(`${rate} ${layers}`);
      return [rate + layers, rate - layers];
    };
    await minimize(objective, { space, objectives: 2, asynchronous, seed: 1, maxEvaluations: 200 });
    expect(points.size).toBe(200);
  }
});
