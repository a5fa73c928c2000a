import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readEarlierTrials } from "../../src/cli/earlier-trials.js";
import { headerLine, trialLine } from "../../src/cli/trial-csv.js";
import { fillIn } from "../../src/node/command-text.js";
import { curveswarm, scratch } from "../support/cli.js";

test.each([
  ["run --depth={d} -k {k}", "run -k b"],
  ["run --depth {d} {k}", "run b"],
  ["run -d{d} model.depth={d} {k}", "run b"],
  ["run {d} {k}", "run  b"],
  ["run -- {d} out-{k}-{d}.txt", "run --  out-b-.txt"],
])("with d inactive, %s is %s", (command, filled) => {
  expect(fillIn(command.split(" "), { number: 1, x: { k: "b" }, inactive: ["d"] })).toEqual(
    filled.split(" "),
  );
});

test("a conditional space is searched to its end, and warm-starts another with a changed range", () => {
  const space = (min, max) =>
    JSON.stringify({ kind: { choices: ["a", "b"] }, n: { min, max, step: 2, when: { kind: "a" } } });
  const cwd = scratch({
    "one.json": space(2, 8),
    "two.json": space(4, 12),
    "cost.sh": "[ $# = 0 ] && echo 5 || echo $2",
  });
  const run = (flags) =>
    curveswarm(["minimize", ...flags.split(" "), "--json", "--", "sh", "cost.sh", "--n", "{n}"], { cwd });
  const first = JSON.parse(run("--space one.json --log one.csv --report one.html").stdout);
  expect(first).toMatchObject({ x: { kind: "a", n: 2 }, evaluations: 5, stopReason: "exhausted" });
  expect(readFileSync(join(cwd, "one.csv"), "utf8")).toMatch(/^\d,b,,5,true/m);
  const { stdout, stderr } = run("--space two.json --trials one.csv");
  expect(JSON.parse(stdout)).toMatchObject({ x: { kind: "a", n: 4 }, value: 4, evaluations: 2 });
  expect(stderr).toContain("Left out 1 earlier trial");
  expect(run("--space two.json --trials one.csv --log one.csv").status).not.toBe(0);
});

test("a log is read back as earlier trials", async () => {
  const path = join(scratch({}), "log.csv");
  const choices = ["=1", "-O2", 'a,"b"', "", 2, null, true];
  const space = { cost: { min: -1, max: 1 }, "-kind": { choices } };
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0);
  const property = fc.asyncProperty(number, number, fc.constantFrom(...choices), async (at, cost, kind) => {
    const x = { cost: at, "-kind": kind };
    const trials = [
      { number: 1, x, feasible: false, cost, inequalities: [at, 1] },
      { number: 2, x, feasible: false, error: "no,\nnever" },
    ];
    writeFileSync(path, headerLine(space) + trials.map((trial) => trialLine(trial, space)).join(""));
    expect(await readEarlierTrials(path, space)).toEqual([
      { x, value: cost, inequalities: [at, 1] },
      { x, value: NaN },
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a log that a spreadsheet saved is read too, and a bad one is refused", async () => {
  const space = { rate: { min: 0, max: 1 }, on: { choices: [true, false] } };
  const read = (text) => readEarlierTrials(join(scratch({ "log.csv": text }), "log.csv"), space);
  expect(await read("\uFEFFcost;on;rate\r\n1,5;TRUE;0,25\r\n;;\r\n")).toEqual([
    { x: { rate: 0.25, on: true }, value: 1.5 },
  ]);
  await expect(read("rate,cost\n1,2\n")).rejects.toThrow(/no column "on"/);
  await expect(read("rate,on,cost\n1,true,low\n")).rejects.toThrow(/row 2 has "low" under "cost"/);
  await expect(read("rate,on,cost\n1,true\n")).rejects.toThrow(/row 2 has 2 cells/);
});

const readRates = (text) =>
  readEarlierTrials(join(scratch({ "log.csv": text }), "log.csv"), { rate: { min: 0, max: 1 } });

test("a log in which a dropped parameter varies is refused", async () => {
  await expect(readRates("trial,rate,layers,cost\n1,0,2,5\n2,1,3,4\n")).rejects.toThrow(/differ in "layers"/);
  await expect(readRates("layers,rate,cost\n2,0,5\n3,1,4\n")).rejects.toThrow(/differ in "layers"/);
  expect(await readRates(",trial,rate,layers,cost,note\n0,1,0,2,5,a\n1,2,1,2,4,b\n")).toEqual([
    { x: { rate: 0 }, value: 5 },
    { x: { rate: 1 }, value: 4 },
  ]);
});

test("an infeasible trial without its constraints, and a cost that is not finite, are failures", async () => {
  const trials = await readRates("rate,cost,feasible\r\n0,1,FALSE\n0.5,nan,\r\n0.7,inf,\n1,2,TRUE\n");
  expect(trials.map(({ value }) => value)).toEqual([NaN, NaN, NaN, 2]);
});
