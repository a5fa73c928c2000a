import * as v from "valibot";
import type { Matrix } from "../../../math/matrix.js";
import { centroids } from "./centroids.js";
import { covariance } from "./covariance.js";
import type { ScorerKind } from "./kind.js";
import { relations } from "./relations.js";
import { stuck } from "./stuck.js";

/** Every kind of scorer, under the name in its `kind` field. */
const KINDS = { centroids, covariance, levels: relations, relations, stuck };

export type Scorer = v.InferOutput<(typeof KINDS)[keyof typeof KINDS]["schema"]>;

export const scorerSchema: v.GenericSchema<Scorer> = v.union(
  [...new Set(Object.values(KINDS))].map((kind) => kind.schema),
);

export function scorerInputs(scorer: Scorer): number {
  return (KINDS[scorer.kind] as ScorerKind<Scorer>).inputs(scorer);
}

export function anomalyScores(scorer: Scorer, rows: Matrix, blame?: Float32Array): Float64Array {
  return (KINDS[scorer.kind] as ScorerKind<Scorer>).score(scorer, rows, blame);
}
