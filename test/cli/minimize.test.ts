import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { curveswarm, scratch } from "../support/cli.js";
import { isRunning, launch, linesOf, until } from "../support/processes.js";

const SPACE = JSON.stringify({ x: { min: -5, max: 5 }, n: { min: 1, max: 4, integer: true } });
// It notes each call, and once kills the search during the trial named by a file "kill-N".
const PROGRAM = `echo $1 >> calls
if [ -e kill-$1 ]; then rm kill-$1; kill -9 $PPID; fi
awk "BEGIN { print ($2 - 1)^2 + $3 }"`;
const COMMAND = ["sh", "cost.sh", "{trial}", "{x}", "{n}"];

function project(files = {}) {
  const cwd = scratch({ "space.json": SPACE, "cost.sh": PROGRAM, ...files });
  const args = (flags, command = COMMAND) => [
    "minimize",
    "--space",
    "space.json",
    ...flags.split(" "),
    "--",
    ...command,
  ];
  const path = (name) => join(cwd, name);
  const text = (name) => readFileSync(path(name), "utf8");
  const rows = (name) => Papa.parse(text(name), { header: true, skipEmptyLines: true }).data;
  return { cwd, args, path, text, rows, run: (flags, command) => curveswarm(args(flags, command), { cwd }) };
}

test("it finds the minimum, and logs every trial", () => {
  const { run, rows } = project();
  const { status, stdout } = run("--max-evaluations 150 --seed 1 --jobs 3 --log log.csv --json");
  const result = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(result).toMatchObject({
    x: { x: expect.closeTo(1, 0), n: 1 },
    evaluations: 150,
    failures: 0,
    seed: 1,
  });
  const log = rows("log.csv");
  expect(new Set(log.map((row) => row.trial)).size).toBe(150);
  for (const row of log) expect(Number(row.cost)).toBeCloseTo((row.x - 1) ** 2 + Number(row.n), 3);
  expect(Math.min(...log.map((row) => row.cost))).toBe(result.value);
});

test("it maximises from a start point up to a target, and says so", () => {
  const { stdout } = project().run('--maximize --start {"x":-5,"n":4} --target 40 --seed 2 --method pso');
  expect(stdout).toBe(
    "Best cost 40\n  x  -5\n  n  4\nStopped after 1 evaluation: the target is reached. Method pso, seed 2.\n",
  );
});

test("constraints come as JSON, and a miss is not called best", () => {
  const { run, rows } = project();
  const { stdout } = run("--max-evaluations 3 --log log.csv", [
    "echo",
    '{"cost": {x}, "inequalities": [-1, 2]}',
  ]);
  expect(stdout).toContain("No trial met the constraints. The nearest misses them by 2");
  expect(rows("log.csv")[0]).toMatchObject({ feasible: "false", inequalities: "[-1,2]" });
});

test("when every trial fails it shows the first error and claims nothing", () => {
  const { status, stdout, stderr } = project().run("--jobs 4", [
    "sh",
    "-c",
    "echo 1; echo broken >&2; exit 4",
  ]);
  expect(status).toBe(1);
  expect(stdout).not.toContain("Best");
  expect(stderr).toContain("Every evaluation failed. The first: The command exited with status 4: broken");
  expect(stderr).toContain("The command has no {x}");
});

test("a checkpoint of failures is named as the reason why nothing runs once their cause is mended", () => {
  const { run, path } = project({ "cost.sh": `[ -e licence ] || exit 3\n${PROGRAM}` });
  const flags = "--max-evaluations 40 --checkpoint run.json";
  run(flags);
  writeFileSync(path("licence"), "");
  expect(run(flags).stderr).toContain('"run.json" remembers these failures');
  rmSync(path("run.json"));
  expect(run(flags).status).toBe(0);
});

test("text in the log stays text in a spreadsheet", () => {
  const space = { "=a": { choices: ["=1+1"] }, cost: { min: -2, max: -2 }, sign: { choices: ["-1"] } };
  const { run, text } = project({ "space.json": JSON.stringify(space) });
  run("--max-evaluations 1 --log log.csv", ["echo", "-3"]);
  expect(text("log.csv")).toBe(
    `trial,'=a,x.cost,sign,cost,feasible,inequalities,equalities,error\n1,'=1+1,-2,-1,-3,true,,,\n`,
  );
});

test("flags after the program are the program's, even without --", () => {
  const args = [
    "minimize",
    "--space",
    "space.json",
    "--max-evaluations",
    "1",
    "sh",
    "-c",
    "echo $1",
    "--seed",
    "7",
  ];
  expect(curveswarm(args, { cwd: project().cwd }).stdout).toContain("Best cost 7\n");
});

