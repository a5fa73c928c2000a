/* Numbers from scikit-learn 1.9.1:

from sklearn.metrics import log_loss, roc_auc_score
y = [0, 1, 2, 0, 1, 2, 0, 0]
p = [[.7,.2,.1], [.3,.4,.3], [.3,.4,.3], [.2,.2,.6], [.1,.8,.1], [.1,.1,.8], [.5,.4,.1], [0,.5,.5]]
print(log_loss(y, p), roc_auc_score(y, p, multi_class="ovr"))
y, p = [0, 0, 1, 0, 1, 1, 0], [.1, .4, .4, .7, .8, .3, .2]
print(log_loss(y, p), roc_auc_score(y, p))
*/
import { expect, test } from "vitest";
import { classMetrics } from "../../src/tasks/classify/metrics.js";

const detailed = (rows) => rows.map((probabilities) => ({ prediction: 0, probabilities }));

test("of three classes, with ties and a probability of 0: log_loss, and roc_auc_score one against the rest", () => {
  const rows = [
    [0.7, 0.2, 0.1],
    [0.3, 0.4, 0.3],
    [0.3, 0.4, 0.3],
    [0.2, 0.2, 0.6],
    [0.1, 0.8, 0.1],
    [0.1, 0.1, 0.8],
    [0.5, 0.4, 0.1],
    [0, 0.5, 0.5],
  ];
  const { logLoss, auc } = classMetrics([0, 1, 2, 0, 1, 2, 0, 0], detailed(rows), [0, 1, 2]);
  expect(logLoss).toBeCloseTo(5.158683008109805, 12);
  expect(auc).toBeCloseTo(0.75, 12);
});

test("of two classes", () => {
  const rows = [0.1, 0.4, 0.4, 0.7, 0.8, 0.3, 0.2].map((p) => [1 - p, p]);
  const { logLoss, auc } = classMetrics([0, 0, 1, 0, 1, 1, 0], detailed(rows), [0, 1]);
  expect(logLoss).toBeCloseTo(0.6266727975111805, 12);
  expect(auc).toBeCloseTo(0.7083333333333333, 12);
});
