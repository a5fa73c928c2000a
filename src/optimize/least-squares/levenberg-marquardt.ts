import { clamp } from "../../math/bounds.js";
import { factorizeInto, solve } from "../../math/cholesky.js";
import { dot } from "../../math/statistics.js";
import type { Box } from "../box.js";
import { compareScores, type Score } from "../observation.js";
import { addScaled, norm } from "../samplers/local/algebra.js";
import { hasFewDigits, nudged, scalesAt, slope } from "./differences.js";

/** Relative steps of the finite differences. The second is for residuals with few digits, on which the first stalls. */
const DIFFERENCE_STEPS = [1e-6, 1e-3];
/** A parameter with a large offset, such as a time, needs a smaller one: it may change the residuals by this fraction. */
const MOST_CHANGE = 1e-3;
const LEAST_DIFFERENCE_STEP = 1e-9;
const FIRST_DAMPING = 1e-3;
const LEAST_DAMPING = 1e-15;
const MOST_REJECTIONS = 8;
const MOST_JACOBIANS = 100;
/** A descent has converged when its model promises less than this fraction of the cost. */
const TOLERANCE = 1e-12;
/** A step that gains less than this fraction of what the model promised is corrected for curvature. */
const POOR_GAIN = 0.5;
/** The longest correction, as a fraction of its step. */
const MOST_CORRECTION = 0.75;

export interface Fitted extends Score {
  point: Float64Array;
  /** Absent if the evaluation failed. */
  residuals?: readonly number[];
}

export interface DescentState {
  coordinates: number[];
  /** The points that await their residuals. There are none once the descent has ended. */
  asked: Float64Array[];
  phase: "start" | "jacobian" | "step" | "correction";
  here: Fitted;
  columns: Float64Array[];
  /** The greatest norm of each column so far, by which its coordinate is damped. */
  weights: number[];
  damping: number;
  rejections: number;
  jacobians: number;
  /** Which of `DIFFERENCE_STEPS` is in use. */
  coarseness: number;
  /** The fall in cost that the model promised for the step, and the step's result while it is being corrected. */
  promised: number;
  uncorrected?: Fitted;
}

/**
 * Levenberg–Marquardt within bounds. It is scaled as by Moré (1978), "The Levenberg–Marquardt algorithm: implementation
 * and theory", and damped as by Nielsen (1999), "Damping parameter in Marquardt's method". A poor step gets the geodesic
 * acceleration of Transtrum and Sethna (2012), with the curvature taken from that step itself.
 */
export class LevenbergMarquardt {
  constructor(
    private readonly box: Box,
    readonly state: DescentState,
  ) {}

  static from(box: Box, here: Fitted, coordinates: number[]): LevenbergMarquardt {
    const descent = new LevenbergMarquardt(box, {
      coordinates,
      asked: [here.point],
      phase: "start",
      here,
      columns: [],
      weights: coordinates.map(() => 0),
      damping: FIRST_DAMPING,
      rejections: 0,
      jacobians: 0,
      coarseness: 0,
      promised: 0,
    });
    if (here.residuals) descent.#moveTo(here);
    return descent;
  }

  /** Takes the results of `state.asked`, in order. */
  tell(results: readonly Fitted[]): void {
    const { phase } = this.state;
    this.state.asked = [];
    if (phase === "start") this.#moveTo(results[0]);
    else if (phase === "jacobian") this.#takeJacobian(results);
    else this.#judge(results[0]);
  }

