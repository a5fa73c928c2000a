import * as v from "valibot";
import type { ScorerKind } from "./kind.js";

/** Scores features of inactivity by the logarithm of the largest factor by which one exceeds its limit, or 0. */
export interface StuckScorer {
  kind: "stuck";
  limits: Float32Array;
}

export const stuck: ScorerKind<StuckScorer> = {
  schema: v.pipe(
    v.object({ kind: v.literal("stuck"), limits: v.instance(Float32Array) }),
    v.check(({ limits }) => limits.every((limit) => limit > 0)),
  ),
  inputs: ({ limits }) => limits.length,
  score({ limits }, { rows, values }, blame) {
    const scores = new Float64Array(rows);
    for (let i = 0, at = 0; i < rows; i++) {
      for (let k = 0; k < limits.length; k++, at++) {
        const excess = values[at] > limits[k] ? Math.log(values[at] / limits[k]) : 0;
        if (blame) blame[at] = excess;
        if (excess > scores[i]) scores[i] = excess;
      }
    }
    return scores;
  },
};
