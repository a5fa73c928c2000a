import { clamp } from "./box.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Evaluator, Outcome } from "./evaluators/evaluator.js";
import { checkKeys } from "./evaluators/outcome.js";
import type { ProgramFiles } from "./evaluators/program.js";
import { whenStopped } from "./evaluators/when-stopped.js";
import type { MinimizeOptions, MinimizeProgress } from "./options.js";
import { defaultBudget } from "./plan.js";
import { checkProgram } from "./program-check.js";
import type { Search } from "./search.js";
import { type Budgeted, fractionSpent, runLoop, type StopReason } from "./stopping.js";
import type { LoggedTrial, LogState } from "./trial-log.js";

/** Feeds a search's trials to an evaluator until there is a reason to stop. */
export class Driver implements Budgeted {
  readonly counts: LogState;
  readonly maxEvaluations: number;
  readonly maxIterations: number;
  readonly #halt = new AbortController();
  readonly #started = performance.now();
  /** What a check or a callback threw, kept until the evaluator has stopped. */
  #fault?: { error: unknown };

  constructor(
    private readonly search: Search,
    private readonly evaluator: Evaluator,
    private readonly options: MinimizeOptions,
  ) {
    const { maxEvaluations, maxIterations, timeLimit } = options;
    this.counts = search.log.state;
    this.counts.budget = maxEvaluations ?? this.counts.budget;
    // The default applies only where nothing else is sure to end the search.
    this.maxEvaluations =
      this.counts.budget ?? (maxIterations || timeLimit ? Infinity : defaultBudget(search.plan));
    this.maxIterations = maxIterations ?? Infinity;
  }

  async run(): Promise<StopReason> {
    const { signal, timeLimit, onCheckpoint } = this.options;
    const unwatch = whenStopped(signal, timeLimit, () =>
      this.#halt.abort(signal?.aborted ? "signal" : "timeLimit"),
    );
    try {
      onCheckpoint?.(this.#take);
      const reason = await runLoop(this, (left) => this.#step(left));
      onCheckpoint?.(this.#take);
      return reason;
    } finally {
      unwatch();
      this.#halt.abort();
    }
  }

  /** Judged between batches, so that it cannot depend on the order in which trials finish. */
  conclusion(): StopReason | undefined {
    const { target, stallIterations = Infinity } = this.options;
    const { best, evaluations, failures, iterations, improvedAt, budget = Infinity } = this.counts;
    if (evaluations < this.maxEvaluations && this.search.log.batch.some(({ outcome }) => outcome))
      return undefined;
    // So many failures without one success show a broken objective, not bad luck.
    if (!best && failures >= clamp(budget / 4, 20, 100)) return "allFailed";
    if (
      target !== undefined &&
      best?.violation === 0 &&
      best.cost <= (this.search.plan.maximize ? -target : target)
    )
      return "target";
    return iterations - improvedAt >= stallIterations && iterations < this.maxIterations
      ? "stall"
      : undefined;
  }

  interruption(): StopReason | undefined {
    return this.#halt.signal.reason;
  }

  readonly #take = (): Checkpoint => this.search.checkpoint();

  async #step(left: number): Promise<void> {
    const pending = this.search.pending();
    const before = this.counts.evaluations;
    await this.#evaluate(pending.length > left ? pending.slice(0, left) : pending);
    if (this.#fault) throw this.#fault.error;
    const finished = this.counts.evaluations - before;
    if (finished === pending.length) this.search.advance();
    else if (finished === 0 && !this.#halt.signal.aborted)
      throw new Error("The evaluator finished without reporting any of its trials.");
    this.options.onProgress?.(this.#progress());
  }

  #evaluate(pending: readonly LoggedTrial[]): void | Promise<void> {
    const { log, plan } = this.search;
    const trials = pending.map((trial) => ({ number: trial.number, x: log.userPoint(trial) }));
    const { concurrency, timeout, sameProgram } = this.options;
    const report = (index: number, outcome: Outcome, workerFiles?: ProgramFiles): void => {
      // After a fault the last checkpoint and the log file must stay as they are, in step.
      if (this.#fault || !pending[index] || pending[index].outcome) return;
      try {
        if (!("error" in outcome)) checkKeys(outcome);
        if (!sameProgram) checkProgram(plan, this.evaluator, workerFiles);
        this.#record(pending[index], outcome);
      } catch (error) {
        this.#fault = { error };
        this.#halt.abort();
      }
    };
    const files = sameProgram ? undefined : plan.files;
    return this.evaluator.evaluate(trials, report, this.#halt.signal, { concurrency, timeout, files });
  }

  #record(trial: LoggedTrial, returned: Outcome): void {
    const { search } = this;
    const { onTrial, onCheckpoint, timeLimit } = this.options;
    const outcome = search.finish(trial, returned);
    const { number, violation } = trial;
    onTrial?.(
      { number, x: search.log.userPoint(trial), feasible: violation === 0, ...outcome },
      this.#progress(),
    );
    onCheckpoint?.(this.#take);
    if (timeLimit && this.#seconds() >= timeLimit) this.#halt.abort("timeLimit");
  }

  #progress(): MinimizeProgress {
    const { evaluations, failures, iterations } = this.counts;
    const spent = Math.max(fractionSpent(this), this.#seconds() / (this.options.timeLimit ?? Infinity));
    return { evaluations, failures, iterations, fraction: Math.min(1, spent), best: this.search.log.best };
  }

  #seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }
}
