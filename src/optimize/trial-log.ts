import { joinRows } from "./box.js";
import type { Outcome, Point } from "./evaluators/evaluator.js";
import { isNonFinite } from "./evaluators/outcome.js";
import { compareScores, type Observation, type Score } from "./observation.js";
import { addToFront, type FrontMember, type FrontPoint, sortedFront, thinnedFront } from "./pareto/front.js";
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
  asynchronous?: boolean;
  /** Absent if there is only one. */
  objectives?: number;
}

/** A trial of the current batch. Its score counts once it has an `outcome`. */
export interface LoggedTrial extends Omit<Observation, "point"> {
  number: number;
  /** Its point is this row of these. A view of it for every trial would show on a cheap objective. */
  readonly rows: Float64Array;
  readonly row: number;
  /** A start point, exactly as the user gave it. */
  start?: Point;
  outcome: Outcome | undefined;
}

export interface LogState {
  /** The last `maxEvaluations` given, which holds until another is. */
  budget?: number;
  evaluations: number;
  failures: number;
  /** The failures that may show a broken objective: neither a non-finite result, nor outside a constraint function. */
  errors: number;
  iterations: number;
  /** The iteration, counted from 1, that found the best point or last advanced the front. */
  improvedAt: number;
  /** Of equal points, the one with the lowest trial number, so that the order of finishing is irrelevant. */
  best?: Score & { x: Point; trial: number };
  /** Of several objectives, once a trial is feasible. */
  front?: FrontMember[];
  firstFailure?: { error: string; trial: number };
  /** The objective has returned residuals, in a search that is not noisy. */
  fitting?: boolean;
  /** The user's start points, until they are evaluated. They are the first batch. */
  starts: Point[];
  /** Finished trials, in order: the given points and, if the log keeps its history, all later ones. */
  known: Observation[];
}

export interface SavedLog extends LogState {
  /** The open trials: their numbers, their outcomes so far and, unless they can be suggested again, their points. */
  numbers: number[];
  outcomes: (Outcome | null)[];
  points?: Float64Array;
}

