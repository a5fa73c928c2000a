import { Random } from "../../../common/random.js";
import { shared } from "../../../kernels/shared.js";
import {
  bestOfBatch,
  type Constraints,
  compareScored,
  type Scored,
  type Search,
  type Task,
} from "../../box.js";
import { Evolution, type EvolutionOpening, type EvolutionState } from "./cma-es.js";
import { Sweep, type SweepOpening, type SweepState } from "./coordinate-search.js";
import { Descent, type DescentOpening, type DescentState } from "./descent.js";
import { Scouting, type ScoutingOpening, type ScoutingState } from "./pso-start.js";
import type { Stage } from "./stage.js";

/** A stage to run, as plain data. */
export type Step =
  | ({ kind: "scouting" } & ScoutingOpening)
  | ({ kind: "descent" } & DescentOpening)
  | ({ kind: "sweep" } & SweepOpening)
  | ({ kind: "evolution" } & EvolutionOpening);

/** How a stage went. */
export interface Report {
  step: Step;
  evaluations: number;
  /** The stage's own best point, and whether it was the best of all so far. */
  best?: Scored;
  improved: boolean;
  noisy: boolean;
}

/** What a schedule decides by. `notes` are its own, and it may change them. */
export interface Situation<Notes> {
  random: Random;
  notes: Notes;
  best?: Scored;
  last?: Report;
}

export type Schedule<Notes> = (task: Task, situation: Situation<Notes>) => Step;

export interface StagedState<Notes> extends Situation<Notes> {
  current: Report;
  stage: object;
}

/** Runs one stage after another without end, as a schedule chooses them. It never looks at the budget. */
export class Staged<Notes> implements Search {
  readonly #task: Task;
  readonly #schedule: Schedule<Notes>;
  readonly #situation: Situation<Notes>;
  #current: Report;
  #stage: Stage;
  #rows?: Float64Array;

  constructor(task: Task, schedule: Schedule<Notes>, notes: Notes, saved?: StagedState<Notes>) {
    const { random, best } = saved ?? { random: task.random, best: task.known.at(0) };
    this.#task = task;
    this.#schedule = schedule;
    this.#situation = { random, best, notes: saved?.notes ?? notes };
    this.#current = saved?.current ?? this.#plan();
    this.#stage = this.#open(saved?.stage);
  }

  get state(): StagedState<Notes> {
    return { ...this.#situation, current: this.#current, stage: this.#stage.state };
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

    const { best } = this.#situation;
    current.improved = current.best !== undefined && (!best || compareScored(current.best, best) < 0);
    current.noisy = this.#stage instanceof Descent && this.#stage.state.noisy;
    if (current.improved) this.#situation.best = current.best;
    this.#current = this.#plan(current);
    this.#stage = this.#open();
  }

  #plan(last?: Report): Report {
    const step = this.#schedule(this.#task, { ...this.#situation, last });
    return { step, evaluations: 0, improved: false, noisy: false };
  }

  #open(saved?: object): Stage {
    const { step } = this.#current;
    const task = {
      ...this.#task,
      random: saved ? this.#task.random : new Random(this.#situation.random.seed()),
    };
    if (step.kind === "scouting") return new Scouting(task, step, shared, saved as ScoutingState | undefined);
    if (step.kind === "descent") return new Descent(task, step, saved as DescentState | undefined);
    if (step.kind === "sweep") return new Sweep(task, step, saved as SweepState | undefined);
    return new Evolution(task, step, shared, saved as EvolutionState | undefined);
  }
}
