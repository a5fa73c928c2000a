// Methods that work a generation at a time, and the adapter that makes samplers of them.

import { isBetter, type Observation } from "../observation.js";
import type { LoggedTrial } from "../trial-log.js";
import { asynchronously, type BatchSampler } from "./asynchronous.js";
import type { Problem, Sampler, SamplerKind } from "./sampler.js";

/** The constraints at each point of a batch. */
export interface Constraints {
  /** One per point; Infinity where the evaluation failed, unless constraint functions are violated there. */
  violations: Float64Array;
  limits: readonly Observation["limits"][];
  hasEqualities?: boolean;
}

/** A batch of points out, all their costs in. */
export interface GenerationalMethod {
  /** The batch that awaits its costs, row after row. It is a view, which `tell` overwrites. */
  ask(): Float64Array;
  /** Takes one cost per row, with Infinity for a failure, and prepares the next batch. */
  tell(costs: Float64Array, constraints?: Constraints): void;
  /** All that changes as the search goes on. Given back as `saved`, it resumes the method. */
  readonly state: object;
}

export type StartMethod = (problem: Problem, saved?: never) => GenerationalMethod;

/** The adapter. Network trainers, which need no log, take `startMethod` as it is. */
export function generational(startMethod: StartMethod): SamplerKind & { startMethod: StartMethod } {
  const inBatches = (problem: Problem, saved?: object): BatchSampler => {
    const method = startMethod(problem, saved as never);
    let asked: Float64Array | undefined;
    let buffer = new Float64Array(0);
    return {
      suggest: () => (asked ??= method.ask()),
      observe(trials): void {
        // A method that was resumed in mid-generation has yet to be asked.
        if (!asked) method.ask();
        asked = undefined;
        if (buffer.length < trials.length) buffer = new Float64Array(trials.length);
        const costs = buffer.subarray(0, trials.length);
        for (let row = 0; row < costs.length; row++) costs[row] = trials[row].cost;
        method.tell(costs, constraintsOf(trials));
      },
      get state(): object {
        return method.state;
      },
    };
  };
  const start = (problem: Problem, saved?: object): Sampler =>
    problem.asynchronous ? asynchronously(inBatches, problem, saved) : inBatches(problem, saved);
  return { start, startMethod };
}

function constraintsOf(trials: readonly LoggedTrial[]): Constraints | undefined {
  if (trials.every(({ limits }) => limits.length === 0)) return undefined;
  const violations = new Float64Array(trials.length);
  for (let row = 0; row < trials.length; row++) violations[row] = trials[row].violation;
  return {
    violations,
    limits: trials.map(({ limits }) => limits),
    hasEqualities: trials.some(({ outcome }) => outcome && "cost" in outcome && outcome.equalities?.length),
  };
}

export function violationAt(row: number, costs: Float64Array, constraints?: Constraints): number {
  return constraints?.violations[row] ?? (costs[row] === Infinity ? Infinity : 0);
}

/** The best row of a batch, if it is better than `than` and did not fail. */
export function bestOfBatch(
  rows: Float64Array,
  costs: Float64Array,
  constraints: Constraints | undefined,
  than: Observation | undefined,
): Observation | undefined {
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
