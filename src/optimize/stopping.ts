// The run loop of the minimiser and of the network trainers.
import { yieldToEventLoop } from "../common/pauses.js";

/** The option that ended the run or, when no evaluation succeeded, "allFailed". A space with no point left is "exhausted". */
export type StopReason =
  | "maxEvaluations"
  | "maxIterations"
  | "target"
  | "timeLimit"
  | "stall"
  | "signal"
  | "allFailed"
  | "exhausted";

/** Each reason in words. */
export const STOP_TEXTS: Record<StopReason, string> = {
  maxEvaluations: "the budget is spent",
  maxIterations: "the last iteration is done",
  target: "the target is reached",
  timeLimit: "the time is up",
  stall: "the search has stalled",
  signal: "it was interrupted",
  allFailed: "every evaluation failed",
  exhausted: "every point of the space is evaluated",
};

export interface Budgeted {
  readonly counts: { readonly evaluations: number; readonly iterations: number };
  readonly maxEvaluations: number;
  readonly maxIterations: number;
  /** A reason to stop that is given before a spent budget, such as a target that was reached. */
  conclusion(): StopReason | undefined;
  /** A reason to stop that is given only while there is budget left, such as an aborted signal. */
  interruption(): StopReason | undefined;
}

/** Takes step after step until there is a reason to stop. A step must keep within the evaluations that are left. */
export async function runLoop(
  run: Budgeted,
  step: (evaluationsLeft: number) => Promise<void>,
): Promise<StopReason> {
  for (;;) {
    const left = run.maxEvaluations - run.counts.evaluations;
    const conclusion = run.conclusion();
    if (conclusion) return conclusion;
    if (run.counts.iterations >= run.maxIterations) return "maxIterations";
    const reason = left > 0 ? run.interruption() : "maxEvaluations";
    if (reason) return reason;
    await step(left);
    await yieldToEventLoop();
  }
}

export function fractionSpent({ counts, maxEvaluations, maxIterations }: Budgeted): number {
  return Math.max(counts.evaluations / maxEvaluations, counts.iterations / maxIterations);
}
