import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
// The built package, because threads and the watchdog run its files.
import { createOptimizer, InputError, minimize } from "../../dist/index.js";
import { commandObjective, moduleObjective } from "../../dist/node/index.js";
import { scratch } from "../support/cli.js";

const bounds = [[0, 1]];
const MISNAMED = { cost: 1, constraints: [5] };
const REFUSAL = /unknown key "constraints".*"inequalities"/;

test.each([
  ["a function", () => () => MISNAMED, {}],
  ["an asynchronous function", () => async () => MISNAMED, { concurrency: 4 }],
  ["a function beside constraint functions", () => () => MISNAMED, { inequalities: [() => -1] }],
  ["a batch", () => (points) => points.map(() => MISNAMED), { batch: true }],
  ["an evaluator", () => ({ evaluate: (_, report) => report(0, MISNAMED) }), {}],
  ["a command", () => commandObjective(["echo", JSON.stringify(MISNAMED)]), { concurrency: 2 }],
  [
    "a module",
    () =>
      moduleObjective(
        join(scratch({ "f.mjs": `export default () => (${JSON.stringify(MISNAMED)})` }), "f.mjs"),
      ),
    {},
  ],
])("a misnamed key from %s ends the search, and counts as no trial", async (_, objective, options) => {
  const trials = [];
  const search = minimize(objective(), {
    bounds,
    maxEvaluations: 9,
    onTrial: (t) => trials.push(t),
    ...options,
  });
  await expect(search).rejects.toThrow(REFUSAL);
  await expect(search).rejects.toBeInstanceOf(InputError);
  expect(trials).toEqual([]);
});

test("tell refuses any unknown key, and takes nothing of that batch", () => {
  const unknown = fc.string().filter((key) => !["cost", "inequalities", "equalities"].includes(key));
  fc.assert(
    fc.property(unknown, (key) => {
      const optimizer = createOptimizer({ bounds, method: "pso", swarmSize: 3, seed: 1 });
      const points = optimizer.ask();
      expect(() => optimizer.tell([1, 2, { cost: 0, [key]: [5] }])).toThrow('"inequalities"');
      expect([optimizer.evaluations, optimizer.ask()]).toEqual([0, points]);
    }),
  );
});

test("a result without a finite cost is a failed trial, whatever else it holds", async () => {
  const cost = ([x]) => (x < 0.5 ? { cost: NaN, reason: "diverged" } : x);
  const result = await minimize(cost, { bounds, seed: 1, maxEvaluations: 40 });
  expect(result).toMatchObject({ evaluations: 40, firstError: "The cost is NaN, not a finite number." });
});

test("an earlier trial may be a whole result, but may not misname its constraints", async () => {
  const earlier = await minimize(([x]) => x, { bounds, maxEvaluations: 5 });
  expect(createOptimizer({ bounds, trials: [earlier] }).best.value).toBe(earlier.value);
  for (const key of ["constraints", "inequality"]) {
    expect(() => createOptimizer({ bounds, trials: [{ x: [0], value: 0, [key]: [5] }] })).toThrow(
      '"inequalities"',
    );
  }
});