describe("a checkpoint", () => {
  const FLAGS = "--seed 3 --checkpoint run.json --log log.csv --json --max-evaluations";

  test("resumes after kill -9 to the same result and log, repeating only the trials cut short", () => {
    const [whole, broken] = [project(), project({ "kill-2": "", "kill-37": "" })];
    const expected = whole.run(`${FLAGS} 60`).stdout;
    expect([broken.run(`${FLAGS} 60`).status, broken.run(`${FLAGS} 60`).status]).toEqual([null, null]);
    // As if the second kill had also come in the middle of writing a row.
    writeFileSync(broken.path("log.csv"), broken.text("log.csv").slice(0, -9));
    const { x, n } = JSON.parse(SPACE);
    writeFileSync(broken.path("space.json"), JSON.stringify({ n, x }));
    expect(broken.run(`${FLAGS} 60`).stdout).toBe(expected);
    expect(broken.text("log.csv")).toBe(whole.text("log.csv"));
    expect(linesOf(broken.path("calls")).toSorted()).toEqual(
      [...linesOf(whole.path("calls")), "2", "37"].toSorted(),
    );
  });

  test("goes on with a larger budget, and with a new log if the old one is gone", () => {
    const { run, rows, path } = project();
    run(`${FLAGS} 5`);
    run(`${FLAGS} 8`);
    expect(rows("log.csv")).toHaveLength(8);
    rmSync(path("log.csv"));
    expect(JSON.parse(run(`${FLAGS} 10`).stdout).evaluations).toBe(10);
    expect(rows("log.csv").map((row) => row.trial)).toEqual(["9", "10"]);
    expect(linesOf(path("calls"))).toHaveLength(10);
  });

  test("gives the report of a search that was never stopped", () => {
    const [whole, halves] = [project(), project()];
    const flags = "--seed 3 --method random --report page.html --max-evaluations";
    whole.run(`--maximize ${flags} 20`);
    halves.run(`--maximize --checkpoint run.json ${flags} 10`);
    halves.run(`--checkpoint run.json ${flags} 20`);
    expect(halves.text("page.html")).toContain("greatest value");
    expect(halves.text("page.html")).toBe(whole.text("page.html"));
  });

  test("is refused, and left whole, for another command, space or log", () => {
    const { run, text, path } = project({ "other.csv": "a,b\n" });
    run(`${FLAGS} 2`);
    const before = [text("run.json"), text("log.csv")];
    const refusal = (message) => ({ status: 2, stderr: expect.stringContaining(message) });
    expect(run(`${FLAGS} 4`, ["echo", "{x}"])).toMatchObject(refusal("another command"));
    expect(run(`${FLAGS} 4 --log other.csv`)).toMatchObject(refusal("not as the checkpoint left it"));
    expect(run(`${FLAGS} 4 --checkpoint other.csv`)).toMatchObject(refusal('Cannot resume from "other.csv"'));
    expect(run("--log log.csv")).toMatchObject(refusal("already exists"));
    writeFileSync(path("space.json"), SPACE.replace("-5", "-6"));
    expect(run(`${FLAGS} 4`)).toMatchObject(refusal("another space"));
    expect([text("run.json"), text("log.csv"), text("other.csv")]).toEqual([...before, "a,b\n"]);
  });
});

test.each([
  ["--log ./space.json", COMMAND, "would overwrite"],
  ["--report cost.sh", COMMAND, "would overwrite"],
  ["--checkpoint cost.sh", COMMAND, "would overwrite"],
  ["--checkpoint run.json", ["sim", "--config=run.json"], "would overwrite"],
  ["--checkpoint run.json --log run.json", COMMAND, "would overwrite"],
  ["--checkpoint run.json", ["./absent"], 'Cannot start "./absent"'],
  ["--checkpoint run.json", [], "Give the command"],
  ["--jobs 0", COMMAND, "--jobs"],
  ["--timeout -1", COMMAND, "--timeout must be a number above 0"],
  ["--method magic", COMMAND, "--method must be one of"],
  ["--queue a", COMMAND, "--queue needs --redis"],
])("%s with %j is refused, and writes nothing", (flags, command, message) => {
  const { run, text, path } = project();
  expect(run(flags, command)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect([text("space.json"), text("cost.sh"), existsSync(path("run.json"))]).toEqual([
    SPACE,
    PROGRAM,
    false,
  ]);
});

test.for(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])(
  "%s leaves no process running",
  async (signal, context) => {
    const { cwd, args, path } = project();
    // More output than a pipe holds can only finish once the search reads it, so the trial is under way by then.
    const underWay = "head -c 2000000 /dev/zero";
    const script = `[ {trial} = 1 ] && echo 5 && exit; ${underWay}; sleep 1000 & echo $! >> ids; echo $$ >> ids; wait`;
    const search = launch(
      context,
      args("--method pso --jobs 2 --checkpoint run.json --json", ["sh", "-c", script]),
      { cwd },
    );
    await until(() => linesOf(path("ids")).length === 4);
    search.kill(signal);
    const { status, stdout } = await search.ended;
    await until(() => !linesOf(path("ids")).some(isRunning));
    if (signal !== "SIGINT" && signal !== "SIGTERM") return;
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ value: 5, evaluations: 1, failures: 0, stopReason: "signal" });
  },
);

test("an asynchronous search that is killed resumes, and logs each trial once", () => {
  const { run, rows } = project({ "kill-17": "" });
  const flags = "--max-evaluations 40 --asynchronous --jobs 4 --checkpoint run.json --log log.csv --json";
  expect(run(flags).status).not.toBe(0);
  const { value } = JSON.parse(run(flags).stdout);
  const log = rows("log.csv");
  expect(log.map((row) => Number(row.trial)).sort((a, b) => a - b)).toEqual(
    Array.from({ length: 40 }, (_, k) => k + 1),
  );
  expect(Math.min(...log.map((row) => row.cost))).toBe(value);
});

test("it exits with 1 when no trial is feasible", () => {
  const { status, stdout } = project().run("--max-evaluations 3", ["echo", '{"cost":1,"inequalities":[2]}']);
  expect([status, stdout]).toEqual([1, expect.stringContaining("No trial met the constraints")]);
});

test("--noisy gives a standard error", () => {
  const { stdout } = project().run("--max-evaluations 8 --noisy", ["echo", "{trial}"]);
  expect(stdout).toMatch(/Best cost 7.5, with a standard error of 0.5/);
});
