// Pins what a seed gives for each task and kind of model, so that a change of structure cannot change a result
// unnoticed. After a change that is meant to, measure it and then run this file with `--update`.
import { expect, test } from "vitest";
import { crossValidate, train } from "../../src/index.js";
import { plane, waves } from "./cases.js";

const { curves, labels, heights } = waves(60, 1, 0.6);
const table = plane(80);
const many = plane(3200);
const signs = ({ targets }) => targets.map((target) => (target > 0 ? "up" : "down"));
const season = plane(400).targets.map((noise, t) => 10 * Math.sin(t / 2) + t / 50 + 0.2 * noise);
const chaos = [0.3];
while (chaos.length < 400) chaos.push(3.9 * chaos.at(-1) * (1 - chaos.at(-1)));

const brief = (value) =>
  JSON.stringify(value, (_, own) => (typeof own === "number" ? Number(own.toPrecision(5)) : own));

test.each([
  ["classes of curves", { curves, targets: labels }, {}],
  ["numbers from curves", { curves, targets: heights }, {}],
  ["curves from curves", { curves, targets: curves.map((own) => ({ values: own.slice(0, 4) })) }, {}],
  ["classes of rows", { rows: table.rows, targets: signs(table) }, {}],
  ["numbers from rows", table, {}],
  ["many rows", many, {}],
  ["a compact model", { curves, targets: labels }, { neurons: 16 }],
  ["a process network", { curves, targets: labels }, { model: "process" }],
  ["a quantum swarm", { curves, targets: heights }, { trainer: "qpso", iterations: 20 }],
  ["backpropagation", table, { trainer: "backprop", iterations: 20 }],
  ["a linear forecast", { curves: [season] }, { window: 16, horizon: 2 }],
  ["an RBF forecast", { curves: [chaos] }, { window: 4, horizon: 1 }],
  ["a network's forecast", { curves: [season] }, { window: 16, horizon: 2, model: "process" }],
  ["a detector of curves", { curves }, { task: "novelty" }],
  ["a detector of windows", { curves: [season] }, { task: "novelty", window: 16 }],
])("%s", async (_, input, options) => {
  const settings = { seed: 1, threads: 1, folds: 2, ...options };
  const model = await train(input, settings);
  expect(brief(model.predictInDetail(input).slice(0, 3))).toMatchSnapshot("predictions");
  expect(brief((await crossValidate(input, settings)).metrics)).toMatchSnapshot("scores");
});
