import fc from "fast-check";
import { expect, it } from "vitest";
import { canonical } from "../../src/common/envelope.js";
import { readCheckpoint, writeCheckpoint } from "../../src/optimize/checkpoint.js";
import { minimize } from "../../src/optimize/index.js";
import { STORED } from "./pinned.js";
import { checkpointAfter, cube, recorded, sphere } from "./support.js";

const base = { bounds: cube(2), seed: 1, method: "pso", maxEvaluations: 45 };

it("keeps every number through JSON", () => {
  fc.assert(
    fc.property(fc.float64Array(), fc.array(fc.double()), fc.int32Array(), (floats, numbers, integers) => {
      const run = { floats, nested: [{ numbers, integers }] };
      expect(readCheckpoint(JSON.stringify(writeCheckpoint(run)))).toEqual(run);
    }),
  );
});

it("survives a store that reorders keys", async () => {
  const space = { z: { min: 0, max: 1 }, $: { min: 5, max: 9, integer: true }, a: { choices: ["x", "y"] } };
  const cost = ({ z, $, a }) => z * $ + Number(a === "x");
  const resume = canonical(
    await checkpointAfter(cost, { space, method: "pso", seed: 1, maxEvaluations: 25 }),
  );
  expect(await minimize(cost, { space, resume, maxEvaluations: 90 })).toEqual(
    await minimize(cost, { space, method: "pso", seed: 1, maxEvaluations: 90 }),
  );
});

it("remembers the options and the budget, so a finished run evaluates nothing more", async () => {
  const { cost, calls } = recorded(sphere);
  const resume = await checkpointAfter(sphere, base);
  expect(await minimize(cost, { resume })).toEqual(await minimize(sphere, base));
  expect(calls).toEqual([]);
});

it.each([
  [{ bounds: cube(2, -5, 6) }, /another space/],
  [{ integers: [0] }, /another space/],
  [{ seed: 2 }, /seed is 1, not 2/],
  [{ method: "qpso" }, /method is "pso", not "qpso"/],
  [{ maximize: true }, /maximize is false/],
  [{ noisy: true }, /noisy is false/],
  [{ asynchronous: true }, /asynchronous is false/],
  [{ swarmSize: 5 }, /swarmSize is the default, not 5/],
  [{ inequalities: [() => 0] }, /had 0 inequalities/],
])("is refused under %j", async (options, message) => {
  const resume = await checkpointAfter(sphere, base);
  await expect(minimize(sphere, { ...base, ...options, resume })).rejects.toThrow(message);
});

it("is refused for another objective", async () => {
  const named = (fingerprint) => ({
    fingerprint,
    evaluate(trials, report) {
      for (const k of trials.keys()) report(k, { cost: k });
    },
  });
  const resume = await checkpointAfter(named("a"), base);
  await expect(minimize(named("b"), { resume })).rejects.toThrow(/another command or objective/);
});

it.each([
  [(text) => text.slice(0, -20), /cut short/],
  [(text) => text.replace('"evaluations":45', '"evaluations":44'), /edited or damaged/],
  [(text) => text.replace('"version":2', '"version":3'), /version 3/],
  [() => "[]", /not a curveswarm checkpoint/],
  [() => "null", /not a curveswarm checkpoint/],
])("names the cause of damage %#", async (damage, message) => {
  const resume = damage(JSON.stringify(await checkpointAfter(sphere, base)));
  await expect(minimize(sphere, { resume })).rejects.toThrow(message);
});

it.each(Object.entries(STORED))(
  "of version 1 keeps its counts, best point and open trials: %s",
  (_name, { checkpoint }) => {
    const { firstTrial, outcomes, evaluations, failures, best } = checkpoint.run.state;
    expect(readCheckpoint(checkpoint).state).toMatchObject({
      numbers: outcomes.map((_, row) => firstTrial + row),
      outcomes,
      evaluations,
      errors: failures,
      best,
    });
  },
);
