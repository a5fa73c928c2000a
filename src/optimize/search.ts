import { InputError } from "../common/errors.js";
import { Random } from "../common/random.js";
import { joinRows } from "./box.js";
import { type Checkpoint, readCheckpoint, writeCheckpoint } from "./checkpoint.js";
import type { Outcome, Point } from "./evaluators/evaluator.js";
import { failureOf, outcomeOf } from "./evaluators/outcome.js";
import { compareScores } from "./observation.js";
import { isPointList, type OptimizerOptions } from "./options.js";
import { checkSamePlan, planOf, type SearchPlan } from "./plan.js";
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
}

/** A sampler at work over a trial log. It can be saved at any moment, also in mid-batch. */
export class Search {
  readonly plan: SearchPlan;
  readonly log: TrialLog;
  readonly #options: OptimizerOptions;
  readonly #kind: SamplerKind;
  readonly #problem: Problem;
  readonly #constrained: boolean;
  /** Absent until the start points are evaluated, as it starts from them. */
  #sampler?: Sampler;

  /** Starts a search, or resumes the one in `checkpoint`. */
  constructor(options: OptimizerOptions, checkpoint?: unknown) {
    const saved = checkpoint === undefined ? undefined : (readCheckpoint(checkpoint) as SavedSearch);
    if (saved) checkSamePlan(saved.plan, options);
    this.plan = saved?.plan ?? planOf(options);
    this.#options = options;
    this.#constrained = this.plan.constraintFunctions.some((count) => count > 0);
    this.#kind = samplerKind(this.plan.method === "own" ? (options.method as Method) : this.plan.method);
    const { settings, seed, horizon, noisy, asynchronous } = this.plan;
    const budget = options.maxEvaluations ?? saved?.state.budget;
    const { box } = new SearchSpace(this.plan);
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
    if (!saved) this.#addGivenPoints();
    if (this.log.state.starts.length === 0) this.#startSampler(saved?.search);
    if (saved?.state.outcomes.length) this.#reopenBatch(saved.state);
  }

  /** The trials that await an outcome. If there are none, the sampler suggests a batch. */
  pending(): readonly LoggedTrial[] {
    return this.log.batch.length > 0 ? this.log.pending : this.log.openBatch(this.#suggest());
  }

  /** Logs a trial's outcome, and returns it with the values of the constraint functions added. */
  finish(trial: LoggedTrial, returned: Outcome): Outcome {
    const outcome = this.#constrained ? this.#withConstraints(returned, this.log.userPoint(trial)) : returned;
    this.log.finish(trial, outcome);
    return outcome;
  }

  /** Ends the batch, once every trial of it has finished. */
  advance(): void {
    const trials = this.log.closeBatch();
    if (this.#sampler) this.#sampler.observe?.(trials);
    else this.#startSampler();
  }

  checkpoint(): Checkpoint {
    const saved: SavedSearch = { plan: this.plan, state: this.log.save(), search: this.#sampler?.state };
    return writeCheckpoint(saved);
  }

  #addGivenPoints(): void {
    const { start = [], trials = [] } = this.#options;
    const { log } = this;
    for (const [index, { x, value, ...constraints }] of trials.entries()) {
      const point = log.space.encode(x, `trials.${index}.x`);
      log.addKnown(x, point, this.#withConstraints(outcomeOf({ cost: value, ...constraints }), x));
    }
    log.state.starts = (isPointList(start) ? start : [start as Point]).map(copyPoint);
    for (const x of log.state.starts) log.space.encode(x, "start");
  }

  #startSampler(saved?: object): void {
    const known = this.log.state.known.filter(({ cost }) => cost < Infinity).sort(compareScores);
    this.#sampler = this.#kind.start({ ...this.#problem, known }, saved);
  }

  #suggest(): Float64Array {
    const { log } = this;
    return this.#sampler?.suggest(log) ?? joinRows(log.state.starts.map((x) => log.space.encode(x, "start")));
  }

  #reopenBatch({ points = this.#suggest(), firstTrial, outcomes }: SavedLog): void {
    if (points.length !== outcomes.length * this.log.space.dimensions)
      throw new InputError("The checkpoint was edited or damaged: its method and its trials do not agree.");
    this.log.reopenBatch(points, firstTrial, outcomes);
    if (this.log.pending.length === 0) this.advance();
  }

  /** Puts the values of the constraint functions before those that came with the cost. Each gets its own copy of `x`. */
  #withConstraints(outcome: Outcome, x: Point): Outcome {
    if ("error" in outcome) return outcome;
    const { inequalities = [], equalities = [] } = this.#options;
    try {
      return outcomeOf({
        cost: outcome.cost,
        inequalities: [...inequalities.map((g) => g(copyPoint(x))), ...(outcome.inequalities ?? [])],
        equalities: [...equalities.map((h) => h(copyPoint(x))), ...(outcome.equalities ?? [])],
      });
    } catch (error) {
      return failureOf(error);
    }
  }
}
