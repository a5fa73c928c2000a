import { OptionError } from "../common/errors.js";
import { parseOptions } from "../common/options.js";
import { counted } from "../common/text.js";
import type { Checkpoint } from "./checkpoint.js";
import { Driver } from "./driver.js";
import { type Evaluator, isEvaluator, type Point } from "./evaluators/evaluator.js";
import { evaluatorOf, type TrialContext } from "./evaluators/function-evaluator.js";
import type { Cost } from "./evaluators/outcome.js";
import { minimizeSchema } from "./option-schemas.js";
import type { MinimizeOptions } from "./options.js";
import type { FrontPoint } from "./pareto/front.js";
import type { SearchPlan } from "./plan.js";
import { adoptProgram } from "./program-check.js";
import { Search } from "./search.js";
import type { Bounds, PointOf, Space } from "./space.js";
import type { StopReason } from "./stopping.js";
import type { Best } from "./trial-log.js";

export type Objective<X> = (x: X, context: TrialContext) => Cost | PromiseLike<Cost>;
export type BatchObjective<X> = (
  points: X[],
  context: TrialContext,
) => ArrayLike<Cost> | PromiseLike<ArrayLike<Cost>>;

/** The best point of a run. If no evaluation succeeded, `value` is NaN and `feasible` is false. */
export interface MinimizeResult<X = Point> extends Best<X> {
  evaluations: number;
  failures: number;
  iterations: number;
  stopReason: StopReason;
  seed: number;
  method: SearchPlan["method"];
  /**
   * Of several objectives: the feasible points that no other dominates, best first in the first objective. `x` and
   * `value` are the first of them.
   */
  front?: FrontPoint<X>[];
  /** What went wrong in the first evaluation that failed. */
  firstError?: string;
  /** Of a `noisy` search, whose `value` is the mean of fresh repeats. Absent if it ended before two of them. */
  standardError?: number;
  /**
   * Of a fit to residuals: each real parameter's standard error, in the shape of `x`. It is Infinity for one that
   * the residuals do not determine.
   */
  standardErrors?: X extends readonly unknown[] ? number[] : { [Name in keyof X]?: number };
  /** Reasons to doubt `value`, such as noise in a search that was not told of it. */
  warnings?: string[];
}

/** Where to search an array of numbers: in bounds, or in those of a checkpoint. */
type InBounds = { space?: undefined } & ({ bounds: Bounds } | { resume: Checkpoint | string });

/** Searches for the point of least cost, without gradients. */
export function minimize<const S extends Space>(
  objective: Objective<PointOf<S>> | Evaluator,
  options: MinimizeOptions<PointOf<S>> & { space: S; batch?: false },
): Promise<MinimizeResult<PointOf<S>>>;
export function minimize(
  objective: Objective<number[]> | Evaluator,
  options: MinimizeOptions<number[]> & InBounds & { batch?: false },
): Promise<MinimizeResult<number[]>>;
export function minimize<const S extends Space>(
  objective: BatchObjective<PointOf<S>>,
  options: MinimizeOptions<PointOf<S>> & { space: S; batch: true },
): Promise<MinimizeResult<PointOf<S>>>;
export function minimize(
  objective: BatchObjective<number[]>,
  options: MinimizeOptions<number[]> & InBounds & { batch: true },
): Promise<MinimizeResult<number[]>>;
export function minimize(
  objective: Evaluator,
  options: MinimizeOptions & ({ space: Space } | InBounds),
): Promise<MinimizeResult>;
export async function minimize(objective: unknown, given: unknown): Promise<MinimizeResult<unknown>> {
  try {
    const options = parseOptions(minimizeSchema, given);
    const evaluator = evaluatorOf(objective, options.batch);
    const search = new Search(options, options.resume, true);
    if (search.plan.asynchronous && options.batch)
      throw new OptionError("asynchronous", "cannot be used with an objective that takes whole batches.");
    for (const name of ["noisy", "target"] as const) {
      if (search.plan.objectives && options[name] !== undefined && options[name] !== false)
        throw new OptionError(name, "cannot be used with several objectives.");
    }
    if (search.leftOut > 0)
      (options.onNotice ?? console.warn)(
        `Left out ${counted(search.leftOut, "earlier trial")} outside the space.`,
      );
    adoptProgram(search, evaluator, options.sameProgram ?? false);
    return resultOf(search, await new Driver(search, evaluator, options).run());
  } finally {
    if (isEvaluator(objective)) await objective.close?.();
  }
}

function resultOf(search: Search, reason: StopReason): MinimizeResult {
  const { log, plan } = search;
  const { evaluations, failures, iterations, firstFailure } = log.state;
  const allFailed = !log.best && failures > 0 && reason !== "signal";
  const [repeated, fitted] = [search.repeats.findings(), search.standardErrors.findings()];
  const warnings = [...(repeated.warnings ?? []), ...(fitted.warnings ?? [])];
  return {
    ...(log.best ?? {
      x: log.userPoint(log.batch[0] ?? search.pending()[0]),
      value: NaN,
      feasible: false,
      violation: NaN,
    }),
    ...(plan.objectives && { front: log.front }),
    ...repeated,
    ...fitted,
    ...(warnings.length > 0 && { warnings }),
    evaluations,
    failures,
    iterations,
    stopReason: allFailed ? "allFailed" : reason,
    seed: plan.seed,
    method: plan.method,
    ...(firstFailure && { firstError: firstFailure.error }),
  };
}
