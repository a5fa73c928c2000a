import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { loadModel } from "../../src/index.js";
import { curveswarm, MAIN, scratch } from "../support/cli.js";
import { plane, waves } from "../training/cases.js";

const QUICK = "--model process --seed 1 --threads 1 --iterations 40".split(" ");
const LINEAR = "--hidden 0 --seed 1 --threads 1".split(" ");
const NAMES = { sine: "=1+1", ramp: "-1", bump: 'a "b", c' };

function wavesCsv(seed) {
  const { curves, labels } = waves(30, seed);
  const data = curves.map((curve, i) => [`run-${i}`, ...curve, NAMES[labels[i]]]);
  return Papa.unparse({ fields: ["id", ...curves[0].map((_, k) => 100 + 2 * k), "shape"], data });
}

const { rows, targets } = plane(60, 1, 0.1);
const TABLE = Papa.unparse(rows.map((row, i) => ({ ...row, y: targets[i] })));
const parsed = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

test("train, evaluate and predict agree, and labels stay text in a spreadsheet", () => {
  const cwd = scratch({ "a.csv": wavesCsv(1), "b.csv": wavesCsv(2) });
  const args = ["train", "a.csv", "--target", "shape", "--test", "b.csv", "--out", "m.json", "--json"];
  const trained = JSON.parse(curveswarm([...args, ...QUICK], { cwd }).stdout);
  const metrics = { accuracy: 1, balancedAccuracy: 1 };
  expect(trained).toMatchObject({
    task: "classify",
    cases: 30,
    metrics,
    baseline: { accuracy: 1 / 3 },
    seed: 1,
  });
  expect(JSON.parse(curveswarm(["evaluate", "m.json", "b.csv", "--json"], { cwd }).stdout)).toMatchObject({
    metrics,
  });

  const predictions = parsed(curveswarm(["predict", "m.json", "-"], { cwd, input: wavesCsv(2) }).stdout);
  expect(predictions.slice(0, 3)).toMatchObject([
    { id: "run-0", prediction: "'=1+1" },
    { id: "run-1", prediction: "-1" },
    { id: "run-2", prediction: 'a "b", c' },
  ]);
  expect(Number(predictions[1]["probability_-1"])).toBeGreaterThan(0.8);
});

test("a regression is cross-validated beside its baseline, and predicts from reordered columns", () => {
  const cwd = scratch({ "t.csv": TABLE, "new.csv": "z,x\n1,2\n0.5,-1\n", "short.csv": "x\n1.5\n" });
  const { stdout } = curveswarm(["train", "t.csv", "--target", "y", "--out", "m.json", ...LINEAR], { cwd });
  expect(stdout).toMatch(/60 held-out cases in 5 folds[\s\S]*baseline[\s\S]*R² +0\.99\d +-0\./);
  curveswarm(["predict", "m.json", "new.csv", "--out", "p.csv"], { cwd });
  const [first] = parsed(readFileSync(join(cwd, "p.csv"), "utf8"));
  expect(Object.keys(first)).toEqual(["case", "prediction", "lower", "upper", "novelty"]);
  expect(Number(first.prediction)).toBeCloseTo(4, 1);
  expect(curveswarm(["predict", "m.json", "short.csv"], { cwd })).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining('"z"'),
  });
});

test("test cases that were trained on are pointed out, and a test file without targets is refused", () => {
  const cwd = scratch({
    "t.csv": TABLE,
    "part.csv": TABLE.split("\n").slice(0, 9).join("\n"),
    "new.csv": "z,x\n1,2\n",
  });
  const run = (file) => curveswarm(["train", "t.csv", "--target", "y", "--test", file, ...LINEAR], { cwd });
  expect(run("part.csv").stderr).toContain("also holds 8 of the 8 test cases");
  expect(run("new.csv")).toMatchObject({ status: 2, stderr: expect.stringContaining('new.csv lacks "y"') });
});

test("a predicted curve is a row per time", () => {
  const days = [1, 2, 3, 4, 5, 6, 7, 8];
  const data = rows.map(({ x }) => [x, ...days.map((day) => x * day)]);
  const cwd = scratch({
    "t.csv": Papa.unparse({ fields: ["x", ...days.map((day) => `size_${day}`)], data }),
  });
  curveswarm(["train", "t.csv", "--target", "size", "--out", "m.json", ...LINEAR], { cwd });
  const lines = parsed(
    curveswarm(["predict", "m.json", "-", "--times", "2.5,7"], { cwd, input: "x\n1.5\n" }).stdout,
  );
  expect(lines.map(({ time, prediction }) => [Number(time), Number(prediction)])).toEqual([
    [2.5, expect.closeTo(3.75, 1)],
    [7, expect.closeTo(10.5, 1)],
  ]);
});

test.each([
  ["train none.csv", /none\.csv/],
  ["train t.csv --target nothing", /nothing/],
  ["train t.csv --target y --trainer annealing", /--trainer must be one of/],
  ["train t.csv --target y --basis-size 0", /--basis-size must be a whole number/],
  ["train t.csv --target y --out ./t.csv", /would overwrite/],
  ["train t.csv --target y --test u.csv --out link.csv", /would overwrite "u.csv"/],
  ["predict t.csv u.csv", /"t.csv" is not a curveswarm model/],
  ["predict u.csv t.csv --out link.csv", /would overwrite "u.csv"/],
])("%s is refused in one line, and touches nothing", (line, message) => {
  const cwd = scratch({ "t.csv": TABLE, "u.csv": TABLE });
  symlinkSync("u.csv", join(cwd, "link.csv"));
  const { status, stdout, stderr } = curveswarm(line.split(" "), { cwd });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(message);
  expect(readdirSync(cwd).map((name) => readFileSync(join(cwd, name), "utf8"))).toEqual([
    TABLE,
    TABLE,
    TABLE,
  ]);
});

test("Ctrl-C saves the best model so far under a name of its own", async () => {
  const cwd = scratch({ "a.csv": wavesCsv(1), "m.json": "earlier", "m.interrupted.json": "earlier too" });
  const args = "train a.csv --target shape --out m.json --trainer pso --iterations 100000000".split(" ");
  const child = spawn(process.execPath, [MAIN, ...args], { cwd });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect((await once(child, "close"))[0]).toBe(1);
  expect(stderr).toContain("saved as m.interrupted-2.json");
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  expect([read("m.json"), read("m.interrupted.json")]).toEqual(["earlier", "earlier too"]);
  expect(loadModel(read("m.interrupted-2.json")).training.interrupted).toBe(true);
});
