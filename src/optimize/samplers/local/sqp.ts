import { clamp } from "../../../math/bounds.js";
import { dot } from "../../../math/statistics.js";
import { addScaled, norm } from "./algebra.js";
import { applyInverseHessian, initialLbfgs, type LbfgsOptions, type LbfgsState } from "./lbfgs.js";
import { type HalfSpace, quadraticStep } from "./quadratic-step.js";

/** `value` is the merit here: the cost plus each missed constraint times its weight. */
export interface SqpState extends LbfgsState {
  /** The cost and then each constraint at `x`, and the gradient of each. */
  readings: number[];
  gradients: Float64Array[];
  multipliers: number[];
  weights: number[];
  /** The step proposed from `x`, and the model's Hessian times it. */
  step: Float64Array;
  bend: Float64Array;
}

/** Steps aim this far inside a constraint, so that rounding leaves them feasible: by distance, and at most by value. */
const MARGIN = { distance: 1e-11, value: 1e-7 };

/**
 * Sequential quadratic programming in the unit cube: Nocedal and Wright (2006), "Numerical Optimization", algorithm
 * 18.3, with L-BFGS for the Hessian of the Lagrangian. Unlike theirs, the ℓ₁ merit function has a weight for each
 * constraint, set from its multiplier, so there is no penalty to tune.
 */
export class Sqp {
  readonly state: SqpState;
  readonly #options: Required<LbfgsOptions>;

  constructor(from: Float64Array | SqpState, options: Required<LbfgsOptions>) {
    this.#options = options;
    const empty = { readings: [], gradients: [], multipliers: [], weights: [] };
    this.state =
      from instanceof Float64Array
        ? { ...initialLbfgs(from, options.firstStep), ...empty, step: from.slice(), bend: from.slice() }
        : from;
  }

  /** Of a cost followed by its constraints. */
  merit(readings: readonly number[]): number {
    return this.state.weights.reduce(
      (sum, weight, k) => sum + weight * Math.max(0, readings[k + 1] ?? 0),
      readings[0],
    );
  }

  /** Takes the cost and constraints at `state.trial`. Their gradients matter only if the merit is lower. */
  tell(readings: number[], gradients: Float64Array[]): void {
    const { state } = this;
    if (!(this.merit(readings) < state.value) || gradients.length === 0) {
      this.#backtrack();
      return;
    }
    if (state.value < Infinity) this.#addPair(gradients);
    state.x.set(state.trial);
    Object.assign(state, { readings, gradients });
    this.#proposeStep();
  }

  #backtrack(): void {
    const { state } = this;
    for (let d = 0; d < state.x.length; d++) state.trial[d] = (state.trial[d] + 3 * state.x[d]) / 4;
    if (++state.backtracks <= this.#options.maxBacktracks) return;
    state.stalled = state.pairs.length === 0;
    state.pairs = [];
    if (!state.stalled) this.#proposeStep();
  }

  /** Adds the step just taken, with Powell's damping (procedure 18.2) where the Lagrangian curves too little along it. */
  #addPair(gradients: readonly Float64Array[]): void {
    const { state } = this;
    const step = state.trial.map((to, d) => to - state.x[d]);
    let change = new Float64Array(step.length);
    for (const [k, multiplier] of [1, ...state.multipliers].entries()) {
      addScaled(change, multiplier, gradients[k] ?? state.gradients[k]);
      addScaled(change, -multiplier, state.gradients[k]);
    }
    const stepSize = dot(step, state.step) / dot(state.step, state.step);
    const [found, expected] = [dot(step, change), stepSize * dot(step, state.bend)];
    if (found < 0.2 * expected) {
      const theta = (0.8 * expected) / (expected - found);
      change = change.map((value, d) => theta * value + (1 - theta) * stepSize * state.bend[d]);
    }
    const curvature = dot(step, change);
    if (curvature > 0)
      state.pairs = [...state.pairs, { step, change, curvature }].slice(-this.#options.memory);
    state.reach = norm(step);
    state.iterations++;
  }

  #proposeStep(): void {
    const { state } = this;
    const [gradient, ...jacobian] = state.gradients;
    const lengths = jacobian.map((gradient) => norm(gradient) || Infinity);
    const spaces = [
      ...jacobian.map((gradient, k) => halfSpace(state.readings[k + 1], gradient, lengths[k])),
      ...boundConstraints(state.x),
    ];
    const scale = state.pairs.length > 0 ? 1 : state.reach / (norm(gradient) || 1);
    const timesH = (vector: Float64Array): Float64Array => {
      const product = vector.map((value) => scale * value);
      applyInverseHessian(state.pairs, product);
      return product;
    };
    const { step, multipliers } = quadraticStep(gradient, timesH, spaces);

    state.step = step;
    state.bend = gradient.map((value) => -value);
    for (const [k, { normal }] of spaces.entries()) addScaled(state.bend, -multipliers[k], normal);
    state.multipliers = lengths.map((length, k) => multipliers[k] / length);
    state.weights = state.multipliers.map((multiplier, k) =>
      Math.max(2 * multiplier, (state.weights[k] ?? 0) / 4),
    );
    state.value = this.merit(state.readings);
    state.backtracks = 0;
    state.stalled = !(norm(step) > 0 && Number.isFinite(norm(step) + state.value));
    state.trial = state.x.map((from, d) => (state.stalled ? from : clamp(from + step[d], 0, 1)));
  }
}

export function halfSpace(value: number, gradient: Float64Array, length: number): HalfSpace {
  const margin = Math.min(MARGIN.distance * length, MARGIN.value);
  return { normal: gradient.map((part) => part / length), value: (value + margin) / length };
}

/** The normals are windows on two arrays with a single non-zero entry, so that n bounds do not take n² numbers. */
function boundConstraints(x: Float64Array): HalfSpace[] {
  const n = x.length;
  const [down, up] = [-1, 1].map((sign) => new Float64Array(2 * n).with(n, sign));
  return [...x].flatMap((at, d) => [
    { normal: down.subarray(n - d, 2 * n - d), value: -at },
    { normal: up.subarray(n - d, 2 * n - d), value: at - 1 },
  ]);
}
