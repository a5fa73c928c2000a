import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { train } from "../../src/index.js";
import { runOnnx } from "../export/onnx-runtime.js";
import { curveswarm, scratch } from "../support/cli.js";
import { QUICK, waves } from "../training/cases.js";

const { curves, labels } = waves(30);
const saved = JSON.stringify(await train({ curves, targets: labels }, QUICK));

test("writes a module that predicts", async () => {
  const cwd = scratch({ "model.json": saved });
  expect(curveswarm(["export", "model.json", "--format", "js", "--out", "model.mjs"], { cwd }).status).toBe(
    0,
  );
  const { predict } = await import(pathToFileURL(join(cwd, "model.mjs")).href);
  expect(predict({ curves })).toEqual(labels);
});

test("takes the format from the file's name, and states the grid of an ONNX file", async () => {
  const cwd = scratch({ "model.json": saved });
  const grid = [0, 4, 8, 12, 16, 20, 23];
  const { stderr } = curveswarm(["export", "model.json", "--out", "model.onnx", "--grid", `${grid}`], {
    cwd,
  });
  expect(stderr).toContain("at 7 times from 0 to 23");
  const input = curves.map((curve) => grid.map((k) => curve[k]));
  expect((await runOnnx(readFileSync(join(cwd, "model.onnx")), { input })).prediction).toEqual(labels);
});

test("states the outputs of a detector's ONNX file", async () => {
  const detector = await train({ curves }, { task: "novelty", seed: 1, threads: 1 });
  const cwd = scratch({ "model.json": JSON.stringify(detector) });
  const { stderr } = curveswarm(["export", "model.json", "--out", "model.onnx"], { cwd });
  expect(stderr).toMatch(/"normal" or "novel".*novelty and score.*contributions/s);
  const { prediction } = await runOnnx(readFileSync(join(cwd, "model.onnx")), { input: curves });
  expect(prediction).toEqual(detector.predict({ curves }));
});

test.each([
  [["--format", "js", "--out", "./model.json"], "would overwrite"],
  [["--out", "model.bin"], "--format must be given"],
  [["--format", "tflite", "--out", "model.bin"], "js, onnx"],
  [["--out", "model.js", "--grid", "0,1"], "--grid applies only to onnx"],
])("refuses %j", (flags, message) => {
  const cwd = scratch({ "model.json": saved });
  const { status, stderr } = curveswarm(["export", "model.json", ...flags], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(readFileSync(join(cwd, "model.json"), "utf8")).toBe(saved);
});
