import * as v from "valibot";
import { positive, wholeNumber } from "../../common/options.js";
import { type PrincipalComponents, removeComponent } from "../../features/principal-components.js";
import { distancesTo } from "../../kernels/distances.js";
import { type Matrix, rowOf } from "../../math/matrix.js";
import { dot } from "../../math/statistics.js";

/** Features have a standard deviation of about 1, so a distance below this is rounding error. */
export const ROUNDING = 1e-4;

/** Scores a row by its Euclidean distance to the nearest centroid. */
export interface CentroidScorer {
  kind: "centroids";
  centroids: Matrix;
}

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

interface ScorerKind<S> {
  schema: v.GenericSchema<S>;
  /** The number of features that it reads. */
  inputs(scorer: S): number;
  /** One score per row, which grows as the row is more unusual. `blame` receives each feature's part in it, in any unit. */
  score(scorer: S, rows: Matrix, blame?: Float32Array): Float64Array;
}

const matrixSchema: v.GenericSchema<Matrix> = v.pipe(
  v.object({ rows: wholeNumber(0), columns: wholeNumber(0), values: v.instance(Float32Array) }),
  v.check(({ rows, columns, values }) => values.length === rows * columns),
);

const measures = new WeakMap<Matrix, (rows: Matrix) => Matrix>();

const centroids: ScorerKind<CentroidScorer> = {
  schema: v.pipe(
    v.object({ kind: v.literal("centroids"), centroids: matrixSchema }),
    v.check((scorer) => scorer.centroids.rows > 0),
  ),
  inputs: (scorer) => scorer.centroids.columns,
  score(scorer, rows, blame) {
    const measure = measures.get(scorer.centroids) ?? distancesTo(scorer.centroids, true);
    measures.set(scorer.centroids, measure);
    const distances = measure(rows);
    return new Float64Array(rows.rows).map((_, i) => {
      const own = rowOf(distances, i);
      let nearest = 0;
      for (let c = 1; c < own.length; c++) if (own[c] < own[nearest]) nearest = c;
      const least = own[nearest];
      for (let k = 0, at = i * rows.columns; blame && k < rows.columns; k++, at++)
        blame[at] = (rows.values[at] - scorer.centroids.values[nearest * rows.columns + k]) ** 2;
      return least < ROUNDING ** 2 ? 0 : Math.sqrt(least);
    });
  },
};

const covariance: ScorerKind<CovarianceScorer> = {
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

/** Every kind of scorer, under the name in its `kind` field. */
const KINDS = { centroids, covariance };

export type Scorer = v.InferOutput<(typeof KINDS)[keyof typeof KINDS]["schema"]>;

export const scorerSchema: v.GenericSchema<Scorer> = v.union(Object.values(KINDS).map((kind) => kind.schema));

export function scorerInputs(scorer: Scorer): number {
  return (KINDS[scorer.kind] as ScorerKind<Scorer>).inputs(scorer);
}

export function anomalyScores(scorer: Scorer, rows: Matrix, blame?: Float32Array): Float64Array {
  return (KINDS[scorer.kind] as ScorerKind<Scorer>).score(scorer, rows, blame);
}
