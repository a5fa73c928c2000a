import { compareScored, isBetter, type Scored, type Search } from "./box.js";
import { type Checkpoint, readCheckpoint, writeCheckpoint } from "./checkpoint.js";
import { constraintsOf, limitsOf, violationOf, withConstraints } from "./constraints.js";
import type { Outcome, Point } from "./evaluators/evaluator.js";
import { outcomeOf } from "./evaluators/outcome.js";
import { type Best, isPointList, type OptimizerOptions } from "./options.js";
import { checkSamePlan, type Plan, planOf } from "./plan.js";
import { createSearch, type Method } from "./samplers/registry.js";
import { SearchSpace } from "./space.js";

interface RunState {
  /** The last `maxEvaluations` given, which holds until another is. */
  budget?: number;
  evaluations: number;
  failures: number;
  iterations: number;
  /** The iteration, counted from 1, that found the best point. */
  improvedAt: number;
  /** Of equal points, the one with the lowest trial number, so that the order of finishing is irrelevant. */
  best?: { x: Point; cost: number; violation: number; trial: number };
  firstFailure?: { error: string; trial: number };
  /** Start points, while they are the current batch. */
  starts: Point[];
  known: Scored[];
  /** The number of the current batch's first trial, and the outcomes that it has so far. */
  firstTrial: number;
  outcomes: (Outcome | null)[];
}

interface Saved {
  plan: Plan;
  state: RunState;
  search?: object;
}

/** A search in the user's terms: its points, its tally and its best. It can be saved in mid-batch. */
export class Run {
  readonly plan: Plan;
  readonly state: RunState;
  readonly #options: OptimizerOptions;
  readonly #space: SearchSpace;
  readonly #constrained: boolean;
  #search?: Search;
  #rows?: Float64Array;
  #costs = new Float64Array(0);

  /** Starts a run, or resumes the one in `checkpoint`. */
  constructor(options: OptimizerOptions, checkpoint?: unknown) {
    const saved = checkpoint === undefined ? undefined : (readCheckpoint(checkpoint) as Saved);
    if (saved) checkSamePlan(saved.plan, options);
    this.plan = saved?.plan ?? planOf(options);
    this.#options = options;
    this.#space = new SearchSpace(inOrder(this.plan));
    this.#constrained = this.plan.constraintFunctions.some((count) => count > 0);
    const tally = { evaluations: 0, failures: 0, iterations: 0, improvedAt: 0 };
    this.state = saved?.state ?? { ...tally, starts: [], known: [], firstTrial: 1, outcomes: [] };
    if (!saved) this.#takeGivenPoints();
    if (this.state.starts.length === 0) this.#begin(saved?.search);
    if (this.state.outcomes.length > 0 && this.waiting().length === 0) this.advance();
  }

  /** The rows of the current batch that still await an outcome. */
  waiting(): number[] {
    const { state } = this;
    if (state.outcomes.length === 0) {
      state.outcomes = new Array(state.starts.length || this.#batch().length / this.#space.dimensions).fill(
        null,
      );
    }
    const rows: number[] = [];
    for (let row = 0; row < state.outcomes.length; row++) if (!state.outcomes[row]) rows.push(row);
    return rows;
  }

  get best(): Best | undefined {
    if (!this.state.best) return undefined;
    const { x, cost, violation } = this.state.best;
    return { x: copy(x), value: this.plan.maximize ? -cost : cost, feasible: violation === 0, violation };
  }

  /** A fresh copy of one point of the current batch. */
  point(row: number): Point {
    return this.#search ? this.#space.decode(this.#batch(), row) : copy(this.state.starts[row]);
  }

