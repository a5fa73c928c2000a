import type { Random } from "../common/random.js";
import type { Workspace } from "../kernels/workspace.js";
import type { Settings } from "./settings.js";

/** A coordinate that is rounded to an integer, or to a choice, before it is evaluated. */
export interface Lattice {
  /** Neighbouring integers are alike; neighbouring choices need not be. */
  kind: "integer" | "choice";
  /** The coordinate of the value that lies `steps` values on, or of the last one. */
  neighbour(coordinate: number, steps: number): number;
}

/** The region that a method searches. Lower may equal upper. */
export interface Box {
  lower: Float64Array;
  upper: Float64Array;
  /** Per coordinate; absent for real ones. */
  lattices?: readonly (Lattice | undefined)[];
}

/** An evaluated point of the box. */
export interface Scored {
  point: Float64Array;
  cost: number;
  /** By how much the constraints are missed, in sum; 0 when they are met. */
  violation: number;
  /** The constraints' values, each of which must be at most 0. */
  limits: readonly number[];
}

/** All that a method is built from. */
export interface Task {
  box: Box;
  settings: Settings;
  random: Random;
  /** Points evaluated before the search began, best first. */
  known: readonly Scored[];
  /** The evaluations that an inertia schedule is spread over. */
  horizon: number;
  /** Where a swarm keeps its arrays; by default, in a memory of its own. */
  workspace?: Workspace;
}

/** The constraints at each point of a batch. */
export interface Constraints {
  /** One per point; Infinity where the evaluation failed. */
  violations: Float64Array;
  /** Per point, the values that must be at most 0. An equality gives two, one for each side. */
  limits: readonly (readonly number[])[];
  hasEqualities?: boolean;
}

/** A method at work on a box: a batch of points out, their costs in. */
export interface Search {
  /** The batch that awaits its costs, row after row. It is a view, which `tell` overwrites. */
  ask(): Float64Array;
  /** Takes one cost per row, with Infinity for a failure, and prepares the next batch. */
  tell(costs: Float64Array, constraints?: Constraints): void;
  /** All that changes as the search goes on. Given back to the constructor, it resumes the search. */
  readonly state: object;
}

/** The smaller violation wins, and the cost decides between equals: there is no penalty to tune. */
export function isBetter(cost: number, violation: number, thanCost: number, thanViolation: number): boolean {
  return violation === thanViolation ? cost < thanCost : violation < thanViolation;
}

export function compareScored(
  a: Pick<Scored, "cost" | "violation">,
  b: Pick<Scored, "cost" | "violation">,
): number {
  return a.violation - b.violation || a.cost - b.cost || 0;
}

export function violationAt(row: number, costs: Float64Array, constraints?: Constraints): number {
  return costs[row] === Infinity ? Infinity : (constraints?.violations[row] ?? 0);
}

/** The best row of a batch, if it is better than `than` and did not fail. */
export function bestOfBatch(
  rows: Float64Array,
  costs: Float64Array,
  constraints: Constraints | undefined,
  than: Scored | undefined,
): Scored | undefined {
  let best = -1;
  let cost = than?.cost ?? Infinity;
  let violation = than?.violation ?? Infinity;
  for (let row = 0; row < costs.length; row++) {
    if (!isBetter(costs[row], violationAt(row, costs, constraints), cost, violation)) continue;
    best = row;
    cost = costs[row];
    violation = violationAt(row, costs, constraints);
  }
  if (best < 0) return undefined;
  const dimensions = rows.length / costs.length;
  const point = rows.slice(best * dimensions, (best + 1) * dimensions);
  return { point, cost, violation, limits: constraints?.limits[best] ?? [] };
}

export function clamp(value: number, lower: number, upper: number): number {
  return Math.min(Math.max(value, lower), upper);
}

/** Fills `rows` with uniform random points of the box. */
export function scatter(rows: Float64Array, { lower, upper }: Box, random: Random): Float64Array {
  for (let at = 0; at < rows.length; at += lower.length) {
    for (let d = 0; d < lower.length; d++) {
      rows[at + d] = Math.min(lower[d] + random.uniform() * (upper[d] - lower[d]), upper[d]);
    }
  }
  return rows;
}
