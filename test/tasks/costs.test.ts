import { expect, test } from "vitest";
import { crossValidate, exportOnnx, loadModel, train } from "../../src/index.js";
import { runOnnx } from "../export/onnx-runtime.js";
import { plane } from "../training/cases.js";

function leaks(count, seed) {
  const { rows, targets } = plane(count, seed, 3);
  return { rows, targets: targets.map((value) => (value > 3 ? "leak" : "healthy")) };
}

const [known, fresh] = [leaks(300, 1), leaks(400, 2)];
const OPTIONS = { seed: 1, threads: 1, loss: { leak: { healthy: 9 } } };
const model = loadModel(JSON.stringify(await train(known, OPTIONS)));
const details = model.predictInDetail(fresh);

test("costs leave the default model as it is, and a miss that costs 9 moves the threshold to a tenth", async () => {
  const plain = await train(known, { seed: 1, threads: 1 });
  const chances = plain.predictInDetail(fresh).map(({ probabilities }) => probabilities);
  expect(details.map(({ probabilities }) => probabilities)).toEqual(chances);
  const wanted = chances.map(([, leak]) => (leak > 0.1 ? "leak" : "healthy"));
  expect(details.map(({ prediction }) => prediction)).toEqual(wanted);
  expect(model.predict(fresh)).toEqual(wanted);
  expect(plain.predict(fresh)).not.toEqual(wanted);
});

test("the evaluation has the mean cost, beside that of the cheapest class", async () => {
  const { metrics, baseline } = model.evaluate(fresh);
  const costs = fresh.targets.map((label, i) =>
    label === details[i].prediction ? 0 : label === "leak" ? 9 : 1,
  );
  expect(metrics.cost).toBeCloseTo(costs.reduce((a, b) => a + b) / 400, 12);
  expect(baseline.cost).toBe(fresh.targets.filter((label) => label === "healthy").length / 400);
  const folds = await crossValidate(known, OPTIONS);
  expect(folds.metrics.cost).toBeLessThan(folds.baseline.cost);
});

test("ONNX decides alike", async () => {
  const { bytes } = await exportOnnx(model);
  const outputs = await runOnnx(bytes, { input: fresh.rows.map(({ x, z }) => [x, z]) });
  expect(outputs.prediction).toEqual(model.predict(fresh));
});

test("an option of a network still gives a network that is trained on the costs", async () => {
  const network = await train(known, { ...OPTIONS, hidden: [], iterations: 10, calibrate: false });
  expect(network.training.history.length).toBeGreaterThan(0);
  expect(network.data.task.costs).toBeUndefined();
});

test.each([
  [known, { loss: [[0, 1]] }, /2 rows of 2 costs/],
  [known, { loss: { leek: { healthy: 2 } } }, /a cost for "leek"/],
  [plane(20), OPTIONS, /the target is a quantity/],
  [known, { ...OPTIONS, task: "novelty" }, /"loss"/],
])("costs that cannot apply are refused (%#)", (data, options, message) =>
  expect(train(data, options)).rejects.toThrow(message),
);
