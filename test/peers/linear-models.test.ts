/* Numbers from scikit-learn 1.9.1:

import numpy as np
from sklearn import metrics as m
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import StandardScaler
i = np.arange(120)
X = np.c_[np.sin(i), 10 + 3 * np.cos(2.3 * i), np.sin(0.37 * i) / 50]
y = 2 * X[:, 0] - 0.5 * X[:, 1] + 40 * X[:, 2] + np.sin(7.7 * i)
c = np.digitize(y, [-6.5, -3.5])
# Decay penalises the intercept too, so it is a column of ones. Decay is on the mean loss, and C on the sum.
Z = np.c_[StandardScaler().fit(X[:60]).transform(X), np.ones(120)]
fit = LogisticRegression(C=1 / (0.02 * 60), fit_intercept=False, tol=1e-12).fit(Z[:60], c[:60])
p = fit.predict(Z[60:])
print("LOGISTIC", dict(probabilities=fit.predict_proba(Z[60:64]).ravel().round(7).tolist(),
    accuracy=m.accuracy_score(c[60:], p), balancedAccuracy=float(m.balanced_accuracy_score(c[60:], p))))
p = LinearRegression().fit(X[:60], y[:60]).predict(X[60:])
print("LINEAR", dict(predictions=p[:4].round(7).tolist(), r2=m.r2_score(y[60:], p),
    rmse=m.root_mean_squared_error(y[60:], p), mae=m.mean_absolute_error(y[60:], p)))
*/
import { describe, test } from "vitest";
import { train } from "../../src/index.js";
import { expectClose } from "./expect-close.js";

const LOGISTIC = {
  probabilities: [
    0.5701324, 0.4275189, 0.0023487, 0.6223736, 0.3655609, 0.0120654, 0.6504292, 0.3377855, 0.0117853,
    0.6220123, 0.3731004, 0.0048874,
  ],
  accuracy: 0.8,
  balancedAccuracy: 0.7829703569267997,
};
const LINEAR = {
  predictions: [-7.2444582, -6.5997344, -6.5778633, -6.8346202],
  r2: 0.8693749067466965,
  rmse: 0.7085096622677132,
  mae: 0.6365671275846375,
};

/** Networks work in 32 bits. A loss known to 1e-7 fixes a smooth minimum only to about the square root of that. */
const TOLERANCE = 3e-4;

const rows = Array.from({ length: 120 }, (_, i) => [
  Math.sin(i),
  10 + 3 * Math.cos(2.3 * i),
  Math.sin(0.37 * i) / 50,
]);
const quantities = rows.map(([a, b, c], i) => 2 * a - 0.5 * b + 40 * c + Math.sin(7.7 * i));
const classes = quantities.map((y) => (y < -6.5 ? "a" : y < -3.5 ? "b" : "c"));
const part = (targets, start, end) => ({ rows: rows.slice(start, end), targets: targets.slice(start, end) });
const options = { model: "feedforward", hidden: 0, trainer: "lbfgs", calibrate: false, seed: 1 };

describe("a softmax layer trained by L-BFGS", async () => {
  const model = await train(part(classes, 0, 60), { ...options, decay: 0.02 });

  test("has LogisticRegression's probabilities", () => {
    const details = model.predictInDetail({ rows: rows.slice(60, 64) });
    expectClose(
      details.flatMap(({ probabilities }) => probabilities),
      LOGISTIC.probabilities,
      TOLERANCE,
    );
  });

  test("has its accuracy and balanced accuracy", () => {
    const { accuracy, balancedAccuracy } = model.evaluate(part(classes, 60, 120)).metrics;
    // Both are ratios of counts.
    expectClose([accuracy, balancedAccuracy], [LOGISTIC.accuracy, LOGISTIC.balancedAccuracy], 1e-12);
  });
});

describe("a linear layer trained by L-BFGS", async () => {
  const model = await train(part(quantities, 0, 60), { ...options, decay: 0 });

  test("has LinearRegression's predictions", () => {
    expectClose(model.predict({ rows: rows.slice(60, 64) }), LINEAR.predictions, TOLERANCE);
  });

  test("has its R², RMSE and MAE", () => {
    const { r2, rmse, mae } = model.evaluate(part(quantities, 60, 120)).metrics;
    expectClose([r2, rmse, mae], [LINEAR.r2, LINEAR.rmse, LINEAR.mae], TOLERANCE);
  });
});
