import fc from "fast-check";
import { expect, test } from "vitest";
import { createOptimizer, minimize } from "../../src/optimize/index.js";
import { checkpointAfter, cube } from "./support.js";

const TIMES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const READINGS = [5.9, 4.3, 3.1, 2.5, 1.9, 1.7, 1.3, 1.3, 1.1, 1.0];
const decay = ([a, k, c]) => ({ residuals: TIMES.map((t, i) => a * Math.exp(-k * t) + c - READINGS[i]) });
const DECAY = { bounds: cube(3, 0, 100), start: [1, 1, 1], seed: 1 };
// p, cov = scipy.optimize.curve_fit(lambda t, a, k, c: a * exp(-k * t) + c, TIMES, READINGS, xtol=1e-14, ftol=1e-14)
const SCIPY = { x: [4.9993716, 0.39089467, 0.8958299], errors: [0.076161258, 0.01610541, 0.060032866] };

const expectClose = (found, expected, tolerance) => {
  expect(found).toHaveLength(expected.length);
  for (const [k, value] of expected.entries()) expect(Math.abs(found[k] / value - 1)).toBeLessThan(tolerance);
};

test("a fit and its standard errors are SciPy's, within a small budget", async () => {
  const result = await minimize(decay, { ...DECAY, maxEvaluations: 60 });
  expectClose(result.x, SCIPY.x, 1e-5);
  expectClose(result.standardErrors, SCIPY.errors, 1e-4);
  expect(result.value).toBe(decay(result.x).residuals.reduce((sum, r) => sum + r * r, 0));
  expect(result).toMatchObject({ evaluations: 60, stopReason: "maxEvaluations" });
  expect(result.warnings).toBeUndefined();
});

