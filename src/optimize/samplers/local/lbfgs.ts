import { clamp } from "../../../math/bounds.js";
import { dot } from "../../../math/statistics.js";
import type { Box } from "../../box.js";
import { addScaled, norm } from "./algebra.js";

export interface LbfgsOptions {
  /** How many past steps shape the next one. */
  memory?: number;
  /** The length of the first step. */
  firstStep?: number;
  /** How often one step may be shortened before the search counts as stalled. */
  maxBacktracks?: number;
  box?: Box;
}

/** One past step, and the change of gradient across it. */
export interface Pair {
  step: Float64Array;
  change: Float64Array;
  curvature: number;
}

export interface LbfgsState {
  /** The point that awaits its value and gradient. */
  trial: Float64Array;
  /** The best point accepted, its value and its gradient. */
  x: Float64Array;
  value: number;
  gradient: Float64Array;
  pairs: Pair[];
  /** The length of the last step. */
  reach: number;
  backtracks: number;
  /** Steps accepted. */
  iterations: number;
  /** No step lowers the value: a minimum, or the limit of the gradient's precision. */
  stalled: boolean;
}

const SUFFICIENT_DECREASE = 1e-4;
const GROWTH = 3;

export function initialLbfgs(start: Float64Array, firstStep: number): LbfgsState {
  return {
    trial: start.slice(),
    x: start.slice(),
    value: Infinity,
    gradient: new Float64Array(start.length),
    pairs: [],
    reach: firstStep,
    backtracks: 0,
    iterations: 0,
    stalled: false,
  };
}

/**
 * Limited-memory BFGS: Nocedal and Wright (2006), "Numerical Optimization", algorithm 7.5. Unlike theirs, the line
 * search only backtracks (the Armijo condition, eq. 3.4), so a pair without positive curvature is dropped, and
 * bounds are kept by projection. The caller owns the loop: evaluate `state.trial`, `tell` the result, and stop on
 * `state.stalled`.
 */
export class Lbfgs {
  readonly state: LbfgsState;
  readonly #options: LbfgsOptions;

  /** Starts at a point, or goes on from an earlier `state`. */
  constructor(from: Float64Array | LbfgsState, options: LbfgsOptions = {}) {
    this.#options = options;
    this.state = from instanceof Float64Array ? initialLbfgs(from, options.firstStep ?? 1) : from;
  }

  /** Takes the value and gradient at `state.trial`, and says whether that point was accepted. */
  tell(value: number, gradient: Float64Array): boolean {
    const { state } = this;
    const usable = Number.isFinite(value);
    if (state.value === Infinity) {
      if (usable) this.#moveTo(value, gradient, 1);
      else state.stalled = true;
      return usable;
    }
    let slope = 0;
    for (let d = 0; d < gradient.length; d++) slope += state.gradient[d] * (state.trial[d] - state.x[d]);
    if (!(usable && value < state.value && value <= state.value + SUFFICIENT_DECREASE * slope)) {
      this.#backtrack(value, slope);
      return false;
    }
    const convex = this.#addPair(gradient);
    state.iterations++;
    this.#moveTo(value, gradient, convex ? 1 : GROWTH);
    return true;
  }

  /** Keeps the step just taken if the function curved upwards along it, and says whether it did. */
  #addPair(gradient: Float64Array): boolean {
    const { state } = this;
    const size = gradient.length;
    const oldest = state.pairs.length >= (this.#options.memory ?? 10) ? state.pairs.shift() : undefined;
    const { step, change } = oldest ?? { step: new Float64Array(size), change: new Float64Array(size) };
    for (let d = 0; d < size; d++) {
      step[d] = state.trial[d] - state.x[d];
      change[d] = gradient[d] - state.gradient[d];
    }
    this.#zeroActiveBounds(change);
    state.reach = norm(step);
    const curvature = dot(step, change);
    const convex = curvature > 1e-10 * state.reach * norm(change);
    if (convex) state.pairs.push({ step, change, curvature });
    return convex;
  }

  #moveTo(value: number, gradient: Float64Array, growth: number): void {
    const { state } = this;
    state.x.set(state.trial);
    state.value = value;
    state.gradient.set(gradient);
    this.#proposeStep(growth);
  }

  /** Puts the next trial at the quasi-Newton step. With `growth`, that is at least so many last steps. */
  #proposeStep(growth: number): void {
    const { state } = this;
    const { trial: direction, x, gradient, pairs } = state;
    const { box } = this.#options;
    for (let d = 0; d < x.length; d++) direction[d] = -gradient[d];
    this.#zeroActiveBounds(direction);
    applyInverseHessian(pairs, direction);
    this.#zeroActiveBounds(direction);

    const length = norm(direction);
    const wanted = (growth * state.reach) / length;
    const scale = pairs.length === 0 ? wanted : growth > 1 ? Math.max(1, wanted) : 1;
    state.backtracks = 0;
    state.stalled = !(length > 0 && Number.isFinite(scale * length));
    if (state.stalled) state.trial.set(x);
    else for (let d = 0; d < x.length; d++) state.trial[d] = x[d] + scale * direction[d];
    if (box)
      for (let d = 0; d < x.length; d++) state.trial[d] = clamp(state.trial[d], box.lower[d], box.upper[d]);
  }

  /** Shortens the step to the minimum of a parabola. When that keeps failing, restarts by steepest descent. */
  #backtrack(value: number, slope: number): void {
    const { state } = this;
    const { trial, x } = state;
    if (++state.backtracks > (this.#options.maxBacktracks ?? 10) || slope >= 0) {
      state.stalled = state.pairs.length === 0;
      state.pairs = [];
      if (!state.stalled) this.#proposeStep(1);
      return;
    }
    const stepSize = clamp(-slope / (2 * (value - state.value - slope)) || 0, 0.1, 0.5);
    for (let d = 0; d < x.length; d++) trial[d] = x[d] + stepSize * (trial[d] - x[d]);
  }

  /** Zeroes the coordinates in which `x` lies on a bound that the descent direction would cross. */
  #zeroActiveBounds(vector: Float64Array): void {
    const { box } = this.#options;
    if (!box) return;
    const { x, gradient } = this.state;
    for (let d = 0; d < x.length; d++)
      if (gradient[d] > 0 ? x[d] <= box.lower[d] : x[d] >= box.upper[d]) vector[d] = 0;
  }
}

/** The two-loop recursion (algorithm 7.4, scaled by eq. 7.20), in place. */
export function applyInverseHessian(pairs: readonly Pair[], vector: Float64Array): void {
  const newest = pairs.at(-1);
  if (!newest) return;
  const alphas = pairs.map(() => 0);
  for (let k = pairs.length - 1; k >= 0; k--) {
    alphas[k] = dot(pairs[k].step, vector) / pairs[k].curvature;
    addScaled(vector, -alphas[k], pairs[k].change);
  }
  const scale = newest.curvature / dot(newest.change, newest.change);
  for (let d = 0; d < vector.length; d++) vector[d] *= scale;
  for (let k = 0; k < pairs.length; k++) {
    addScaled(vector, alphas[k] - dot(pairs[k].change, vector) / pairs[k].curvature, pairs[k].step);
  }
}
