import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readCheckpoint, writeCheckpoint } from "../../src/optimize/checkpoint.js";
import { minimize } from "../../src/optimize/index.js";
import { nextPoints, PROBLEMS, STORED, seededSearch, storedCost } from "./pinned.js";

const PINS = JSON.parse(readFileSync("test/fixtures/searches/release-0.1.0.json", "utf8"));

// Saved by the first release, in every kind of stage. They must never be regenerated.
describe.each(Object.keys(STORED))("a checkpoint of version 1: %s", (name) => {
  const { checkpoint, constraint, maxEvaluations, expected } = STORED[name];

  it("resumes to the same result", async () => {
    expect(await minimize(storedCost(constraint), { resume: checkpoint, maxEvaluations })).toEqual(expected);
  });

  it("asks for the same points, which it could not without its search state", async () => {
    expect(await nextPoints(minimize, checkpoint, constraint)).toEqual(PINS[`after ${name}`]);
    const { search: _, ...rest } = readCheckpoint(checkpoint);
    const withoutState = await nextPoints(minimize, writeCheckpoint(rest), constraint).catch(() => []);
    expect(withoutState).not.toEqual(PINS[`after ${name}`]);
  });
});

describe.each(["auto", "pso", "qpso", "kennedy", "cornfield", "cmaes", "bfgs", "random"])("%s", (method) => {
  it.each(Object.keys(PROBLEMS))("gives the first release's result on %s", async (problem) => {
    expect(await seededSearch(minimize, method, problem)).toEqual(PINS[`${method} on ${problem}`]);
  });
});
