import * as v from "valibot";
import { positive } from "../../../common/options.js";
import { type PrincipalComponents, removeComponent } from "../../../features/principal-components.js";
import { rowOf } from "../../../math/matrix.js";
import { dot } from "../../../math/statistics.js";
import { matrixSchema, type ScorerKind } from "./kind.js";

/**
 * Scores a row by its Mahalanobis distance under probabilistic PCA, times the residual standard deviation. That
 * estimate is the lower the fewer the cases, so without it the scores of folds would not be those of the whole.
 */
export interface CovarianceScorer extends PrincipalComponents {
  kind: "covariance";
  mean: Float32Array;
  /** The variance in each direction that the components leave out. */
  residualVariance: number;
}

export const covariance: ScorerKind<CovarianceScorer> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("covariance"),
      mean: v.instance(Float32Array),
      components: matrixSchema,
      variances: v.instance(Float64Array),
      residualVariance: positive,
    }),
    v.check(
      ({ mean, components, variances }) =>
        components.columns === mean.length && components.rows === variances.length,
    ),
  ),
  inputs: ({ mean }) => mean.length,
  score({ mean, components, variances, residualVariance }, rows, blame) {
    const directions = Array.from(variances, (_, k) => rowOf(components, k));
    const [rest, along] = [new Float64Array(mean.length), new Float64Array(directions.length)];
    return new Float64Array(rows.rows).map((_, i) => {
      for (let k = 0, at = i * rows.columns; k < rest.length; k++) rest[k] = rows.values[at++] - mean[k];
      let sum = 0;
      for (let k = 0; k < directions.length; k++) {
        along[k] = removeComponent(rest, directions[k]) / Math.sqrt(1 + variances[k] / residualVariance);
        sum += along[k] ** 2;
      }
      const distance = Math.sqrt(sum + dot(rest, rest));
      if (!blame) return distance;
      // The squares of the symmetrically whitened row add up to the squared distance (Garthwaite and Koch, 2016).
      for (let k = 0; k < directions.length; k++)
        for (let j = 0, direction = directions[k]; j < rest.length; j++) rest[j] += along[k] * direction[j];
      for (let j = 0; j < rest.length; j++) blame[i * rest.length + j] = rest[j] ** 2;
      return distance;
    });
  },
};
