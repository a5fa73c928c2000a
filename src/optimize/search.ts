import { InputError, OptionError } from "../common/errors.js";
import { Random } from "../common/random.js";
import { joinRows, scatter } from "./box.js";
import { type Checkpoint, readCheckpoint, writeCheckpoint } from "./checkpoint.js";
import { Distinct } from "./distinct.js";
import type { Outcome, Point } from "./evaluators/evaluator.js";
import { failureOf, outcomeOf, withValuesChecked } from "./evaluators/outcome.js";
import { Descents, type DescentsState } from "./least-squares/descents.js";
import { type JacobianState, StandardErrors } from "./least-squares/standard-errors.js";
import { compareScores } from "./observation.js";
import { isPointList, type OptimizerOptions } from "./options.js";
import { checkSamePlan, planOf, type SearchPlan } from "./plan.js";
import { type Repeat, Repeats, type RepeatsState } from "./repeats.js";
import { multiObjectiveKind } from "./samplers/multi-objective/registry.js";
import { type Method, samplerKind } from "./samplers/registry.js";
import type { Problem, Sampler, SamplerKind } from "./samplers/sampler.js";
import { SearchSpace } from "./space.js";
import { copyPoint, type LoggedTrial, type SavedLog, TrialLog } from "./trial-log.js";

/** What a checkpoint holds. */
export interface SavedSearch {
  plan: SearchPlan;
  state: SavedLog;
  /** The sampler's state. */
  search?: object;
  repeats?: RepeatsState;
  descents?: DescentsState;
  jacobian?: JacobianState;
}

/** A sampler at work over a trial log. It can be saved at any moment, also in mid-batch. */
export class Search {
  readonly plan: SearchPlan;
  readonly log: TrialLog;
  readonly repeats: Repeats;
  readonly standardErrors: StandardErrors;
  /** How many of the earlier `trials` lie outside the space. */
  leftOut = 0;
  readonly #options: OptimizerOptions;
  readonly #descents: Descents;
  readonly #kind: SamplerKind;
  readonly #problem: Problem;
  readonly #constrained: boolean;
  /** Absent until the start points are evaluated, as it starts from them. */
  #sampler?: Sampler;

