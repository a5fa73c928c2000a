import { Random } from "../../../common/random.js";
import type { Box } from "../../box.js";
import { compareScores, type Observation } from "../../observation.js";
import { bestOfBatch, type Constraints, type GenerationalMethod } from "../generational.js";
import type { Problem } from "../sampler.js";
import { CmaEs } from "./cma-es.js";
import { CoordinateSearch } from "./coordinate-search.js";
import { Descent } from "./descent.js";
import { PsoStart } from "./pso-start.js";
import type { Stage } from "./stage.js";

/** Under the names that checkpoints store. */
const STAGES = { scouting: PsoStart, descent: Descent, sweep: CoordinateSearch, evolution: CmaEs };

/** A stage to run, as plain data. */
export type Step = {
  [Kind in keyof typeof STAGES]: { kind: Kind } & ConstructorParameters<(typeof STAGES)[Kind]>[1];
}[keyof typeof STAGES] & {
  /** The part of the box that the stage keeps to, and takes the size of its steps from. */
  within?: Pick<Box, "lower" | "upper">;
};

/** How a stage went. */
export interface StageResult {
  step: Step;
  evaluations: number;
  /** The stage's own best point, and whether it was the best of all so far. */
  best?: Observation;
  improved: boolean;
  noisy: boolean;
}

/** What a schedule decides by. `notes` are its own state, which it may change. */
export interface ScheduleInput<Notes> {
  random: Random;
  notes: Notes;
  best?: Observation;
  last?: StageResult;
}

export type Schedule<Notes> = (problem: Problem, input: ScheduleInput<Notes>) => Step;

export interface StagedState<Notes> extends ScheduleInput<Notes> {
  current: StageResult;
  stage: object;
}

/** Runs one stage after another without end, as a schedule chooses them. It never looks at the budget. */
export class Staged<Notes> implements GenerationalMethod {
  readonly #problem: Problem;
  readonly #schedule: Schedule<Notes>;
  readonly #input: ScheduleInput<Notes>;
  #current: StageResult;
  #stage: Stage;
  #rows?: Float64Array;

  constructor(problem: Problem, schedule: Schedule<Notes>, notes: Notes, saved?: StagedState<Notes>) {
    const { random, best } = saved ?? { random: problem.random, best: problem.known.at(0) };
    this.#problem = problem;
    this.#schedule = schedule;
    this.#input = { random, best, notes: saved?.notes ?? notes };
    this.#current = saved?.current ?? this.#plan();
    this.#stage = this.#open(saved?.stage);
  }

  get state(): StagedState<Notes> {
    return { ...this.#input, current: this.#current, stage: this.#stage.state };
  }

  ask(): Float64Array {
    this.#rows ??= this.#stage.ask();
    return this.#rows;
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    const current = this.#current;
    current.evaluations += costs.length;
    current.best = bestOfBatch(this.ask(), costs, constraints, current.best) ?? current.best;
    this.#rows = undefined;
    this.#stage.tell(costs, constraints);
    if (!this.#stage.state.done) return;

    const { best } = this.#input;
    current.improved = current.best !== undefined && (!best || compareScores(current.best, best) < 0);
    current.noisy = this.#stage.state.noisy ?? false;
    if (current.improved) this.#input.best = current.best;
    this.#current = this.#plan(current);
    this.#stage = this.#open();
  }

  #plan(last?: StageResult): StageResult {
    const step = this.#schedule(this.#problem, { ...this.#input, last });
    return { step, evaluations: 0, improved: false, noisy: false };
  }

  #open(saved?: object): Stage {
    const { step } = this.#current;
    const problem = {
      ...this.#problem,
      box: { ...this.#problem.box, ...step.within },
      random: saved ? this.#problem.random : new Random(this.#input.random.seed()),
    };
    return new STAGES[step.kind](problem, step as never, saved as never);
  }
}
