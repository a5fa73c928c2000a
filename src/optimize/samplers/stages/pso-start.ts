import type { Constraints, GenerationalMethod } from "../generational.js";
import { pso } from "../pso.js";
import type { Problem } from "../sampler.js";
import type { SwarmState } from "../swarm/swarm.js";
import type { Stage } from "./stage.js";

export interface PsoStartStep {
  size: number;
  rounds: number;
}

export interface PsoStartState {
  swarm: SwarmState;
  done: boolean;
}

/** A few iterations of a fresh particle swarm, to find a start point for a local search. */
export class PsoStart implements Stage {
  readonly state: PsoStartState;
  readonly #swarm: GenerationalMethod;
  readonly #rounds: number;

  constructor(problem: Problem, { size, rounds }: PsoStartStep, saved?: PsoStartState) {
    const settings = { inertia: 0.5, ...problem.settings, swarmSize: size };
    this.#swarm = pso({ ...problem, known: [], settings }, saved?.swarm);
    this.#rounds = rounds;
    this.state = { swarm: this.#swarm.state as SwarmState, done: false };
  }

  ask(): Float64Array {
    return this.#swarm.ask();
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    this.#swarm.tell(costs, constraints);
    this.state.done = this.state.swarm.round >= this.#rounds;
  }
}
