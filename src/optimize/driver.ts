import { clamp } from "../math/bounds.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Evaluator, Outcome, Point, Trial } from "./evaluators/evaluator.js";
import { checkKeys } from "./evaluators/outcome.js";
import type { ProgramFiles } from "./evaluators/program.js";
import { whenStopped } from "./evaluators/when-stopped.js";
import { IdleWatch } from "./idle-watch.js";
import type { Score } from "./observation.js";
import type { MinimizeOptions, MinimizeProgress } from "./options.js";
import { defaultBudget } from "./plan.js";
import { checkProgram } from "./program-check.js";
import type { Repeat } from "./repeats.js";
import { Running } from "./running.js";
import type { Search } from "./search.js";
import { type Budgeted, runLoop, type StopReason } from "./stopping.js";
import { copyPoint, type LoggedTrial, type LogState } from "./trial-log.js";

const UNREPORTED = "The evaluator finished without reporting any of its trials.";
/** The fraction of its time limit after which a noisy search turns to repeats, and a fit to its standard errors. */
const NOISY_TIME = 0.7;
const FITTING_TIME = 0.9;

/** Feeds a search's trials to an evaluator until there is a reason to stop. */
export class Driver implements Budgeted {
  readonly counts: LogState;
  readonly maxIterations: number;
  readonly #budget: number;
  readonly #running = new Running<LoggedTrial>();
  readonly #idle: IdleWatch;
  readonly #halt = new AbortController();
  readonly #started = performance.now();
  /** Whether the search may have the end of the budget too. */
  #reserveIsFree = false;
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
    this.#budget = this.counts.budget ?? (maxIterations || timeLimit ? Infinity : defaultBudget(search.plan));
    this.#idle = new IdleWatch(options.onNotice ?? console.warn);
    this.maxIterations = maxIterations ?? Infinity;
  }

  /** The budget, less what is kept for repeats or standard errors. That may grow, but not into trials that are under way. */
  get maxEvaluations(): number {
    const { repeats, standardErrors } = this.search;
    const budget = this.#budget;
    if (this.#reserveIsFree) return budget;
    const limit = budget - repeats.reserve(budget) - standardErrors.reserve(budget);
    return this.search.plan.asynchronous
      ? Math.max(limit, this.counts.evaluations + this.#underWay())
      : limit;
  }

  async run(): Promise<StopReason> {
    const { signal, timeLimit, onCheckpoint } = this.options;
    const unwatch = whenStopped(signal, timeLimit, () =>
      this.#halt.abort(signal?.aborted ? "signal" : "timeLimit"),
    );
    try {
      onCheckpoint?.(this.#take);
      await this.#repeat(() => this.search.repeats.pending);
      await this.#repeat(() => this.search.standardErrors.pending);
      let reason: StopReason;
      do reason = await this.#searchAndRepeat();
      while (reason === "target" && this.search.repeats.refute(this.options.target as number));
      if (reason === "maxEvaluations" && this.counts.evaluations < this.#budget) {
        // There was nothing to repeat, or the repeats were cut short.
        this.#reserveIsFree = true;
        reason = await this.#search();
      }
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
    const { best, evaluations, errors, iterations, improvedAt, budget = Infinity } = this.counts;
    if (evaluations < this.maxEvaluations && this.search.log.batch.some(({ outcome }) => outcome))
      return undefined;
    // So many errors without one success show a broken objective, not bad luck.
    if (!best && errors >= clamp(budget / 4, 20, 100)) return "allFailed";
    if (
      target !== undefined &&
      evaluations >= (this.search.repeats.state.targetFrom ?? 0) &&
      best?.violation === 0 &&
      best.cost <= (this.search.plan.maximize ? -target : target)
    )
      return "target";
    if (this.search.exhausted) return "exhausted";
    return iterations - improvedAt >= stallIterations && iterations < this.maxIterations
      ? "stall"
      : undefined;
  }

  interruption(): StopReason | undefined {
    const { timeLimit = Infinity } = this.options;
    const fraction = this.search.plan.noisy ? NOISY_TIME : this.counts.fitting && FITTING_TIME;
    const late = fraction && this.#seconds() >= fraction * timeLimit;
    return this.#halt.signal.reason ?? (late ? "timeLimit" : undefined);
  }

  readonly #take = (): Checkpoint => this.search.checkpoint();

  async #searchAndRepeat(): Promise<StopReason> {
    const { repeats, standardErrors } = this.search;
    const reason = await this.#search();
    await this.#repeat(() => standardErrors.next(this.#budget));
    await this.#repeat(() => repeats.next(this.#budget, reason === "maxEvaluations"));
    return reason;
  }

  async #search(): Promise<StopReason> {
    const unwatch = whenStopped(this.#halt.signal, undefined, () => this.#running.abort());
    const step = this.search.plan.asynchronous ? this.#refill : this.#step;
    const reason = await runLoop(this, step.bind(this)).finally(() => {
      unwatch();
      return this.#running.stop();
    });
    if (this.#fault) throw this.#fault.error;
    return reason;
  }

  /** Evaluates a batch, or as much of it as the budget allows. */
  async #step(left: number): Promise<void> {
    const pending = this.search.pending();
    const before = this.counts.evaluations;
    this.#idle.begin(
      Math.min(pending.length, left),
      this.options.batch ? 1 : Math.min(this.#workers(), left),
    );
    await this.#evaluate(pending.length > left ? pending.slice(0, left) : pending, this.#halt.signal);
    if (this.#fault) throw this.#fault.error;
    const finished = this.counts.evaluations - before;
    if (finished === pending.length) this.search.advance();
    else if (finished === 0 && !this.#halt.signal.aborted) throw new Error(UNREPORTED);
    this.options.onProgress?.(this.#progress());
  }

  /** Gives a trial to each free worker, and waits until one is free again. */
  async #refill(left: number): Promise<void> {
    const { search, counts } = this;
    const before = counts.evaluations;
    const most = Math.min(left, this.maxIterations - counts.iterations);
    // A synchronous objective has finished by the time that it is started, and may be a reason to stop.
    while (counts.evaluations === before && !this.#halt.signal.aborted) {
      if (this.#underWay() >= Math.min(most, this.#workers())) break;
      const trial = search.log.batch.find((open) => !this.#running.has(open)) ?? search.more().at(0);
      if (!trial) break;
      this.#running.start(trial, async (signal) => {
        await this.#evaluate([trial], signal);
        if (!trial.outcome && !signal.aborted) throw new Error(UNREPORTED);
      });
    }
    await this.#running.change();
    if (this.#fault) throw this.#fault.error;
    if (counts.evaluations > before) this.options.onProgress?.(this.#progress());
  }

  /** Evaluates round after round of repeats, within the budget. */
  async #repeat(nextRound: () => readonly Repeat[]): Promise<void> {
    const { signal } = this.#halt;
    while (!signal.aborted && this.counts.evaluations < this.#budget) {
      const round = nextRound().slice(0, this.#budget - this.counts.evaluations);
      if (round.length === 0) return;
      const before = this.counts.evaluations;
      const trials = round.map(({ number, x }) => this.#trialOf(number, copyPoint(x)));
      await this.#submit(trials, signal, (index, returned) => {
        const repeat = round[index];
        if (repeat.score) return;
        const outcome = this.search.finishRepeat(repeat, returned);
        this.#onTrial(repeat.number, copyPoint(repeat.x), this.search.log.scoreOf(outcome), outcome);
        this.#afterTrial();
      });
      if (this.#fault) throw this.#fault.error;
      if (this.counts.evaluations === before && !signal.aborted) throw new Error(UNREPORTED);
      this.options.onProgress?.(this.#progress());
    }
  }

  #evaluate(pending: readonly LoggedTrial[], signal: AbortSignal): void | Promise<void> {
    const { search } = this;
    const trials = pending.map((trial) => this.#trialOf(trial.number, search.log.userPoint(trial)));
    return this.#submit(trials, signal, (index, returned) => {
      const trial = pending[index];
      if (trial.outcome) return;
      const outcome = search.finish(trial, returned);
      this.#idle.finish();
      if (this.options.onTrial) this.#onTrial(trial.number, search.log.userPoint(trial), trial, outcome);
      this.#afterTrial();
    });
  }

  #trialOf(number: number, x: Point): Trial {
    const inactive = this.search.log.space.inactive(x);
    return inactive ? { number, x, inactive } : { number, x };
  }

  #submit(
    trials: readonly Trial[],
    signal: AbortSignal,
    record: (index: number, outcome: Outcome) => void,
  ): void | Promise<void> {
    const { plan } = this.search;
    const { concurrency, timeout, sameProgram } = this.options;
    const report = (index: number, outcome: Outcome, workerFiles?: ProgramFiles): void => {
      // After a fault the last checkpoint and the log file must stay as they are, in step.
      if (this.#fault || !trials[index]) return;
      try {
        if (!("error" in outcome)) checkKeys(outcome);
        if (!sameProgram) checkProgram(plan, this.evaluator, workerFiles);
        record(index, outcome);
      } catch (error) {
        this.#fault = { error };
        this.#halt.abort();
      }
    };
    const files = sameProgram ? undefined : plan.files;
    return this.evaluator.evaluate(trials, report, signal, { concurrency, timeout, files });
  }

  #onTrial(number: number, x: Point, { violation }: Score, outcome: Outcome): void {
    this.options.onTrial?.({ number, x, feasible: violation === 0, ...outcome }, this.#progress());
  }

  #afterTrial(): void {
    const { onCheckpoint, timeLimit } = this.options;
    onCheckpoint?.(this.#take);
    if (timeLimit && this.#seconds() >= timeLimit) this.#halt.abort("timeLimit");
  }

  #underWay(): number {
    return this.search.log.batch.filter((trial) => this.#running.has(trial)).length;
  }

  #workers(): number {
    return this.options.concurrency ?? Math.max(1, this.evaluator.workers?.() ?? 1);
  }

  #progress(): MinimizeProgress {
    const { evaluations, failures, iterations } = this.counts;
    const spent = Math.max(
      evaluations / this.#budget,
      iterations / this.maxIterations,
      this.#seconds() / (this.options.timeLimit ?? Infinity),
    );
    return { evaluations, failures, iterations, fraction: Math.min(1, spent), best: this.search.log.best };
  }

  #seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }
}
