import type { Workspace } from "../../../kernels/workspace.js";
import type { Constraints, Search, Task } from "../../box.js";
import { pso } from "../pso.js";
import type { SwarmState } from "../swarm/swarm.js";
import type { Stage } from "./stage.js";

export interface ScoutingOpening {
  size: number;
  rounds: number;
}

export interface ScoutingState {
  swarm: SwarmState;
  done: boolean;
}

/** A fresh swarm that flies a few rounds, to find a place worth descending from. */
export class Scouting implements Stage {
  readonly state: ScoutingState;
  readonly #swarm: Search;
  readonly #rounds: number;

  constructor(task: Task, { size, rounds }: ScoutingOpening, workspace: Workspace, saved?: ScoutingState) {
    const settings = { inertia: 0.5, ...task.settings, swarmSize: size };
    this.#swarm = pso({ ...task, known: [], settings, workspace }, saved?.swarm);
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
