import type { Random } from "../../../common/random.js";
import { centroidsOf } from "../../../features/centroids.js";
import { principalComponents } from "../../../features/principal-components.js";
import type { Algebra } from "../../../kernels/algebra.js";
import { type Matrix, zeros } from "../../../math/matrix.js";
import type { CovarianceScorer } from "./covariance.js";
import { ROUNDING } from "./kind.js";

/** This fraction of the features' mean variance is added in every direction. */
const SHRINKAGE = 0.003;

/** Probabilistic PCA (Tipping and Bishop, 1999) of the rows, with at most `most` components. */
export function fitCovariance(
  algebra: Algebra,
  rows: Matrix,
  most: number,
  random: Random,
): CovarianceScorer {
  const { columns, values } = rows;
  const mean = centroidsOf(rows, 1, random).values;
  const centred = zeros(rows.rows, columns);
  let total = 0;
  for (let at = 0; at < values.length; at += columns) {
    for (let k = 0; k < columns; k++) {
      const deviation = values[at + k] - mean[k];
      centred.values[at + k] = deviation;
      total += (deviation * deviation) / rows.rows;
    }
  }
  const { components, variances } = principalComponents(algebra, centred, most, random);
  const unexplained = Math.max(
    0,
    variances.reduce((rest, variance) => rest - variance, total),
  );
  const residualVariance =
    unexplained / Math.max(1, columns - variances.length) +
    (SHRINKAGE * total) / (columns || 1) +
    ROUNDING ** 2;
  return { kind: "covariance", mean, components, variances, residualVariance };
}
