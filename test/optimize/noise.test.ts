import fc from "fast-check";
import { expect, it } from "vitest";
import { Random } from "../../src/common/random.js";
import { minimize } from "../../src/optimize/index.js";
import { cube, recorded, sphere } from "./support.js";

/** The noise depends only on the trial's number, so that it is the same after resuming. */
const noisySphere =
  (seed) =>
  (x, { trial }) =>
    sphere(x) + new Random(1e4 * seed + trial).normal();
const base = { bounds: cube(3), seed: 1, method: "cmaes", noisy: true };

it("gives the mean and standard error of fresh repeats", async () => {
  const trials = [];
  const result = await minimize(noisySphere(1), {
    ...base,
    maxEvaluations: 600,
    onTrial: (t) => trials.push(t),
  });
  const costs = trials.slice(-51).map(({ cost }) => cost);
  const mean = costs.reduce((a, b) => a + b) / 51;
  const variance = costs.reduce((sum, cost) => sum + (cost - mean) ** 2, 0) / 50;
  for (const { x } of trials.slice(-51)) expect(x).toEqual(result.x);
  expect(result.value).toBeCloseTo(mean, 12);
  expect(result.standardError).toBeCloseTo(Math.sqrt(variance / 51), 12);
});

it("is unbiased, and chooses a better point than the luckiest", async () => {
  let [z, chosen, luckiest] = [0, 0, 0];
  for (let seed = 1; seed <= 30; seed++) {
    const options = { ...base, seed, maxEvaluations: 400 };
    const { x, value, standardError } = await minimize(noisySphere(seed), options);
    z += (value - sphere(x)) / standardError / Math.sqrt(30);
    chosen += sphere(x);
    luckiest += sphere((await minimize(noisySphere(seed), { ...options, noisy: false })).x);
  }
  expect(Math.abs(z)).toBeLessThan(3);
  expect(chosen).toBeLessThan(0.7 * luckiest);
});

it("spends any budget exactly, and resumes from any trial to the same result", async () => {
  const budgets = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 320 }));
  const property = fc.asyncProperty(
    budgets,
    fc.nat(80),
    fc.boolean(),
    async (maxEvaluations, back, maximize) => {
      const options = { ...base, maxEvaluations, maximize };
      const numbers = [];
      const saved = [];
      const whole = await minimize(noisySphere(1), {
        ...options,
        onTrial: ({ number }) => numbers.push(number),
        onCheckpoint: (take) =>
          numbers.length >= maxEvaluations - back && saved.length === 0 && saved.push(JSON.stringify(take())),
      });
      const [resume] = saved;
      expect(numbers).toEqual(Array.from({ length: maxEvaluations }, (_, k) => k + 1));
      expect(await minimize(noisySphere(1), { ...options, resume })).toEqual(whole);
      const later = [];
      await minimize(noisySphere(1), {
        resume,
        maxEvaluations: 2 * maxEvaluations,
        onTrial: ({ number }) => later.push(number),
      });
      expect(later).toEqual(later.map((_, k) => 2 * maxEvaluations - later.length + k + 1));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it.each([{ target: 0 }, { maxIterations: 9 }, { maxEvaluations: 200, asynchronous: true, concurrency: 4 }])(
  "measures its point under %j too",
  async (options) => {
    const { x, value, standardError } = await minimize(noisySphere(2), { ...base, ...options });
    expect(Math.abs(value - sphere(x))).toBeLessThan(4 * standardError);
  },
);

it("notices noise that it was not told of, within the budget", async () => {
  const options = { bounds: cube(3), seed: 1, maxEvaluations: 1000 };
  const noisy = await minimize(noisySphere(1), options);
  expect([noisy.evaluations, noisy.warnings]).toEqual([1000, [expect.stringMatching(/is noisy.*noisy/)]]);
  const { cost, calls } = recorded(sphere);
  const exact = await minimize(cost, options);
  expect([calls.length, calls[999].x, exact.value, exact.warnings]).toEqual([
    1000,
    exact.x,
    sphere(exact.x),
    undefined,
  ]);
});

it.each([
  ["breaks a constraint", { cost: 0, inequalities: [0.5] }, /missed them by 0.5 when repeated/],
  ["fails", NaN, /failed when repeated/],
])("notices a best point that %s when it is repeated", async (_, repeated, warning) => {
  const objective = (_x, { trial }) => (trial < 20 ? { cost: 0, inequalities: [-1] } : repeated);
  const { warnings } = await minimize(objective, { bounds: cube(2), seed: 1, maxEvaluations: 20 });
  expect(warnings).toEqual([expect.stringMatching(warning)]);
});

it("stops at a target only if the repeats reach it, and resumes to the same end", async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 99 }),
    fc.constantFrom(-1, 1),
    fc.integer({ min: 1, max: 299 }),
    fc.boolean(),
    async (seed, target, cut, maximize) => {
      const sign = maximize ? -1 : 1;
      const objective = (x, context) => sign * noisySphere(seed)(x, context);
      const options = { ...base, seed, maximize, target: sign * target, maxEvaluations: 300 };
      let [calls, resume] = [0, undefined];
      const result = await minimize(objective, {
        ...options,
        onCheckpoint(take) {
          if (calls++ === cut) resume = JSON.stringify(take());
        },
      });
      if (result.stopReason === "target") expect(sign * result.value).toBeLessThanOrEqual(target);
      else expect(result.evaluations).toBe(300);
      expect(await minimize(objective, { ...options, resume })).toEqual(result);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