test("a straight line has the closed form's coefficients and errors, at any scale and under wide bounds", async () => {
  const readings = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 4, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(readings, fc.constantFrom(1e-5, 1, 1e5), async (ys, unit) => {
      const [n, ts] = [ys.length, ys.map((_, i) => unit * i)];
      const sum = (term) => ts.reduce((total, t, i) => total + term(t, ys[i]), 0);
      const [meanT, meanY] = [sum((t) => t) / n, sum((_, y) => y) / n];
      const squares = sum((t) => (t - meanT) ** 2);
      const slope = sum((t, y) => (t - meanT) * y) / squares;
      const variance = sum((t, y) => (y - meanY - slope * (t - meanT)) ** 2) / (n - 2);
      fc.pre(variance > 1e-6);
      const line = ([a, b]) => ({ residuals: ts.map((t, i) => a + b * t - ys[i]) });
      const result = await minimize(line, {
        bounds: cube(2, -1e9, 1e9),
        start: [1, 1],
        maxEvaluations: 60,
        seed: 1,
      });
      expectClose([result.value], [variance * (n - 2)], 1e-8);
      const errors = [variance * (1 / n + meanT ** 2 / squares), variance / squares].map(Math.sqrt);
      expectClose(result.standardErrors, errors, 1e-4);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ["no start", { start: undefined }],
  ["another method", { method: "bfgs" }],
  ["asynchronous workers", { asynchronous: true, concurrency: 4 }],
  ["a target", { target: 1.000001 * decay(SCIPY.x).residuals.reduce((sum, r) => sum + r * r, 0) }],
])("standard errors come with %s", async (_, options) => {
  const result = await minimize(async (b) => decay(b), { ...DECAY, maxEvaluations: 500, ...options });
  expectClose(result.standardErrors, SCIPY.errors, 1e-3);
});

test("residuals printed to five digits still give the fit", async () => {
  const rounded = (b) => ({
    residuals: decay(b).residuals.map((r, i) => Number((r + READINGS[i]).toPrecision(5)) - READINGS[i]),
  });
  const result = await minimize(rounded, { ...DECAY, maxEvaluations: 120 });
  expectClose(result.x, SCIPY.x, 2e-3);
  expectClose(result.standardErrors, SCIPY.errors, 0.1);
});

test("a peak is fitted as well at a large offset as at none", async () => {
  const fit = (offset) => {
    const peak = ([centre, height]) => ({
      residuals: TIMES.map(
        (t) =>
          height * Math.exp(-((offset + t - centre) ** 2) / 8) -
          2 * Math.exp(-((t - 5) ** 2) / 8) +
          0.01 * Math.sin(7 * t),
      ),
    });
    return minimize(peak, {
      bounds: [
        [0, 10 * offset + 10],
        [0, 10],
      ],
      start: [offset + 4, 1],
      maxEvaluations: 60,
      seed: 1,
    });
  };
  const [far, near] = [await fit(1e6), await fit(0)];
  expectClose([far.x[0] - 1e6, far.value], [near.x[0], near.value], 1e-5);
  expectClose(far.standardErrors, near.standardErrors, 1e-4);
});

test("errors are in a parameter's own units, and only real parameters have them", async () => {
  const space = {
    a: { min: 0, max: 100 },
    k: { min: 1e-3, max: 10, log: true },
    floor: { choices: [false, true] },
    c: { min: 0, max: 100, when: { floor: true } },
    shift: { min: 0, max: 0 },
  };
  const { x, standardErrors } = await minimize(({ a, k, c = 0 }) => decay([a, k, c]), {
    space,
    maxEvaluations: 400,
    seed: 1,
  });
  expect(x.floor).toBe(true);
  expect(Object.keys(standardErrors)).toEqual(["a", "k", "c", "shift"]);
  expectClose([standardErrors.a, standardErrors.k, standardErrors.c], SCIPY.errors, 1e-4);
  expect(standardErrors.shift).toBe(0);
});

test("no point leaves the bounds, and a fit that is held by one says so", async () => {
  const bounds = DECAY.bounds.with(2, [1, 2]);
  const result = await minimize(decay, {
    ...DECAY,
    bounds,
    maxEvaluations: 80,
    onTrial: ({ x }) =>
      expect(x.every((value, d) => value >= bounds[d][0] && value <= bounds[d][1])).toBe(true),
  });
  // curve_fit as above, with c = 1.
  expectClose(result.x, [4.9266321, 0.41545937, 1.0], 1e-5);
  expect(result.warnings).toEqual([expect.stringContaining("bound of x[2]")]);
});

test("a constraint holds", async () => {
  const result = await minimize(decay, {
    ...DECAY,
    inequalities: [([, , c]) => 1 - c],
    maxEvaluations: 2000,
  });
  expect(result.feasible).toBe(true);
  expectClose(result.x, [4.9266321, 0.41545937, 1.0], 1e-3);
  expect(result.warnings).toEqual([expect.stringContaining("constraint")]);
});

test("parameters that the data cannot tell apart have infinite errors, and the others keep theirs", async () => {
  const result = await minimize(([a, b, k, c]) => decay([a * b, k, c]), {
    bounds: cube(4, 0, 100),
    start: [1, 2, 1, 1],
    maxEvaluations: 100,
    seed: 1,
  });
  expect(result.standardErrors.slice(0, 2)).toEqual([Infinity, Infinity]);
  // The extra parameter takes one of seven degrees of freedom.
  expectClose(
    result.standardErrors.slice(2),
    SCIPY.errors.slice(1).map((error) => error * Math.sqrt(7 / 6)),
    1e-4,
  );
  expect(result.warnings[0]).toContain("do not determine x[0], x[1]");
});

test("the global search leaves the local minimum that a start leads to", async () => {
  const times = Array.from({ length: 40 }, (_, i) => i / 4);
  const wave = ([a, w]) => ({ residuals: times.map((t) => a * Math.sin(w * t) - 2 * Math.sin(7 * t)) });
  const { x } = await minimize(wave, {
    bounds: cube(2, 0, 10),
    start: [1, 1],
    maxEvaluations: 1500,
    seed: 1,
  });
  expectClose(x, [2, 7], 1e-8);
});

test("a run resumed from any of its checkpoints ends as the whole one", async () => {
  const options = { ...DECAY, maxEvaluations: 110 };
  const checkpoints = [];
  const whole = await minimize(decay, {
    ...options,
    onCheckpoint: (take) => checkpoints.push(JSON.stringify(take())),
  });
  for (const resume of checkpoints) expect(await minimize(decay, { resume })).toEqual(whole);
  const resume = await checkpointAfter(decay, { ...DECAY, maxEvaluations: 31 });
  expectClose((await minimize(decay, { resume, maxEvaluations: 100 })).standardErrors, SCIPY.errors, 1e-4);
});

test("noise in the residuals is reported", async () => {
  let calls = 0;
  const drifting = (b) => ({ residuals: decay(b).residuals.map((r) => r * (1 - 1e-4 * calls++)) });
  const { warnings } = await minimize(drifting, { ...DECAY, maxEvaluations: 60 });
  expect(warnings[0]).toContain("The objective is noisy");
});

test("ask and tell fit too", () => {
  const optimizer = createOptimizer(DECAY);
  while (optimizer.evaluations < 50) optimizer.tell(optimizer.ask().map(decay));
  expectClose(optimizer.best.x, SCIPY.x, 1e-5);
});

test("what cannot be fitted is explained", async () => {
  const run = (objective, options) => minimize(objective, { ...DECAY, maxEvaluations: 40, ...options });
  expect((await run(() => ({ residuals: [1, NaN] }))).firstError).toContain("residuals[1] is NaN");
  expect((await run(() => ({ residuals: [] }))).firstError).toContain("empty");
  expect((await run((x) => ({ residuals: x }))).warnings[0]).toContain("more residuals than parameters");
  expect((await run(decay, { maxEvaluations: 12 })).warnings[0]).toContain("they take 10 evaluations");
  await expect(run((x) => ({ ...decay(x), cost: 1 }))).rejects.toThrow("only one of them");
  await expect(run(decay, { maximize: true })).rejects.toThrow("cannot be used with residuals");
});

test("a fit that is cut short says so, and one that has converged or is exact does not", async () => {
  const early = await minimize(decay, { ...DECAY, method: "random", maxEvaluations: 40 });
  expect(early.warnings).toEqual([expect.stringMatching(/has not converged/)]);
  const exact = ([a, k, c]) => ({
    residuals: TIMES.map((t) => a * Math.exp(-k * t) + c - (5 * Math.exp(-0.4 * t) + 0.9)),
  });
  for (const objective of [decay, exact])
    expect((await minimize(objective, { ...DECAY, maxEvaluations: 100 })).warnings).toBeUndefined();
});

test("an asynchronous fit drops no trial to make room for its standard errors", async () => {
  let calls = 0;
  const slow = async (x) => {
    calls++;
    await new Promise((resolve) => setTimeout(resolve));
    return decay(x);
  };
  const result = await minimize(slow, { ...DECAY, asynchronous: true, concurrency: 28, maxEvaluations: 33 });
  expect([calls, result.evaluations]).toEqual([33, 33]);
});

test("residuals of six digits are fitted within a small budget, without a start", async () => {
  const printed = ([a, k, c]) => ({
    residuals: Array.from({ length: 20 }, (_, t) =>
      Number((a * Math.exp(-k * t) + c - (5 * Math.exp(-0.3 * t) + 1)).toPrecision(6)),
    ),
  });
  const bounds = [
    [0, 50],
    [0, 5],
    [-10, 10],
  ];
  for (let seed = 1; seed <= 6; seed++)
    expectClose((await minimize(printed, { bounds, seed, maxEvaluations: 100 })).x, [5, 0.3, 1], 1e-4);
});
