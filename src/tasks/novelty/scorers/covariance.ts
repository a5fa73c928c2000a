import * as v from "valibot";
import { positive } from "../../../common/options.js";
import type { PrincipalComponents } from "../../../features/principal-components.js";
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
    const width = mean.length;
    const whitened = new Float64Array(width);
    const scores = new Float64Array(rows.rows);
    for (let i = 0; i < rows.rows; i++) {
      for (let k = 0; k < width; k++) whitened[k] = rows.values[i * width + k] - mean[k];
      for (let c = 0; c < variances.length; c++)
        scaleAlong(whitened, components.values, c * width, (1 + variances[c] / residualVariance) ** -0.5);
      // The squares of the symmetrically whitened row add up to the squared distance (Garthwaite and Koch, 2016).
      if (blame) for (let k = 0; k < width; k++) blame[i * width + k] = whitened[k] * whitened[k];
      scores[i] = Math.sqrt(dot(whitened, whitened));
    }
    return scores;
  },
};

/** Multiplies by `factor` the part of `vector` that lies along the unit direction at `start`. */
function scaleAlong(vector: Float64Array, directions: Float32Array, start: number, factor: number): void {
  let along = 0;
  for (let k = 0; k < vector.length; k++) along += vector[k] * directions[start + k];
  const change = (factor - 1) * along;
  for (let k = 0; k < vector.length; k++) vector[k] += change * directions[start + k];
}
