import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readCheckpoint, writeCheckpoint } from "../../src/optimize/checkpoint.js";
import { minimize } from "../../src/optimize/index.js";
import { nextPoints, PROBLEMS, STORED, seededSearch, storedCost } from "./pinned.js";

const PINS = JSON.parse(readFileSync("test/fixtures/searches/release-0.1.0.json", "utf8"));

// Saved by the first release, in every kind of stage. They must never be regenerated.
const OF_AUTO = Object.keys(STORED).filter((name) => name.startsWith("auto"));
const OF_OTHERS = Object.keys(STORED).filter((name) => !OF_AUTO.includes(name));

describe.each(OF_AUTO)("a checkpoint of version 1: %s", (name) => {
  const { checkpoint, constraint } = STORED[name];
  const { best, evaluations, failures, iterations, outcomes } = readCheckpoint(checkpoint).state;
  const resume = (options) => minimize(storedCost(constraint), { resume: checkpoint, ...options });

  it("opens with its best point and counts", async () => {
    const result = await resume({ maxEvaluations: evaluations });
    expect(result).toMatchObject({ x: best.x, value: best.cost, evaluations, failures });
    expect(result.iterations - iterations).toBe(outcomes.includes(null) ? 0 : 1);
  });

  it("evaluates only the unfinished trials of its batch", async () => {
    const unfinished = outcomes.filter((outcome) => outcome === null).length;
    // 30 points are pinned, and the last of a budget repeats the best.
    const asked = await nextPoints(minimize, checkpoint, constraint, 31);
    expect(asked.slice(0, Math.min(unfinished, 30))).toEqual(PINS[`after ${name}`].slice(0, unfinished));
  });

  it("goes on to the minimum", async () => {
    // x = y = (√17 − 1) / 4 on the constraint, and 1 without it.
    const least = constraint === "none" ? 0 : ((Math.sqrt(17) - 5) / 4) ** 2;
    const { value, feasible } = await resume({ maxEvaluations: evaluations + 5000 });
    expect([value, feasible]).toEqual([expect.closeTo(least, 4), true]);
  });
});

describe.each(OF_OTHERS)("a checkpoint of version 1: %s", (name) => {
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

describe.each(["pso", "qpso", "kennedy", "cornfield", "cmaes", "bfgs", "random"])("%s", (method) => {
  it.each(Object.keys(PROBLEMS))("gives the first release's result on %s", async (problem) => {
    expect(await seededSearch(minimize, method, problem)).toEqual(PINS[`${method} on ${problem}`]);
  });
});
