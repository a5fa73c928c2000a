/* Numbers from scikit-learn 1.9.1:

import numpy as np
from sklearn.decomposition import PCA
i, j = np.ogrid[1:61, 1:7]
X = sum(4.0 ** -k * np.sin((k + 1) * 0.9 * i) * np.cos((k + 1) * 0.5 * j) for k in range(5))
fit = PCA(3, svd_solver="full").fit(X)
print("PCA", dict(variances=fit.explained_variance_.tolist(), components=fit.components_.round(7).tolist()))
*/
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { principalComponents } from "../../src/features/principal-components.js";
import { Algebra } from "../../src/kernels/algebra.js";
import { rowOf } from "../../src/math/matrix.js";
import { dot } from "../../src/math/statistics.js";
import { expectClose } from "./expect-close.js";

const PCA = {
  variances: [1.4614004558240616, 0.08768331241023031, 0.006333713594668965],
  components: [
    [-0.508937, -0.3223416, -0.0539837, 0.2357785, 0.474086, 0.5948242],
    [-0.4740276, 0.1514856, 0.5822834, 0.4702507, -0.0242871, -0.4376875],
    [-0.2332988, 0.5079609, 0.3950966, -0.4244509, -0.294405, 0.5144057],
  ],
};

/**
 * Subspace iteration leaves some of the next component in each: the ratio of their variances to the power 2.5,
 * or about 1e-3 here, times a factor that depends on the random start.
 * A variance is off by the square of that, times a neighbour's variance, which is up to 17 times its own.
 */
const TOLERANCE = 0.02;

const [rows, columns] = [60, 6];
const sum = (count, term) => Array.from({ length: count }, (_, k) => term(k + 1)).reduce((a, b) => a + b);
const cell = (i, j) => sum(5, (k) => 4 ** (1 - k) * Math.sin(k * 0.9 * i) * Math.cos(k * 0.5 * j));
const values = Float32Array.from({ length: rows * columns }, (_, k) => {
  const j = (k % columns) + 1;
  return cell(Math.floor(k / columns) + 1, j) - sum(rows, (i) => cell(i, j)) / rows;
});

test.each([1, 2, 3])("components and variances are PCA's, from seed %i", async (seed) => {
  const { components, variances } = await principalComponents(
    new Algebra(),
    { rows, columns, values },
    3,
    new Random(seed),
  );
  expect(components.rows).toBe(3);
  PCA.components.forEach((theirs, k) => {
    // A component's sign is arbitrary.
    const ours = rowOf(components, k);
    expectClose(
      ours.map((value) => value * Math.sign(dot(ours, theirs))),
      theirs,
      TOLERANCE,
    );
  });
  // scikit-learn divides by n − 1.
  expectClose(
    variances.map((variance, k) => (variance * rows) / (rows - 1) / PCA.variances[k]),
    [1, 1, 1],
    17 * TOLERANCE ** 2,
  );
});
