import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { curveswarm, scratch } from "../support/cli.js";
import { plane } from "../training/cases.js";

const csvOf = ({ rows, targets }) =>
  ["x,z,y", ...rows.map(({ x, z }, i) => `${x},${z},${targets[i]}`)].join("\n");
const FILES = { "train.csv": csvOf(plane(40)), "test.csv": csvOf(plane(25, 2)) };
const COMPARE = "compare train.csv --target y --runs 3 --max-evaluations 300 --seed 1".split(" ");

test("prints a row for each trainer, with spreads, and the baseline", () => {
  const { stdout } = curveswarm(COMPARE, { cwd: scratch(FILES) });
  expect(stdout).toMatch(
    /backpropagation .* ± .*\n +particle swarm .*\n +quantum swarm .*\n +L-BFGS .*\n +baseline /,
  );
  expect(stdout).toContain("40 held-out cases in 5 folds");
});

test("scores a test file, prints JSON and writes a report", () => {
  const cwd = scratch(FILES);
  const flags = "--test test.csv --hidden 3 --json --report page.html".split(" ");
  const result = JSON.parse(curveswarm([...COMPARE, ...flags], { cwd }).stdout);
  expect(result).toMatchObject({ cases: 40, heldOutCases: 25, weights: 13, runs: 3, maxEvaluations: 300 });
  expect(result.trainers.map(({ trainer }) => trainer)).toEqual(["backprop", "pso", "qpso", "lbfgs"]);
  expect(readFileSync(join(cwd, "page.html"), "utf8")).toContain(
    result.trainers[3].metrics.r2.mean.toFixed(3),
  );
});

test.each([
  ["--test test.csv --report test.csv", "would overwrite"],
  ["--runs 0", "--runs must be a whole number"],
  ["--loss f1", "--loss must be one of squared, cross-entropy"],
  ["--iterations 5", "unknown option"],
])("refuses %s", (flags, message) => {
  const { status, stderr } = curveswarm([...COMPARE, ...flags.split(" ")], { cwd: scratch(FILES) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
