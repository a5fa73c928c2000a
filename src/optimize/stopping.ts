import { clamp } from "./box.js";
import type { MinimizeOptions } from "./options.js";
import { defaultBudget } from "./plan.js";
import type { Run } from "./search.js";

/** The option that ended the run or, when no evaluation succeeded, "allFailed". */
export type StopReason =
  "maxEvaluations" | "maxIterations" | "target" | "timeLimit" | "stall" | "signal" | "allFailed";

/** So many failures without one success show a broken objective, not bad luck. */
function failuresToGiveUp(budget = Infinity): number {
  return clamp(budget / 4, 20, 100);
}

/** The most evaluations of a run. The default applies only where nothing else is sure to end it. */
export function budgetOf(run: Run, { maxIterations, timeLimit }: MinimizeOptions): number {
  return run.state.budget ?? (maxIterations || timeLimit ? Infinity : defaultBudget(run.plan));
}

/** Whether the run should stop. Judged between batches, it cannot depend on the order of evaluation. */
export function reasonToStop({ state, plan }: Run, options: MinimizeOptions): StopReason | undefined {
  const { target, maxIterations = Infinity, stallIterations = Infinity } = options;
  const { best } = state;
  if (!best && state.failures >= failuresToGiveUp(state.budget)) return "allFailed";
  if (target !== undefined && best?.violation === 0 && best.cost <= (plan.maximize ? -target : target))
    return "target";
  if (state.iterations >= maxIterations) return "maxIterations";
  if (state.iterations - state.improvedAt >= stallIterations) return "stall";
  return undefined;
}
