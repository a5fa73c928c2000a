import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
// The built package, because threads run one of its files.
import { minimize } from "../../dist/index.js";
import { moduleObjective } from "../../dist/node/index.js";
import { curveswarm, scratch } from "../support/cli.js";

const space = { x: { min: -5, max: 5 } };
const twoCosts = ({ x }) => [x * x, (x - 2) * (x - 2)];
const TWO_COSTS = [
  "awk",
  'BEGIN { x = {x}; if (x > 4) exit 1; printf "[%.17g, %.17g]", x * x, (x - 2) * (x - 2) }',
];
const RESIDUALS = [
  "awk",
  'BEGIN { x = {x}; printf "{\\"residuals\\": [%.17g, %.17g, %.17g]}", x - 1, x - 2, x - 6 }',
];

function project(files = {}) {
  const cwd = scratch({ "space.json": JSON.stringify(space), ...files });
  const text = (name) => readFileSync(join(cwd, name), "utf8");
  return {
    cwd,
    text,
    rows: (name) => Papa.parse(text(name), { header: true, skipEmptyLines: true, dynamicTyping: true }).data,
    run: (flags, command) =>
      curveswarm(
        ["minimize", "--space", "space.json", "--seed", "1", ...flags.split(" "), "--", ...command],
        { cwd },
      ),
  };
}

test("a front is logged, resumed, written, drawn and used again", async () => {
  const { cwd, run, rows, text } = project();
  const files = "--checkpoint run.json --log log.csv --jobs 3";
  expect(run(`--objectives 2 --max-evaluations 25 ${files}`, TWO_COSTS).stdout).toMatch(
    /^The Pareto front has \d+ points\..*\n +cost_1 +cost_2 +x\n/,
  );
  const { stdout, status } = run(
    `--max-evaluations 60 ${files} --front front.csv --report page.html --json`,
    TWO_COSTS,
  );
  const { front } = JSON.parse(stdout);
  const inLibrary = await minimize((p) => (p.x > 4 ? NaN : twoCosts(p)), {
    space,
    objectives: 2,
    seed: 1,
    maxEvaluations: 60,
  });
  expect([status, front]).toEqual([0, inLibrary.front]);
  expect(rows("front.csv")).toEqual(
    front.map(({ x, values: [cost_1, cost_2] }) => ({ ...x, cost_1, cost_2 })),
  );
  expect(rows("log.csv")).toHaveLength(60);
  for (const row of rows("log.csv"))
    expect([row.cost_1, row.cost_2]).toEqual(row.x > 4 ? [null, null] : twoCosts(row));
  expect(text("page.html")).toContain("Every evaluation: objective 2");
  expect(text("page.html")).not.toContain("were not recorded");

  const spreadsheet = `\ufeff${text("front.csv").replaceAll(",", ";").replaceAll(".", ",").replaceAll("\n", "\r\n")}`;
  writeFileSync(join(cwd, "saved.csv"), spreadsheet);
  for (const file of ["log.csv", "saved.csv"]) {
    const again = run(
      `--objectives 2 --trials ${file} --start {"x":-5} --max-evaluations 1 --json`,
      TWO_COSTS,
    );
    expect(JSON.parse(again.stdout).front).toEqual(front);
  }
});

test("a forgotten --objectives is named", () => {
  const { run } = project();
  expect(run("--max-evaluations 2", ["echo", "[1, 2]"]).stderr).toContain(
    "has 2 values, but the search has 1 objective",
  );
  expect(run("--front front.csv", TWO_COSTS).stderr).toContain("needs --objectives");
});

test("a mean is fitted, with the standard error of a mean", () => {
  const { run, text } = project();
  const { stdout } = run("--max-evaluations 40 --jobs 2 --checkpoint run.json --report page.html", RESIDUALS);
  // The readings 1, 2 and 6 have a mean of 3 and a variance of 7.
  const [, x, error] = /x {2}(\S+) {2}\(standard error (\S+)\)/.exec(stdout);
  expect([Number(x), Number(error)]).toEqual([expect.closeTo(3, 5), expect.closeTo(Math.sqrt(7 / 3), 2)]);
  expect(text("page.html")).toContain(`<td>${error}</td>`);
});

test("threads return several values, and residuals", async () => {
  const { cwd } = project({
    "cost.mjs": `export const two = ${twoCosts}; export const fit = ({ x }) => ({ residuals: Float64Array.of(x - 1, x - 3) });`,
  });
  const onThreads = (name, options) =>
    minimize(moduleObjective(join(cwd, "cost.mjs"), name), {
      space,
      seed: 1,
      maxEvaluations: 40,
      concurrency: 2,
      ...options,
    });
  const { front } = await minimize(twoCosts, { space, seed: 1, maxEvaluations: 40, objectives: 2 });
  expect((await onThreads("two", { objectives: 2 })).front).toEqual(front);
  expect((await onThreads("fit")).standardErrors).toEqual({ x: expect.closeTo(1, 6) });
});