  /** Starts a search, or resumes the one in `checkpoint`. A new one that is `distinct` skips repeated points where it can. */
  constructor(options: OptimizerOptions, checkpoint?: unknown, distinct = false) {
    const saved = checkpoint === undefined ? undefined : (readCheckpoint(checkpoint) as SavedSearch);
    if (saved) checkSamePlan(saved.plan, options);
    this.plan = saved?.plan ?? planOf(options);
    this.#options = options;
    this.#constrained = this.plan.constraintFunctions.some((count) => count > 0);
    const { method, objectives } = this.plan;
    this.#kind = objectives
      ? multiObjectiveKind(method)
      : samplerKind(method === "own" ? (options.method as Method) : method);
    const { settings, seed, horizon, noisy, asynchronous } = this.plan;
    const budget = options.maxEvaluations ?? saved?.state.budget;
    const space = new SearchSpace(this.plan);
    const { box } = space;
    // The children of an evolutionary search often repeat a point, above all on the bounds.
    if (!saved && distinct && !noisy && (objectives || Distinct.suits(space))) this.plan.distinct = true;
    this.#problem = {
      box,
      settings,
      random: new Random(seed),
      known: [],
      horizon,
      budget,
      noisy,
      asynchronous,
    };
    const keepsHistory = this.#kind.keepsHistory?.(this.#problem, saved?.search) ?? false;
    this.log = new TrialLog(this.plan, keepsHistory, saved?.state);
    this.log.state.budget = budget;
    this.repeats = new Repeats(this.plan, this.log, saved?.repeats);
    this.#descents = new Descents(this.plan, this.log, saved?.descents);
    this.standardErrors = new StandardErrors(this.log, saved?.jacobian);
    if (!saved) this.#addGivenPoints();
    if (this.log.state.starts.length === 0) this.#startSampler(saved?.search);
    if (saved?.state.outcomes.length) this.#reopenBatch(saved.state);
  }

  /** Whether every point of the space is evaluated. */
  get exhausted(): boolean {
    return this.log.batch.length === 0 && this.#sampler instanceof Distinct && this.#sampler.exhausted;
  }

  /** The trials that await an outcome. If there are none, the sampler suggests a batch. */
  pending(): readonly LoggedTrial[] {
    return this.log.batch.length > 0 ? this.log.pending : this.more();
  }

  /** Opens more trials. While others are pending there may be none left to open. */
  more(): readonly LoggedTrial[] {
    const { batch, state } = this.log;
    const first = !this.#sampler && batch.length === 0;
    const trials = this.log.open(this.#suggest());
    if (first) for (const trial of trials) trial.start = state.starts[trial.row];
    return trials;
  }

  /** Logs a trial's outcome, and returns it with the values of the constraint functions added. */
  finish(trial: LoggedTrial, returned: Outcome): Outcome {
    const checked = withValuesChecked(returned, this.plan.objectives);
    const outcome = this.#constrained ? this.#withConstraints(checked, this.log.userPoint(trial)) : checked;
    if (outcome.residuals) this.#startFitting();
    this.log.finish(trial, outcome);
    this.standardErrors.state = undefined;
    this.repeats.consider(trial);
    if (this.plan.asynchronous) this.#observe(this.log.close(trial));
    return outcome;
  }

  /** As `finish`, for a repeat of a good point, or a point beside it. */
  finishRepeat(repeat: Repeat, returned: Outcome): Outcome {
    const outcome = this.#constrained ? this.#withConstraints(returned, repeat.x) : returned;
    this.log.count(repeat.number, outcome);
    repeat.score = this.log.scoreOf(outcome);
    if (this.standardErrors.state?.probes.includes(repeat)) {
      repeat.residuals = outcome.residuals;
      this.log.offer(repeat.number, repeat.x, repeat.score);
    }
    return outcome;
  }

  /** Ends the batch, once every trial of it has finished. An asynchronous search has no batches to end. */
  advance(): void {
    if (!this.plan.asynchronous) this.#observe(this.log.close());
  }

  checkpoint(): Checkpoint {
    const saved: SavedSearch = {
      plan: this.plan,
      state: this.log.save(),
      search: this.#sampler?.state,
      repeats: this.repeats.state,
      descents: this.#descents.state,
      jacobian: this.standardErrors.state,
    };
    return writeCheckpoint(saved);
  }

  #observe(trials: LoggedTrial[]): void {
    const sampled = this.#descents.observe(trials);
    if (!this.#sampler) {
      if (this.log.state.starts.length === 0) this.#startSampler();
    } else if (sampled.length > 0 || trials.length === 0) this.#sampler.observe?.(sampled);
  }

  #startFitting(): void {
    if (this.plan.maximize)
      throw new OptionError("maximize", "cannot be used with residuals, whose squares are minimised.");
    if (!this.plan.noisy) this.log.state.fitting = true;
  }

  #addGivenPoints(): void {
    const { start = [], trials = [] } = this.#options;
    const { log } = this;
    for (const [index, { x: given, value, values, ...constraints }] of trials.entries()) {
      const point = log.space.locate(given, `trials.${index}.x`);
      if (typeof point === "string") {
        this.leftOut++;
        continue;
      }
      const x = log.space.activePart(given);
      const [count, { objectives = 1 }] = [values?.length ?? 1, this.plan];
      if (count !== objectives && (values || Number.isFinite(value)))
        throw new OptionError(
          `trials.${index}`,
          `must have ${objectives > 1 ? `${objectives} "values"` : 'one "value"'}, as many as the search has objectives.`,
        );
      const outcome = this.#withConstraints(outcomeOf({ cost: values ?? value, ...constraints }), x);
      this.repeats.consider(log.addKnown(x, point, outcome));
    }
    const starts = isPointList(start) ? start : [start as Point];
    for (const x of starts) log.space.encode(x, "start");
    log.state.starts = starts.map((x) => log.space.activePart(x));
  }

  #startSampler(saved?: object): void {
    const known = this.log.state.known.filter(({ cost }) => cost < Infinity).sort(compareScores);
    const problem = { ...this.#problem, known };
    this.#sampler = this.plan.distinct
      ? new Distinct(this.#kind, problem, this.log, saved)
      : this.#kind.start(problem, saved);
  }

  /** Workers that are free while the start points are evaluated get random points. */
  #suggest(): Float64Array {
    const { space, state, batch } = this.log;
    if (this.#sampler) return this.#descents.suggest() ?? this.#sampler.suggest(this.log);
    if (batch.length === 0) return joinRows(state.starts.map((x) => space.encode(x, "start")));
    if (this.plan.distinct) return new Float64Array(0);
    const seed = new Random(this.plan.seed).seed() ^ (state.evaluations + batch.length);
    return scatter(new Float64Array(space.dimensions), space.box, new Random(seed >>> 0));
  }

  #reopenBatch(saved: SavedLog): void {
    const { log } = this;
    const { points = this.#suggest(), outcomes } = saved;
    if (points.length !== outcomes.length * log.space.dimensions)
      throw new InputError("The checkpoint was edited or damaged: its method and its trials do not agree.");
    log.reopen(points, saved);
    for (const trial of log.state.starts.length > 0 ? log.batch : []) {
      const point = log.boxPoint(trial).join();
      trial.start = log.state.starts.find((x) => log.space.encode(x, "start").join() === point);
    }
    if (log.pending.length === 0) this.advance();
  }

  /**
   * Puts the values of the constraint functions before those that came with the cost. Each gets its own copy of `x`.
   * A failure keeps them only if it breaks an inequality, which may be its cause and shows the way back.
   */
  #withConstraints(outcome: Outcome, x: Point): Outcome {
    const { inequalities = [], equalities = [] } = this.#options;
    let whole: Outcome;
    try {
      whole = outcomeOf({
        ...("error" in outcome ? { cost: 0 } : outcome),
        inequalities: [...inequalities.map((g) => g(copyPoint(x))), ...(outcome.inequalities ?? [])],
        equalities: [...equalities.map((h) => h(copyPoint(x))), ...(outcome.equalities ?? [])],
      });
    } catch (error) {
      whole = failureOf(error);
    }
    if ("cost" in outcome) return whole;
    return whole.inequalities?.some((g) => g > 0)
      ? { ...outcome, inequalities: whole.inequalities, equalities: whole.equalities }
      : outcome;
  }
}
