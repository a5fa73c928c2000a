import { bestOfBatch, type Constraints, type Scored, type Search, type Task } from "../box.js";
import { Descent, type DescentState } from "./stages/descent.js";
import { coordinatesOf } from "./stages/unit-cube.js";

export interface SettlingState {
  method: object;
  /** The violation that the method is allowed; absent until equalities are seen. */
  slack?: number;
  /** The method's best point, and whether a descent has started from it. */
  best?: Scored;
  settled: boolean;
  /** The method's evaluations so far, and the count at which its best is next settled. */
  evaluations: number;
  due: number;
  descent?: DescentState;
}

/**
 * Lets a sampling method work under equality constraints, which no sample ever meets. The method
 * searches a band around them, and now and then SQP settles its best point onto them. Without
 * equalities the method runs untouched.
 */
export class Settling implements Search {
  readonly #method: Search;
  readonly #task: Task;
  readonly #state: Omit<SettlingState, "method">;
  #descent?: Descent;

  constructor(task: Task, start: (saved?: object) => Search, saved?: SettlingState) {
    this.#task = task;
    this.#method = start(saved?.method);
    this.#state = saved ?? { settled: false, evaluations: 0, due: 20 * task.box.lower.length };
    if (saved?.descent) this.#descend(saved.descent);
  }

  get state(): SettlingState {
    return { ...this.#state, method: this.#method.state, descent: this.#descent?.state };
  }

  ask(): Float64Array {
    return (this.#descent ?? this.#method).ask();
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    if (this.#descent) {
      this.#descent.tell(costs, constraints);
      if (this.#descent.state.done) this.#descent = undefined;
    } else if (constraints?.hasEqualities && coordinatesOf(this.#task.box, "real").length > 0) {
      this.#tellRelaxed(costs, constraints);
    } else {
      this.#method.tell(costs, constraints);
    }
  }

  #tellRelaxed(costs: Float64Array, constraints: Constraints): void {
    const state = this.#state;
    const { box } = this.#task;
    // Descent cannot move an integer, so with those the method must meet the constraints as they are.
    const allReal = coordinatesOf(box, "integer", "choice").length === 0;
    const finite = constraints.violations.filter(Number.isFinite).sort();
    state.slack ??= allReal ? finite[Math.floor(finite.length / 10)] : 0;
    const { slack } = state;
    const relaxed = {
      ...constraints,
      violations: constraints.violations.map((by) => Math.max(0, by - slack)),
    };
    const better = bestOfBatch(this.#method.ask(), costs, relaxed, state.best);
    if (better) Object.assign(state, { best: better, settled: false });
    this.#method.tell(costs, relaxed);
    state.evaluations += costs.length;
    if (state.settled || state.evaluations < state.due) return;
    Object.assign(state, { settled: true, due: 2 * state.evaluations });
    this.#descend();
  }

  #descend(saved?: DescentState): void {
    this.#descent = new Descent(this.#task, { from: this.#state.best as Scored, coarse: false }, saved);
  }
}
