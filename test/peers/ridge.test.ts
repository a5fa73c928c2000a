/* Numbers from scikit-learn 1.9.1:

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
for name, rows, columns in [("TALL", 9, 3), ("WIDE", 6, 8)]:
    i, j = np.ogrid[1:rows + 1, 1:columns + 1]
    X, y = np.sin(0.7 * i * j) + 0.1 * j, 2 + np.cos(1.3 * i[:, 0])
    alpha = 0.1 * (X ** 2).sum() / rows
    fit = Ridge(alpha).fit(X, y)
    loo = RidgeCV([alpha], scoring="neg_mean_squared_error", store_cv_results=True).fit(X, y)
    grouped = cross_val_predict(Ridge(alpha), X, y, groups=np.arange(rows) % 3, cv=LeaveOneGroupOut())
    print(name, dict(weights=np.r_[fit.coef_, fit.intercept_].round(7).tolist(),
                     leaveOneOut=loo.cv_results_[:, 0].round(7).tolist(), leaveGroupOut=grouped.round(7).tolist()))
*/
import { describe, test } from "vitest";
import { Algebra } from "../../src/kernels/algebra.js";
import { DualRidge } from "../../src/learners/ridge/dual.js";
import { ExactPrimalRidge } from "../../src/learners/ridge/primal.js";
import { range } from "../../src/math/matrix.js";
import { expectClose } from "./expect-close.js";

const TALL = {
  weights: [-0.0508896, 0.4119176, 0.0498591, 1.8316063],
  leaveOneOut: [
    2.4337909, 2.8181665, 1.7123474, 1.2183477, 1.6366529, 2.5249945, 2.6800741, 1.6006967, 1.8501648,
  ],
  leaveGroupOut: [
    2.2743741, 2.4136312, 1.4785782, 1.7146749, 2.1693039, 2.300552, 2.311385, 1.4640633, 1.9068132,
  ],
};
const WIDE = {
  weights: [
    -0.3138869, 0.1370433, 0.0515695, 0.1579848, -0.0764684, -0.2432477, 0.0383885, 0.2439038, 2.0667267,
  ],
  leaveOneOut: [2.1719079, 2.1641275, 3.0478998, 0.6027787, 1.0505184, 3.6740289],
  leaveGroupOut: [1.7100928, 1.7343288, 2.6495988, 0.5484137, 1.1028869, 2.5695313],
};

/** scikit-learn's alpha, as a fraction of a row's mean squared length. */
const PENALTY = 0.1;

describe.each([
  // Inputs and results are rounded to 32 bits, which is 1e-7 of numbers of this size.
  { form: "primal", Form: ExactPrimalRidge, tolerance: 1e-6 },
  // The dual form also penalises the intercept, 1e5 times less than a weight. Here that shrinks it by up to 3e-5 of 2.
  { form: "dual", Form: DualRidge, tolerance: 1e-4 },
])("the $form form", ({ Form, tolerance }) => {
  describe.each([
    { rows: 9, columns: 3, peer: TALL },
    { rows: 6, columns: 8, peer: WIDE },
  ])("on $rows rows of $columns", ({ rows, columns, peer }) => {
    const values = Float32Array.from({ length: rows * columns }, (_, k) => {
      const [i, j] = [Math.floor(k / columns) + 1, (k % columns) + 1];
      return Math.sin(0.7 * i * j) + 0.1 * j;
    });
    const y = Float32Array.from({ length: rows }, (_, i) => 2 + Math.cos(1.3 * (i + 1)));
    const ridge = () =>
      Form.of(new Algebra(), { rows, columns, values, coarse: 0 }, { rows, columns: 1, values: y });
    const groups = (count) =>
      Array.from({ length: count }, (_, g) => range(0, rows).filter((i) => i % count === g));

    test("has Ridge's weights and intercept", async () => {
      expectClose((await (await ridge()).solve(PENALTY)).weights, peer.weights, tolerance);
    });

    test("has RidgeCV's leave-one-out predictions", async () => {
      expectClose(
        (await (await ridge()).leaveOut(PENALTY, groups(rows))).values,
        peer.leaveOneOut,
        tolerance,
      );
    });

    test("predicts each group as a Ridge refitted without it does", async () => {
      expectClose((await (await ridge()).leaveOut(PENALTY, groups(3))).values, peer.leaveGroupOut, tolerance);
    });
  });
});
