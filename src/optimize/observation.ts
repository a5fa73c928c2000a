/** What an evaluation gave, as samplers take it: lower is better, and a failure is Infinity in both, except that one outside a constraint function has its violation. */
export interface Score {
  cost: number;
  /** By how much the constraints are missed, in sum; 0 when they are met. */
  violation: number;
}

/** An evaluated point of the box. */
export interface Observation extends Score {
  point: Float64Array;
  /** The constraints' values, each of which must be at most 0. An equality gives two, one for each side. */
  limits: readonly number[];
  /** Those of several objectives, the first of which is the cost. A failure has none. */
  values?: readonly number[];
}

/**
 * The smaller violation wins, and the cost decides between equals, so there is no penalty to tune. These are
 * the feasibility rules of Deb (2000), "An efficient constraint handling method for genetic algorithms".
 */
export function isBetter(cost: number, violation: number, thanCost: number, thanViolation: number): boolean {
  return violation === thanViolation ? cost < thanCost : violation < thanViolation;
}

/** Sorts from best to worst, by the rule of `isBetter`. */
export function compareScores(a: Score, b: Score): number {
  return a.violation - b.violation || a.cost - b.cost || 0;
}
