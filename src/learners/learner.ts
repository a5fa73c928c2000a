import * as v from "valibot";
import type { LearnerKind } from "./kind.js";
import { network } from "./network/kind.js";
import { trees } from "./trees/kind.js";

/** Every kind of learner, under the name in its `kind` field. */
const KINDS = { network, trees };

/** Maps a matrix of features to outputs. */
export type Learner = v.InferOutput<(typeof KINDS)[keyof typeof KINDS]["schema"]>;

export const learnerSchema: v.GenericSchema<Learner> = v.union(
  Object.values(KINDS).map(({ schema }) => schema),
);

export function learnerKind(learner: Learner): LearnerKind<Learner> {
  return KINDS[learner.kind] as LearnerKind<Learner>;
}
