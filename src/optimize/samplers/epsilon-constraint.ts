import { coordinatesOf } from "../box.js";
import type { Observation } from "../observation.js";
import { bestOfBatch, type Constraints, type GenerationalMethod, type StartMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { Descent, type DescentState } from "./stages/descent.js";

interface EpsilonState {
  method: object;
  /** ε, the violation that the method is allowed; absent until equalities are seen. */
  slack?: number;
  /** The method's best point, and whether a descent has started from it. */
  best?: Observation;
  settled: boolean;
  /** The method's evaluations so far, and the count at which the next descent is due. */
  evaluations: number;
  due: number;
  descent?: DescentState;
}

/**
 * Lets a sampling method work under equality constraints, which no sample ever meets. Violations up to ε count
 * as none, as in Takahama and Sakai (2006), "Constrained optimization by the ε constrained differential
 * evolution with gradient-based mutation and feasible elites". Unlike theirs, ε stays fixed, and SQP now and
 * then moves the best point onto the constraints. Without equalities the method runs untouched.
 */
export function withEpsilonConstraint(start: StartMethod): StartMethod {
  return (problem, saved) => new EpsilonConstraint(problem, start, saved);
}

class EpsilonConstraint implements GenerationalMethod {
  readonly #method: GenerationalMethod;
  readonly #problem: Problem;
  readonly #state: Omit<EpsilonState, "method">;
  #descent?: Descent;

  constructor(problem: Problem, start: StartMethod, saved?: EpsilonState) {
    this.#problem = problem;
    this.#method = start(problem, saved?.method as never);
    this.#state = saved ?? { settled: false, evaluations: 0, due: 20 * problem.box.lower.length };
    if (saved?.descent) this.#descend(saved.descent);
  }

  get state(): EpsilonState {
    return { ...this.#state, method: this.#method.state, descent: this.#descent?.state };
  }

  ask(): Float64Array {
    return (this.#descent ?? this.#method).ask();
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    if (this.#descent) {
      this.#descent.tell(costs, constraints);
      if (this.#descent.state.done) this.#descent = undefined;
    } else if (constraints?.hasEqualities && coordinatesOf(this.#problem.box, "real").length > 0) {
      this.#tellRelaxed(costs, constraints);
    } else {
      this.#method.tell(costs, constraints);
    }
  }

  #tellRelaxed(costs: Float64Array, constraints: Constraints): void {
    const state = this.#state;
    const { box } = this.#problem;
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
    this.#descent = new Descent(
      this.#problem,
      { from: this.#state.best as Observation, coarse: false },
      saved,
    );
  }
}
