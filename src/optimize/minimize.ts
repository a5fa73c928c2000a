import { InputError } from "../common/errors.js";
import { parseOptions } from "../common/options.js";
import { yieldToEventLoop } from "../common/progress.js";
import type { Checkpoint } from "./checkpoint.js";
import { type Evaluator, isEvaluator, type Outcome, type Point } from "./evaluators/evaluator.js";
import { batchEvaluator, functionEvaluator, type TrialContext } from "./evaluators/function-evaluator.js";
import { type Cost, checkKeys } from "./evaluators/outcome.js";
import type { ProgramFiles } from "./evaluators/program.js";
import { whenStopped } from "./evaluators/when-stopped.js";
import { minimizeSchema } from "./option-schemas.js";
import type { Best, MinimizeOptions, MinimizeProgress } from "./options.js";
import type { Plan } from "./plan.js";
import { adoptProgram, checkProgram } from "./program-check.js";
import { Run } from "./search.js";
import type { PointOf, Space } from "./space.js";
import { budgetOf, reasonToStop, type StopReason } from "./stopping.js";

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
  method: Plan["method"];
  /** What went wrong in the first evaluation that failed. */
  firstError?: string;
}

/** Searches for the point of least cost, without gradients. */
export function minimize<const S extends Space>(
  objective: Objective<PointOf<S>> | Evaluator,
  options: MinimizeOptions<PointOf<S>> & { space: S; batch?: false },
): Promise<MinimizeResult<PointOf<S>>>;
export function minimize(
  objective: Objective<number[]> | Evaluator,
  options: MinimizeOptions<number[]> & { space?: undefined; batch?: false },
): Promise<MinimizeResult<number[]>>;
export function minimize<const S extends Space>(
  objective: BatchObjective<PointOf<S>>,
  options: MinimizeOptions<PointOf<S>> & { space: S; batch: true },
): Promise<MinimizeResult<PointOf<S>>>;
export function minimize(
  objective: BatchObjective<number[]>,
  options: MinimizeOptions<number[]> & { batch: true },
): Promise<MinimizeResult<number[]>>;
export function minimize(objective: Evaluator, options: MinimizeOptions): Promise<MinimizeResult>;
export async function minimize(objective: unknown, given: unknown): Promise<MinimizeResult<unknown>> {
  try {
    const options = parseOptions(minimizeSchema, given);
    const evaluator = evaluatorOf(objective, options);
    const run = new Run(options, options.resume);
    adoptProgram(run, evaluator, options.sameProgram ?? false);
    return await new Driver(run, evaluator, options).finish();
  } finally {
    if (isEvaluator(objective)) await objective.close?.();
  }
}

function evaluatorOf(objective: unknown, options: MinimizeOptions): Evaluator {
  if (isEvaluator(objective)) return objective;
  if (typeof objective !== "function")
    throw new InputError("The objective must be a function or an evaluator.");
  return (options.batch ? batchEvaluator : functionEvaluator)(objective as () => unknown);
}

/** Feeds a run's batches to an evaluator until there is a reason to stop. */
class Driver {
  readonly #halt = new AbortController();
  readonly #started = performance.now();
  readonly #budget: number;
  /** What a check or a callback threw, kept until the evaluator has wound down. */
  #fault?: { error: unknown };

  constructor(
    private readonly run: Run,
    private readonly evaluator: Evaluator,
    private readonly options: MinimizeOptions,
  ) {
    run.state.budget = options.maxEvaluations ?? run.state.budget;
    this.#budget = budgetOf(run, options);
  }

  async finish(): Promise<MinimizeResult> {
    const { signal, timeLimit, onCheckpoint } = this.options;
    const unwatch = whenStopped(signal, timeLimit, () =>
      this.#halt.abort(signal?.aborted ? "signal" : "timeLimit"),
    );
    try {
      onCheckpoint?.(this.#take);
      const reason = await this.#loop();
      onCheckpoint?.(this.#take);
      return resultOf(this.run, reason);
    } finally {
      unwatch();
      this.#halt.abort();
    }
  }

  readonly #take = (): Checkpoint => this.run.checkpoint();

  async #loop(): Promise<StopReason> {
    const { run, options } = this;
    const { state } = run;
    for (;;) {
      const left = this.#budget - state.evaluations;
      const midBatch = state.evaluations >= state.firstTrial;
      const reason = midBatch && left > 0 ? undefined : reasonToStop(run, options);
      if (reason) return reason;
      if (left <= 0) return "maxEvaluations";
      if (this.#halt.signal.aborted) return this.#halt.signal.reason;

      const rows = run.waiting();
      const before = state.evaluations;
      await this.#evaluate(rows.length > left ? rows.slice(0, left) : rows);
      if (this.#fault) throw this.#fault.error;
      if (state.evaluations - before === rows.length) run.advance();
      else if (state.evaluations === before && !this.#halt.signal.aborted) {
        throw new Error("The evaluator finished without reporting any of its trials.");
      }
      options.onProgress?.(this.#progress());
      await yieldToEventLoop();
    }
  }

  #evaluate(rows: readonly number[]): void | Promise<void> {
    const { run } = this;
    const { outcomes, firstTrial } = run.state;
    const trials = rows.map((row) => ({ number: firstTrial + row, x: run.point(row) }));
    const { concurrency, timeout, sameProgram } = this.options;
    const report = (index: number, outcome: Outcome, workerFiles?: ProgramFiles): void => {
      // After a fault the last checkpoint and the log must stay as they are, in step.
      if (this.#fault || outcomes[rows[index]] !== null) return;
      try {
        if (!("error" in outcome)) checkKeys(outcome);
        if (!sameProgram) checkProgram(run.plan, this.evaluator, workerFiles);
        this.#record(rows[index], outcome);
      } catch (error) {
        this.#fault = { error };
        this.#halt.abort();
      }
    };
    const files = sameProgram ? undefined : run.plan.files;
    return this.evaluator.evaluate(trials, report, this.#halt.signal, { concurrency, timeout, files });
  }

  #record(row: number, returned: Outcome): void {
    const { run } = this;
    const { onTrial, onCheckpoint, timeLimit } = this.options;
    const outcome = run.record(row, returned);
    if (onTrial) {
      const number = run.state.firstTrial + row;
      onTrial(
        { number, x: run.point(row), feasible: run.violationOf(outcome) === 0, ...outcome },
        this.#progress(),
      );
    }
    onCheckpoint?.(this.#take);
    if (timeLimit && this.#seconds() >= timeLimit) this.#halt.abort("timeLimit");
  }

  #progress(): MinimizeProgress {
    const { maxIterations = Infinity, timeLimit = Infinity } = this.options;
    const { evaluations, failures, iterations } = this.run.state;
    const spent = Math.max(
      evaluations / this.#budget,
      iterations / maxIterations,
      this.#seconds() / timeLimit,
    );
    return { evaluations, failures, iterations, fraction: Math.min(1, spent), best: this.run.best };
  }

  #seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }
}

function resultOf(run: Run, reason: StopReason): MinimizeResult {
  const { best, plan } = run;
  const { evaluations, failures, iterations, firstFailure } = run.state;
  const allFailed = !best && failures > 0 && reason !== "signal";
  return {
    ...(best ?? { x: run.point(0), value: NaN, feasible: false, violation: NaN }),
    evaluations,
    failures,
    iterations,
    stopReason: allFailed ? "allFailed" : reason,
    seed: plan.seed,
    method: plan.method,
    ...(firstFailure && { firstError: firstFailure.error }),
  };
}
