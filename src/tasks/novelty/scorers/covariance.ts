import * as v from "valibot";
import { positive } from "../../../common/options.js";
import type { PrincipalComponents } from "../../../features/principal-components.js";
import { cached } from "../../../kernels/shared.js";
import { Whitening } from "../../../kernels/whiten.js";
import type { Workspace } from "../../../kernels/workspace.js";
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
  score(scorer, rows, blame) {
    const width = scorer.mean.length;
    const whitening = cached(scorer, load);
    const scores = new Float64Array(rows.rows);
    for (let i = 0; i < rows.rows; i++) {
      const whitened = whitening.apply(rows.values, i * width, scorer.mean);
      // The squares of the symmetrically whitened row add up to the squared distance (Garthwaite and Koch, 2016).
      if (blame) for (let k = 0; k < width; k++) blame[i * width + k] = whitened[k] * whitened[k];
      scores[i] = Math.sqrt(dot(whitened, whitened));
    }
    return scores;
  },
};

function load(
  { components, variances, residualVariance }: CovarianceScorer,
  workspace: Workspace,
): Whitening {
  const factors = variances.map((variance) => (1 + variance / residualVariance) ** -0.5);
  return new Whitening(components, factors, workspace);
}
