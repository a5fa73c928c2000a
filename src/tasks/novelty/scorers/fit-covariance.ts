import { yieldToEventLoop } from "../../../common/pauses.js";
import type { Random } from "../../../common/random.js";
import { centroidsOf } from "../../../features/centroids.js";
import { principalComponents } from "../../../features/principal-components.js";
import type { Algebra } from "../../../kernels/algebra.js";
import type { Matrix } from "../../../math/matrix.js";
import type { CovarianceScorer } from "./covariance.js";
import { ROUNDING } from "./kind.js";

/** This fraction of the features' mean variance is added in every direction. */
const SHRINKAGE = 0.003;

/** Probabilistic PCA (Tipping and Bishop, 1999) of the rows, with at most `most` components. It centres them in place. */
export async function fitCovariance(
  algebra: Algebra,
  rows: Matrix,
  most: number,
  random: Random,
): Promise<CovarianceScorer> {
  const { columns } = rows;
  const mean = centroidsOf(rows, 1, random).values;
  await yieldToEventLoop();
  const total = centre(rows, mean);
  const { components, variances } = await principalComponents(algebra, rows, most, random);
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

/** Subtracts the mean from each row, and gives the summed variance of the columns. */
function centre({ rows, columns, values }: Matrix, mean: Float32Array): number {
  let total = 0;
  for (let at = 0; at < values.length; at += columns) {
    for (let k = 0; k < columns; k++) {
      const deviation = values[at + k] - mean[k];
      values[at + k] = deviation;
      total += (deviation * deviation) / rows;
    }
  }
  return total;
}