const NO_ROWS = new Float64Array(0);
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
      errors: 0,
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
    const { cost, violation } = this.state.best;
    // Another point of the same cost may be better in the other objectives.
    const tied = this.state.front?.filter(({ values }) => values[0] === cost);
    const { x } = tied ? sortedFront(tied)[0] : this.state.best;
    return {
      x: copyPoint(x),
      value: this.goal.maximize ? -cost : cost,
      feasible: violation === 0,
      violation,
    };
  }

  /** The feasible trials that no other dominates, best first in the first objective. Absent if there is only one. */
  get front(): FrontPoint[] | undefined {
    if (!this.goal.objectives) return undefined;
    return sortedFront(this.state.front ?? []).map(({ x, values }) => ({
      x: copyPoint(x),
      values: this.#signed(values),
    }));
  }

  /** A fresh copy of a trial's point, as the objective takes it. */
  userPoint({ rows, row, start }: LoggedTrial): Point {
    return start ? copyPoint(start) : this.space.decode(rows, row);
  }

  /** A copy of a trial's point in the box. */
  boxPoint({ rows, row }: LoggedTrial): Float64Array {
    return rows.slice(row * this.space.dimensions, (row + 1) * this.space.dimensions);
  }

  /** Takes a point that was evaluated before the search, which counts as trial 0. */
  addKnown(x: Point, point: Float64Array, outcome: Outcome): LoggedTrial {
    const trial = pendingTrial(0, point, 0);
    this.#score(trial, outcome);
    this.#keep(trial);
    this.#advancesFront(trial, () => copyPoint(x));
    if ("cost" in outcome && this.#isBest(trial)) this.#setBest(trial, copyPoint(x));
    return trial;
  }

  /** Adds a pending trial for each row. The start points come first of all. */
  open(rows: Float64Array): readonly LoggedTrial[] {
    const first = this.state.evaluations + this.batch.length + 1;
    const added = new Array<LoggedTrial>(rows.length / this.space.dimensions);
    for (let row = 0; row < added.length; row++) added[row] = pendingTrial(first + row, rows, row);
    this.batch = this.batch.length > 0 ? this.batch.concat(added) : added;
    return added;
  }

  /** Takes up saved trials, whose outcomes are counted already. */
  reopen(rows: Float64Array, { numbers, outcomes }: SavedLog): void {
    for (const [row, trial] of this.open(rows).entries()) {
      trial.number = numbers[row];
      if (outcomes[row]) this.#score(trial, outcomes[row]);
    }
  }

  /** Gives the next numbers to evaluations outside the search, and later ones to the pending trials. */
  takeNumbers(count: number): number[] {
    const { pending } = this;
    const numbers = pending.map(({ number }) => number);
    while (numbers.length < pending.length + count) numbers.push(this.state.evaluations + numbers.length + 1);
    for (const [k, trial] of pending.entries()) trial.number = numbers[count + k];
    return numbers.slice(0, count);
  }

  finish(trial: LoggedTrial, outcome: Outcome): void {
    this.#score(trial, outcome);
    this.count(trial.number, outcome);
    if (trial.values && this.#advancesFront(trial, () => this.userPoint(trial)))
      this.state.improvedAt = this.state.iterations + 1;
    if ("error" in outcome || !this.#isBest(trial)) return;
    this.#setBest(trial, this.userPoint(trial));
    this.state.improvedAt = this.state.iterations + 1;
  }

  /** Takes an evaluation outside the search as the best point, if it is. */
  offer(number: number, x: Point, score: Score): void {
    const trial = { ...pendingTrial(number, NO_ROWS, 0), ...score };
    if (score.cost < Infinity && this.#isBest(trial)) this.#setBest(trial, copyPoint(x));
  }

  count(number: number, outcome: Outcome): void {
    const { state } = this;
    state.evaluations++;
    if (!("error" in outcome)) return;
    state.failures++;
    if (!outcome.inequalities && !isNonFinite(outcome.error)) state.errors++;
    if (number < (state.firstFailure?.trial ?? Infinity))
      state.firstFailure = { error: outcome.error, trial: number };
  }

  /** Ends an iteration, and gives its trials: the whole batch, or the one that is named. */
  close(only?: LoggedTrial): LoggedTrial[] {
    const { state, batch } = this;
    const closed = only ? [only] : batch;
    if (this.keepsHistory || state.starts.length > 0) for (const trial of closed) this.#keep(trial);
    this.batch = only ? batch.filter((trial) => trial !== only) : [];
    if (state.starts.length > 0 && !this.batch.some(({ start }) => start)) state.starts = [];
    state.front &&= thinnedFront(state.front);
    state.iterations++;
    return closed;
  }

  save(): SavedLog {
    const { state, batch } = this;
    const withPoints = batch.length > 0 && (this.keepsHistory || this.goal.asynchronous);
    return {
      ...state,
      numbers: batch.map(({ number }) => number),
      outcomes: batch.map(({ outcome }) => outcome ?? null),
      points: withPoints ? joinRows(batch.map((trial) => this.boxPoint(trial))) : undefined,
    };
  }

  /** An outcome as samplers take it. */
  scoreOf(outcome: Outcome): Score {
    const trial = pendingTrial(0, NO_ROWS, 0);
    this.#score(trial, outcome);
    return { cost: trial.cost, violation: trial.violation };
  }

  #score(trial: LoggedTrial, outcome: Outcome): void {
    trial.outcome = outcome;
    if ("cost" in outcome) {
      trial.cost = this.goal.maximize ? -outcome.cost : outcome.cost;
      trial.violation = 0;
      if (outcome.values && this.goal.objectives) trial.values = this.#signed(outcome.values);
    }
    if (!outcome.inequalities && !outcome.equalities) return;
    const tolerance = this.goal.equalityTolerance;
    const limits = [...(outcome.inequalities ?? [])];
    for (const h of outcome.equalities ?? []) limits.push(h - tolerance, -h - tolerance);
    trial.violation = 0;
    for (const g of limits) if (g > 0) trial.violation = Math.min(trial.violation + g, Number.MAX_VALUE);
    trial.limits = limits;
  }

  #keep(trial: LoggedTrial): void {
    const { cost, violation, limits, values } = trial;
    this.state.known.push({
      point: this.boxPoint(trial),
      cost,
      violation,
      limits,
      ...(values && { values }),
    });
  }

  /** Turns the user's values into the samplers', or back. */
  #signed(values: readonly number[]): number[] {
    return values.map((value) => (this.goal.maximize ? -value : value));
  }

  #advancesFront({ values, violation, number }: LoggedTrial, pointOf: () => Point): boolean {
    if (!values || violation > 0) return false;
    this.state.front ??= [];
    return addToFront(this.state.front, values, number, pointOf);
  }

  #isBest(trial: LoggedTrial): boolean {
    const { best } = this.state;
    return best ? (compareScores(trial, best) || trial.number - best.trial) < 0 : trial.cost < Infinity;
  }

  #setBest({ cost, violation, number }: LoggedTrial, x: Point): void {
    this.state.best = { x, cost, violation, trial: number };
  }
}

export function pendingTrial(number: number, rows: Float64Array, row: number): LoggedTrial {
  return { number, rows, row, outcome: undefined, cost: Infinity, violation: Infinity, limits: NO_LIMITS };
}

export function copyPoint(point: Point): Point {
  return Array.isArray(point) ? [...point] : { ...point };
}