  #moveTo(here: Fitted): void {
    const { state, box } = this;
    state.here = here;
    if (!here.residuals || here.cost === 0 || state.jacobians++ >= MOST_JACOBIANS) return;
    const norms = state.columns.length > 0 ? state.columns.map(norm) : undefined;
    const scales = scalesAt(here.point, state.coordinates, box, norms);
    const coarseness = here.residuals.every(hasFewDigits) ? 1 : state.coarseness;
    const steps = scales.map((scale, j) => {
      if (coarseness > 0 || !norms) return DIFFERENCE_STEPS[coarseness] * scale;
      const step = (MOST_CHANGE * Math.sqrt(here.cost)) / norms[j];
      return clamp(step, LEAST_DIFFERENCE_STEP * scale, DIFFERENCE_STEPS[0] * scale);
    });
    state.phase = "jacobian";
    state.asked = state.coordinates.map((d, j) => nudged(here.point, d, steps[j], box));
  }

  #takeJacobian(results: readonly Fitted[]): void {
    const { state } = this;
    const { point, residuals = [] } = state.here;
    state.columns = state.coordinates.map(
      (d, j) =>
        slope(residuals, results[j].residuals, results[j].point[d] - point[d]) ??
        new Float64Array(residuals.length),
    );
    state.weights = state.weights.map((weight, j) => Math.max(weight, norm(state.columns[j])));
    state.rejections = 0;
    this.#propose();
  }

  #propose(): void {
    const { state } = this;
    const { point, cost } = state.here;
    const residuals = Float64Array.from(state.here.residuals ?? []);
    for (; state.rejections < MOST_REJECTIONS; this.#reject()) {
      const next = this.#step(point, residuals);
      if (!next) continue;
      const expected = this.#linearised(next);
      state.promised = cost - dot(expected, expected);
      if (Math.abs(state.promised) <= TOLERANCE * cost) {
        // Heavy damping promises little even far from a minimum.
        if (state.rejections > 0 || state.damping <= LEAST_DAMPING) break;
        state.damping = LEAST_DAMPING;
        this.#propose();
        return;
      }
      if (!(state.promised > 0)) continue;
      state.phase = "step";
      state.asked = [next];
      return;
    }
    const stalled = state.rejections > 0 || state.columns.some((column) => norm(column) === 0);
    if (!stalled || ++state.coarseness === DIFFERENCE_STEPS.length) return;
    state.damping = FIRST_DAMPING;
    this.#moveTo(state.here);
  }

  #judge(result: Fitted): void {
    const { state } = this;
    const { here, uncorrected = result, promised } = state;
    const best = compareScores(result, uncorrected) < 0 ? result : uncorrected;
    const gain = (here.cost - best.cost) / promised;
    const corrected = state.phase === "step" && gain < POOR_GAIN ? this.#corrected(result) : undefined;
    state.uncorrected = corrected && result;
    if (corrected) {
      state.phase = "correction";
      state.asked = [corrected];
    } else if (compareScores(best, here) < 0 && best.residuals) {
      const factor = Math.max(0.1, 1 - (2 * clamp(gain, 0, 1) - 1) ** 3);
      state.damping = Math.max(LEAST_DAMPING, state.damping * factor);
      this.#moveTo(best);
    } else {
      this.#reject();
      this.#propose();
    }
  }

  #reject(): void {
    this.state.damping *= 2 ** ++this.state.rejections;
  }

  /** The step that cancels what the linear model missed at `tried`, if that is short enough to trust. */
  #corrected({ point, residuals }: Fitted): Float64Array | undefined {
    const { here, coordinates, weights } = this.state;
    if (!residuals || residuals.length !== here.residuals?.length) return undefined;
    const missed = this.#linearised(point).map((expected, i) => residuals[i] - expected);
    const next = this.#step(point, missed);
    if (!next) return undefined;
    const distance = (other: Float64Array): number =>
      norm(Float64Array.from(coordinates, (d, j) => weights[j] * (other[d] - point[d])));
    return distance(next) > 0 && distance(next) < MOST_CORRECTION * distance(here.point) ? next : undefined;
  }

  /** The residuals that the Jacobian predicts at a point. */
  #linearised(point: Float64Array): Float64Array {
    const { here, coordinates, columns } = this.state;
    const residuals = Float64Array.from(here.residuals ?? []);
    for (const [j, d] of coordinates.entries()) addScaled(residuals, point[d] - here.point[d], columns[j]);
    return residuals;
  }

  /** The damped Gauss–Newton step. A coordinate that meets a bound stays there, and the others are solved for again. */
  #step(from: Float64Array, residuals: Float64Array): Float64Array | undefined {
    const { coordinates, columns, weights, damping } = this.state;
    const { lower, upper } = this.box;
    const point = from.slice();
    const left = residuals.slice();
    let free = [...coordinates.keys()].filter((j) => {
      const [d, gradient] = [coordinates[j], dot(columns[j], residuals)];
      return weights[j] > 0 && !(gradient > 0 ? from[d] <= lower[d] : from[d] >= upper[d]);
    });
    for (;;) {
      const size = free.length;
      const matrix = new Float64Array(size * size);
      for (const [a, j] of free.entries()) {
        for (const [b, k] of free.slice(0, a + 1).entries())
          matrix[a * size + b] = dot(columns[j], columns[k]) / weights[j] / weights[k];
        matrix[a * size + a] += damping;
      }
      if (!factorizeInto(matrix, size, matrix)) return undefined;
      const step = Float64Array.from(free, (j) => -dot(columns[j], left) / weights[j]);
      solve(matrix, step);
      if (!step.every(Number.isFinite)) return undefined;
      free = free.filter((j, a) => {
        const d = coordinates[j];
        const wanted = from[d] + step[a] / weights[j];
        point[d] = clamp(wanted, lower[d], upper[d]);
        if (point[d] !== wanted) addScaled(left, point[d] - from[d], columns[j]);
        return point[d] === wanted;
      });
      if (free.length === size) return point;
    }
  }
}
