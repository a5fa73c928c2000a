import type { Outcome, Point } from "./evaluators/evaluator.js";
import { compareScores, type Observation, type Score } from "./observation.js";
import { type Domain, SearchSpace } from "./space.js";

export interface Best<X = Point> {
  x: X;
  value: number;
  feasible: boolean;
  /** By how much the constraints are missed, in sum. */
  violation: number;
}

/** Where to search, and how outcomes are scored. */
export interface Goal extends Domain {
  maximize: boolean;
  equalityTolerance: number;
}

/** A trial of the current batch. Its score counts once it has an `outcome`. */
export interface LoggedTrial extends Omit<Observation, "point"> {
  readonly number: number;
  /** Its point is this row of these. A view of it for every trial would show on a cheap objective. */
  readonly rows: Float64Array;
  readonly row: number;
  outcome: Outcome | undefined;
}

export interface LogState {
  /** The last `maxEvaluations` given, which holds until another is. */
  budget?: number;
  evaluations: number;
  failures: number;
  iterations: number;
  /** The iteration, counted from 1, that found the best point. */
  improvedAt: number;
  /** Of equal points, the one with the lowest trial number, so that the order of finishing is irrelevant. */
  best?: Score & { x: Point; trial: number };
  firstFailure?: { error: string; trial: number };
  /** The user's start points, until they are evaluated. They are the first batch. */
  starts: Point[];
  /** Finished trials, in order: the given points and, if the log keeps its history, all later ones. */
  known: Observation[];
}

export interface SavedLog extends LogState {
  /** The current batch: the number of its first trial, its outcomes so far and, with a history, its points. */
  firstTrial: number;
  outcomes: (Outcome | null)[];
  points?: Float64Array;
}

const NO_LIMITS: readonly number[] = [];

/** A search's trials, with their counts and the best. Without a history its size does not grow with them. */
export class TrialLog {
  readonly space: SearchSpace;
  readonly state: LogState;
  /** The trials that have been suggested and not yet observed. */
  batch: LoggedTrial[] = [];

  constructor(
    private readonly goal: Goal,
    private readonly keepsHistory: boolean,
    saved?: SavedLog,
  ) {
    this.space = new SearchSpace(goal);
    this.state = saved ?? {
      evaluations: 0,
      failures: 0,
      iterations: 0,
      improvedAt: 0,
      starts: [],
      known: [],
    };
  }

  get pending(): LoggedTrial[] {
    return this.batch.filter(({ outcome }) => !outcome);
  }

  get best(): Best | undefined {
    if (!this.state.best) return undefined;
    const { x, cost, violation } = this.state.best;
    return {
      x: copyPoint(x),
      value: this.goal.maximize ? -cost : cost,
      feasible: violation === 0,
      violation,
    };
  }

  /** A fresh copy of a trial's point, as the objective takes it. */
  userPoint({ rows, row }: LoggedTrial): Point {
    const { starts } = this.state;
    return starts.length > 0 ? copyPoint(starts[row]) : this.space.decode(rows, row);
  }

  /** A copy of a trial's point in the box. */
  boxPoint({ rows, row }: LoggedTrial): Float64Array {
    return rows.slice(row * this.space.dimensions, (row + 1) * this.space.dimensions);
  }

  /** Takes a point that was evaluated before the search, which counts as trial 0. */
  addKnown(x: Point, point: Float64Array, outcome: Outcome): void {
    const trial = pendingTrial(0, point, 0);
    this.#score(trial, outcome);
    this.#keep(trial);
    if (this.#isBest(trial)) this.#setBest(trial, copyPoint(x));
  }

  /** Begins a batch with a pending trial for each row. */
  openBatch(rows: Float64Array, firstTrial = this.state.evaluations + 1): readonly LoggedTrial[] {
    const batch = new Array<LoggedTrial>(rows.length / this.space.dimensions);
    for (let row = 0; row < batch.length; row++) batch[row] = pendingTrial(firstTrial + row, rows, row);
    this.batch = batch;
    return batch;
  }

  /** Takes up a saved batch, whose outcomes are counted already. */
  reopenBatch(rows: Float64Array, firstTrial: number, outcomes: SavedLog["outcomes"]): void {
    const batch = this.openBatch(rows, firstTrial);
    for (const [row, outcome] of outcomes.entries()) if (outcome) this.#score(batch[row], outcome);
  }

  finish(trial: LoggedTrial, outcome: Outcome): void {
    const { state } = this;
    this.#score(trial, outcome);
    state.evaluations++;
    if ("error" in outcome) {
      state.failures++;
      if (trial.number < (state.firstFailure?.trial ?? Infinity))
        state.firstFailure = { error: outcome.error, trial: trial.number };
    } else if (this.#isBest(trial)) {
      this.#setBest(trial, this.userPoint(trial));
      state.improvedAt = state.iterations + 1;
    }
  }

  /** Ends an iteration whose trials have all finished, and gives them. */
  closeBatch(): LoggedTrial[] {
    const { state, batch } = this;
    if (this.keepsHistory || state.starts.length > 0) for (const trial of batch) this.#keep(trial);
    this.batch = [];
    state.starts = [];
    state.iterations++;
    return batch;
  }

  save(): SavedLog {
    const { state, batch } = this;
    return {
      ...state,
      firstTrial: batch[0]?.number ?? state.evaluations + 1,
      outcomes: batch.map(({ outcome }) => outcome ?? null),
      points: this.keepsHistory ? batch[0]?.rows : undefined,
    };
  }

  #score(trial: LoggedTrial, outcome: Outcome): void {
    trial.outcome = outcome;
    if ("error" in outcome) return;
    const { maximize, equalityTolerance: tolerance } = this.goal;
    trial.cost = maximize ? -outcome.cost : outcome.cost;
    trial.violation = 0;
    if (!outcome.inequalities && !outcome.equalities) return;
    const limits = [...(outcome.inequalities ?? [])];
    for (const h of outcome.equalities ?? []) limits.push(h - tolerance, -h - tolerance);
    for (const g of limits) if (g > 0) trial.violation = Math.min(trial.violation + g, Number.MAX_VALUE);
    trial.limits = limits;
  }

  #keep(trial: LoggedTrial): void {
    const { cost, violation, limits } = trial;
    this.state.known.push({ point: this.boxPoint(trial), cost, violation, limits });
  }

  #isBest(trial: LoggedTrial): boolean {
    const { best } = this.state;
    return best ? (compareScores(trial, best) || trial.number - best.trial) < 0 : trial.cost < Infinity;
  }

  #setBest({ cost, violation, number }: LoggedTrial, x: Point): void {
    this.state.best = { x, cost, violation, trial: number };
  }
}

function pendingTrial(number: number, rows: Float64Array, row: number): LoggedTrial {
  return { number, rows, row, outcome: undefined, cost: Infinity, violation: Infinity, limits: NO_LIMITS };
}

export function copyPoint(point: Point): Point {
  return Array.isArray(point) ? [...point] : { ...point };
}
