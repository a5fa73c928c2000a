import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { Random } from "../../src/common/random.js";
import { minimize } from "../../src/optimize/index.js";
import { cube, EVERY_METHOD, sphere } from "./support.js";

/** Runs a search whose calls finish in a random order, one at a time. It notes how many were under way at each. */
async function shuffled(cost, options, seed = 1) {
  const random = new Random(seed);
  const [waiting, underWay] = [[], []];
  let ended = false;
  const objective = (x) => new Promise((resolve) => waiting.push(() => resolve(cost(x))));
  const running = minimize(objective, { asynchronous: true, concurrency: 8, seed: 1, ...options });
  const end = () => {
    ended = true;
  };
  running.then(end, end);
  while (!ended) {
    for (let turn = 0; turn < 3; turn++) await setImmediate();
    if (waiting.length === 0) continue;
    underWay.push(waiting.length);
    waiting.splice(random.below(waiting.length), 1)[0]();
  }
  return { result: await running, underWay };
}

describe.each(EVERY_METHOD)("%s, asynchronously", (_name, method) => {
  const base = { method, bounds: cube(3), start: [4, 4, 4] };

  it("keeps every worker busy until the budget ends, and finds the minimum", async () => {
    const { result, underWay } = await shuffled(sphere, { ...base, maxEvaluations: 400 });
    expect(new Set(underWay.slice(0, 390))).toEqual(new Set([8]));
    expect([underWay.length, result.evaluations, result.value]).toEqual([400, 400, sphere(result.x)]);
    expect(result.value).toBeLessThan(0.5);
  });

  it("resumes after any trial, and evaluates the pending ones at the same points", async () => {
    const space = { a: { min: 0, max: 20, integer: true }, b: { min: 0, max: 20, integer: true } };
    const domains = fc.constantFrom(base, { method, space });
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 69 }), domains, async (cut, domain) => {
      const cost = (x) => sphere(Object.values(x));
      const options = { ...domain, maxEvaluations: 70 };
      const [first, second] = [[], []];
      const saved = [];
      await shuffled(cost, {
        ...options,
        onTrial: (trial) => first.push(trial),
        onCheckpoint: (take) => first.length === cut && saved.push(take()),
      });
      const [resume] = saved;
      const { result } = await shuffled(
        cost,
        { ...options, resume: JSON.stringify(resume), onTrial: (trial) => second.push(trial) },
        2,
      );
      const all = [...first.slice(0, cut), ...second];
      expect(all.map(({ number }) => number).sort((a, b) => a - b)).toEqual(
        Array.from({ length: 70 }, (_, k) => k + 1),
      );
      expect(result.value).toBe(Math.min(...all.map((trial) => trial.cost)));
      for (const pending of resume.run.state.numbers) {
        const [was, is] = [first, second].map((trials) => trials.find(({ number }) => number === pending));
        expect(is).toEqual(was);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 6 });
  });

  it("evaluates each point of a small space once", async () => {
    const space = { a: { choices: [1, 2, 3] }, b: { choices: [0, 1] } };
    const { result, underWay } = await shuffled(({ a, b }) => a - b, { method, space });
    expect([underWay.length, result.stopReason, result.value]).toEqual([6, "exhausted", 0]);
  });
});

it("stops the calls under way at a target", async () => {
  const signals = [];
  const cost = (_x, { trial, signal }) =>
    signals.push(signal) && trial === 3 ? Promise.resolve(0) : new Promise(() => {});
  const result = await minimize(cost, { bounds: cube(2), asynchronous: true, concurrency: 20, target: 0 });
  expect([result.stopReason, result.evaluations]).toEqual(["target", 1]);
  expect(signals.filter(({ aborted }) => aborted)).toHaveLength(19);
});

it("ends with what an evaluator throws, and refuses a batch objective", async () => {
  const options = { bounds: cube(2), asynchronous: true, concurrency: 3 };
  await expect(minimize({ evaluate: () => Promise.reject(new Error("gone")) }, options)).rejects.toThrow(
    "gone",
  );
  await expect(minimize({ evaluate() {} }, options)).rejects.toThrow(/without reporting/);
  await expect(minimize(() => [], { ...options, batch: true })).rejects.toThrow(/whole batches/);
});

it.each([
  [10_000, 1],
  [0, 0],
])("batches whose last trial takes %i ms longer name the option %i times", async (delay, times) => {
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  const evaluator = {
    evaluate(trials, report) {
      now += 1000;
      for (const k of trials.keys()) {
        if (k === trials.length - 1) now += delay;
        report(k, { cost: k });
      }
    },
  };
  const notices = [];
  const options = { bounds: cube(2), method: "pso", swarmSize: 8, concurrency: 8, maxEvaluations: 80 };
  await minimize(evaluator, { ...options, onNotice: (text) => notices.push(text) }).finally(() =>
    clock.mockRestore(),
  );
  expect(notices).toEqual(Array(times).fill(expect.stringMatching(/8 workers busy 20%.*asynchronous/)));
});
