import type { Constraints } from "./box.js";
import type { Outcome, Point } from "./evaluators/evaluator.js";
import { failureOf, outcomeOf } from "./evaluators/outcome.js";
import type { OptimizerOptions } from "./options.js";

export type ConstraintFunctions = Pick<OptimizerOptions, "inequalities" | "equalities">;

/** Adds the values of the constraint functions to those that came with the cost. Each gets a fresh point. */
export function withConstraints(
  outcome: Outcome,
  functions: ConstraintFunctions,
  point: () => Point,
): Outcome {
  if ("error" in outcome) return outcome;
  const { inequalities = [], equalities = [] } = functions;
  try {
    return outcomeOf({
      cost: outcome.cost,
      inequalities: [...inequalities.map((g) => g(point())), ...(outcome.inequalities ?? [])],
      equalities: [...equalities.map((h) => h(point())), ...(outcome.equalities ?? [])],
    });
  } catch (error) {
    return failureOf(error);
  }
}

function hasConstraints(outcome: Outcome): boolean {
  return "cost" in outcome && Boolean(outcome.inequalities?.length || outcome.equalities?.length);
}

/** Every constraint as a value that must be at most 0; an equality gives one for each side. */
export function limitsOf(outcome: Outcome, tolerance: number): number[] {
  if ("error" in outcome) return [];
  const limits = [...(outcome.inequalities ?? [])];
  for (const h of outcome.equalities ?? []) limits.push(h - tolerance, -h - tolerance);
  return limits;
}

function excess(limits: readonly number[]): number {
  let sum = 0;
  for (const value of limits) if (value > 0) sum += value;
  return Math.min(sum, Number.MAX_VALUE);
}

export function violationOf(outcome: Outcome, tolerance: number): number {
  if ("error" in outcome) return Infinity;
  return hasConstraints(outcome) ? excess(limitsOf(outcome, tolerance)) : 0;
}

/** A batch's constraints as methods take them, if it has any. */
export function constraintsOf(outcomes: readonly Outcome[], tolerance: number): Constraints | undefined {
  if (!outcomes.some(hasConstraints)) return undefined;
  const limits = outcomes.map((outcome) => limitsOf(outcome, tolerance));
  const violations = new Float64Array(outcomes.length);
  for (let row = 0; row < outcomes.length; row++) {
    violations[row] = "error" in outcomes[row] ? Infinity : excess(limits[row]);
  }
  const hasEqualities = outcomes.some((outcome) => "cost" in outcome && Boolean(outcome.equalities?.length));
  return { violations, limits, hasEqualities };
}