  /** Takes one point's outcome, and returns it with the values of the constraint functions added. */
  record(row: number, returned: Outcome): Outcome {
    const { state } = this;
    const outcome = this.#constrained
      ? withConstraints(returned, this.#options, () => this.point(row))
      : returned;
    const trial = state.firstTrial + row;
    state.outcomes[row] = outcome;
    state.evaluations++;
    if ("error" in outcome) {
      state.failures++;
      if (trial < (state.firstFailure?.trial ?? Infinity))
        state.firstFailure = { error: outcome.error, trial };
      return outcome;
    }
    const cost = this.#costOf(outcome);
    const violation = this.violationOf(outcome);
    const { best } = state;
    const tiesLater = best && trial < best.trial && cost === best.cost && violation === best.violation;
    if (!best || tiesLater || isBetter(cost, violation, best.cost, best.violation)) {
      state.best = { x: this.point(row), cost, violation, trial };
      state.improvedAt = state.iterations + 1;
    }
    return outcome;
  }

  /** Moves on to the next batch, once every point of this one has its outcome. */
  advance(): void {
    const { state } = this;
    const outcomes = state.outcomes as Outcome[];
    // A resumed search may not have been asked yet, and must be before it is told.
    if (this.#search) this.#batch();
    state.outcomes = [];
    state.firstTrial += outcomes.length;
    state.iterations++;
    this.#rows = undefined;
    if (this.#search) {
      if (this.#costs.length < outcomes.length) this.#costs = new Float64Array(outcomes.length);
      const costs = this.#costs.subarray(0, outcomes.length);
      for (let row = 0; row < costs.length; row++) costs[row] = this.#costOf(outcomes[row]);
      this.#search.tell(costs, constraintsOf(outcomes, this.plan.equalityTolerance));
      return;
    }
    for (const [row, x] of state.starts.entries()) this.#learn(x, outcomes[row], "start");
    state.starts = [];
    this.#begin();
  }

  violationOf(outcome: Outcome): number {
    return violationOf(outcome, this.plan.equalityTolerance);
  }

  checkpoint(): Checkpoint {
    return writeCheckpoint({
      plan: this.plan,
      state: this.state,
      search: this.#search?.state,
    } satisfies Saved);
  }

  #takeGivenPoints(): void {
    const { start = [], trials = [] } = this.#options;
    const { state } = this;
    for (const [index, { x, value, ...constraints }] of trials.entries()) {
      this.#space.encode(x, `trials.${index}.x`);
      const outcome = withConstraints(outcomeOf({ cost: value, ...constraints }), this.#options, () =>
        copy(x),
      );
      const scored = this.#learn(x, outcome, "trials");
      if (!scored || (state.best && compareScored(scored, state.best) >= 0)) continue;
      state.best = { x: copy(x), cost: scored.cost, violation: scored.violation, trial: 0 };
    }
    state.starts = (isPointList(start) ? start : [start as Point]).map(copy);
    for (const x of state.starts) this.#space.encode(x, "start");
  }

  /** Keeps an evaluated point for the method to start from. */
  #learn(x: Point, outcome: Outcome, option: string): Scored | undefined {
    if ("error" in outcome) return undefined;
    const point = this.#space.encode(x, option);
    const limits = limitsOf(outcome, this.plan.equalityTolerance);
    this.state.known.push({
      point,
      cost: this.#costOf(outcome),
      violation: this.violationOf(outcome),
      limits,
    });
    return this.state.known.at(-1);
  }

  #begin(saved?: object): void {
    const { method, settings, seed, horizon } = this.plan;
    const known = this.state.known.sort(compareScored);
    const chosen = method === "own" ? (this.#options.method as Method) : method;
    this.#search = createSearch(chosen, this.#space.box, { settings, seed, horizon, known }, saved);
  }

  #batch(): Float64Array {
    this.#rows ??= (this.#search as Search).ask();
    return this.#rows;
  }

  /** Methods always minimise, and know a failure as Infinity. */
  #costOf(outcome: Outcome): number {
    if ("error" in outcome) return Infinity;
    return this.plan.maximize ? -outcome.cost : outcome.cost;
  }
}

function copy(point: Point): Point {
  return Array.isArray(point) ? [...point] : { ...point };
}

/** Stores such as databases reorder JSON keys, but the coordinates must keep their order. */
function inOrder(plan: Plan): Plan {
  const { names, space } = plan;
  return names && space
    ? { ...plan, space: Object.fromEntries(names.map((name) => [name, space[name]])) }
    : plan;
}
