/* Numbers from scikit-learn 1.9.1:

from sklearn.metrics import f1_score, roc_auc_score
print("AUC", roc_auc_score([0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1], [2, 3, 3, 4, 5, 6, 6, 6, 7, 8, 9]))
print("F1", f1_score([0, 0, 0, 0, 0, 1, 1, 1, 2, 2], [0, 0, 0, 1, 3, 1, 1, 0, 0, 1], average="macro"))
*/
import { expect, test } from "vitest";
import { train } from "../../src/index.js";
import { objectiveFor } from "../../src/learners/network/trainers/losses.js";

const AUC = 0.7166666666666668;
const F1 = 0.2928571428571428;

/** Both are ratios of counts, so only rounding can differ. */
const DIGITS = 12;

test("a detector's AUC is roc_auc_score, ties included", async () => {
  const healthy = Array.from({ length: 200 }, (_, i) => [Math.sin(i) + Math.sin(2.3 * i)]);
  const model = await train(
    { rows: healthy, targets: healthy.map(() => "ok") },
    { task: "novelty", seed: 1 },
  );
  // Beyond the healthy range the anomaly score rises with the reading, and the AUC depends only on that order.
  const rows = [2, 3, 3, 4, 5, 6, 6, 6, 7, 8, 9].map((x) => [2 + x / 4]);
  const targets = [0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1].map((faulty) => (faulty ? "fault" : "ok"));
  expect(model.evaluate({ rows, targets }).metrics.auc).toBeCloseTo(AUC, DIGITS);
});

test("the F1 loss is 1 less the macro f1_score, over the classes that occur or are predicted", () => {
  const oneHot = (classes) => ({
    rows: classes.length,
    columns: 5,
    values: Float32Array.from(classes.flatMap((chosen) => [0, 1, 2, 3, 4].map((k) => Number(k === chosen)))),
  });
  const shape = { inputs: 5, layers: [{ units: 5, activation: "softmax", bias: true }] };
  const targets = oneHot([0, 0, 0, 0, 0, 1, 1, 1, 2, 2]);
  const { ofOutputs } = objectiveFor({ shape, inputs: targets, targets }, "f1");
  expect(1 - ofOutputs(oneHot([0, 0, 0, 1, 3, 1, 1, 0, 0, 1]))).toBeCloseTo(F1, DIGITS);
});
