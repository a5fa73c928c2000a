import * as v from "valibot";
import { distancesTo } from "../../../kernels/distances.js";
import { type Matrix, rowOf } from "../../../math/matrix.js";
import { matrixSchema, ROUNDING, type ScorerKind } from "./kind.js";

/** Scores a row by its Euclidean distance to the nearest centroid. */
export interface CentroidScorer {
  kind: "centroids";
  centroids: Matrix;
}

const measures = new WeakMap<Matrix, (rows: Matrix) => Matrix>();

export const centroids: ScorerKind<CentroidScorer> = {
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
