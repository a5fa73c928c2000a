// Derivative-free trust-region search: Conn, Scheinberg and Vicente (2009), "Introduction to Derivative-Free
// Optimization", chapter 10. Unlike theirs, the region is an ellipsoid that follows the model's curvature, and a
// batch holds both steps and the points that keep the next model well determined.

import type { Random } from "../../../common/random.js";
import { clamp } from "../../../math/bounds.js";
import { dot } from "../../../math/statistics.js";
import { compareScores, type Observation } from "../../observation.js";
import { addScaled, norm } from "../local/algebra.js";
import type { HalfSpace } from "../local/quadratic-step.js";
import { Coverage } from "./coverage.js";
import { eigen } from "./eigen.js";
import { alignedEllipsoid, diagonal, type Ellipsoid, product, reshape, resize } from "./ellipsoid.js";
import { type History, isSame } from "./history.js";
import { changeAt, QuadraticRegression, type Roughness, times } from "./quadratic-model.js";
import { type Subproblem, trustStep } from "./trust-step.js";

/** The region is an ellipsoid about the centre. Models and steps are in the coordinates of its unit ball. */
export interface RegionState extends Ellipsoid {
  /** The coordinates that move. The others stay as they are at the centre. */
  coordinates: number[];
  start: Observation;
  centre: Observation;
  hessian: Float64Array[];
  roughness: Roughness;
  /** The merit is the cost plus each violation times its weight. */
  weights?: number[];
  /** The points of the current round, the steps among them, and the gain that the model expects of the first. */
  asked: Float64Array[];
  steps: Float64Array[];
  expected: number;
  /** Of a region whose first size is a guess, until its steps first fail: how many radii the next longer step reaches. */
  reach?: number;
  /** The model changes across the region by little more than its noise. */
  drowned: boolean;
  /** The evaluations, and the rounds, since the centre last gained more than rounding. */
  idle: number;
  failures: number;
  done: boolean;
}

/** The most points in a model, whose time grows with their cube. */
const MAX_POINTS = 120;
/** Relative changes of the cost below this are rounding. */
const ROUNDING = 1e-13;
/** The fraction of the way, per round of n points, that the region's shape follows the curvature; ½ is all. */
const RESHAPING = 0.15;
/** Beside the main step, a round tries a longer one if that was cut short, and a shorter one. */
const LONGER = 2.5;
const SHORTER = 0.4;
const MOST_REACH = 100;
/** Under noise, the region grows until the cost changes across it by so many standard deviations. */
const LEAST_SIGNAL = 30;

const termsOf = (n: number): number => ((n + 1) * (n + 2)) / 2;

/** Whether a model of n coordinates has points enough for every term. If not, quasi-Newton descent converges sooner. */
export function isDetermined(n: number): boolean {
  return termsOf(n) <= MAX_POINTS;
}

export function initialRegion(
  centre: Observation,
  coordinates: number[],
  radii: number[],
  isGuess = false,
): RegionState {
  return {
    ...alignedEllipsoid(radii),
    reach: isGuess ? LONGER : undefined,
    coordinates,
    start: centre,
    centre,
    hessian: diagonal(radii.map(() => 1)),
    roughness: [-2, -10],
    asked: [],
    steps: [],
    expected: 0,
    drowned: false,
    idle: 0,
    failures: 0,
    done: false,
  };
}

export class TrustRegion {
  constructor(
    readonly state: RegionState,
    private readonly history: History,
    private readonly random: Random,
  ) {}

  /** Whether the last round's steps are still under way. */
  get isWaiting(): boolean {
    return this.state.steps.some((step) => this.history.pending.some((point) => isSame(point, step)));
  }

  /** A point's distance from the centre, in radii. */
  distanceTo(point: Float64Array): number {
    return this.#spans(point) ? norm(this.#offset(point)) : Infinity;
  }

  /** Ends a round: moves to its best point, and resizes the region. Under noise, a smaller one would learn nothing. */
  update(noisy: boolean): void {
    const { state } = this;
    const { centre, coordinates, steps } = state;
    const results = this.history.trials.filter(({ point }) =>
      state.asked.some((asked) => isSame(asked, point)),
    );
    if (results.length === 0 || this.isWaiting) return;
    const best = results.reduce((a, b) => (this.#compare(b, a) < 0 ? b : a), centre);
    const gain =
      centre.cost < Infinity ? this.#merit(centre) - this.#merit(best) : centre.violation - best.violation;
    const shrink = 0.5 ** Math.min(1, Math.sqrt(results.length / coordinates.length));
    const length = this.distanceTo(best.point);
    const asExpected = gain > state.expected / 2;
    if (noisy && state.drowned) resize(state, 1.5);
    else if (best !== centre && steps.length > 0) {
      const least =
        asExpected && steps.some((step) => isSame(step, best.point)) ? SHORTER : Math.sqrt(shrink);
      resize(state, clamp(asExpected ? 1.5 * length : length, least, state.reach ?? LONGER));
    } else if (steps.length > 0 || results.every(({ cost }) => cost === Infinity))
      resize(state, best === centre ? shrink : 1);
    // A start point may be orders of magnitude from the minimum, so each longer step that pays lengthens the next.
    if (state.reach && steps.length > 0) {
      const next = length > 0.9 * state.reach ? Math.min(state.reach ** 2, MOST_REACH) : LONGER;
      state.reach = best === centre ? undefined : next;
    }
    const gained =
      best !== centre && !(gain <= 10 * ROUNDING * Math.abs(best.cost) && centre.cost < Infinity);
    state.failures = gained ? 0 : state.failures + 1;
    state.idle = gained ? 0 : state.idle + results.length;
    state.done ||= state.idle > 10 + 8 * coordinates.length;
    Object.assign(state, { centre: best, asked: [], steps: [] });
  }

  /** Moves to a better point that was found by other means. */
  moveTo(trial: Observation): void {
    resize(this.state, clamp(this.distanceTo(trial.point) / 2, 1, 2));
    Object.assign(this.state, { centre: trial, failures: 0 });
  }

  /** Claims up to `count` points: steps, once there are trials enough for a model, and points around the main step. */
  propose(count: number): void {
    const { state } = this;
    const { pending } = this.history;
    const first = pending.length;
    const near = this.#nearest();
    if (near.length > state.coordinates.length && !this.isWaiting) this.#step(near, count);
    if (state.done) return;
    const target = this.#offset(state.steps[0] ?? state.centre.point);
    const coverage = new Coverage(target, state.steps.length > 0 ? clamp(SHORTER * norm(target), 0.1, 1) : 1);
    for (const point of [...near.map(({ point }) => point), ...pending])
      if (this.#spans(point)) coverage.add(this.#offset(point));
    for (let tries = 2 * count; tries > 0 && pending.length < first + count; tries--) {
      const point = this.#beside(target, coverage.leastCovered(this.random));
      this.history.claim(point);
      coverage.add(this.#offset(point));
    }
    state.asked.push(...pending.slice(first));
    state.done = pending.length === first;
  }

  /** Whether a point differs from the centre only in the coordinates that move. */
  #spans(point: Float64Array): boolean {
    const { centre, coordinates } = this.state;
    return (
      coordinates.length === point.length ||
      point.every((at, d) => at === centre.point[d] || coordinates.includes(d))
    );
  }

  #offset(point: Float64Array): Float64Array {
    const { coordinates, centre, inverse } = this.state;
    const gaps = new Float64Array(coordinates.length);
    for (let k = 0; k < gaps.length; k++) gaps[k] = point[coordinates[k]] - centre.point[coordinates[k]];
    return times(inverse, gaps);
  }

  #pointAt(z: Float64Array): Float64Array {
    const { coordinates, axes, centre } = this.state;
    const point = centre.point.slice();
    for (const [k, d] of coordinates.entries()) point[d] += dot(axes[k], z);
    return this.history.snap(point);
  }

  /** The point a step from the target or, where the bounds cut most of that step off, a step the other way. */
  #beside(target: Float64Array, step: Float64Array): Float64Array {
    const [ahead, behind] = [1, -1].map((sign) => this.#pointAt(target.map((at, k) => at + sign * step[k])));
    const along = (point: Float64Array): number =>
      Math.abs(dot(this.#offset(point), step) - dot(target, step));
    return along(ahead) < along(behind) / 2 ? behind : ahead;
  }

  #merit({ cost, limits }: Pick<Observation, "cost" | "limits">): number {
    return (this.state.weights ?? []).reduce(
      (sum, weight, k) => sum + weight * Math.max(0, limits[k] ?? 0),
      cost,
    );
  }

  #compare(a: Observation, b: Observation): number {
    const byMerit = this.state.weights && a.cost < Infinity && b.cost < Infinity;
    return byMerit ? this.#merit(a) - this.#merit(b) : compareScores(a, b);
  }

  /** The trials to model: some more than a quadratic has terms. Failures count only while the centre is one. */
  #nearest(): Observation[] {
    const { centre, coordinates } = this.state;
    return this.history.trials
      .filter(
        ({ cost, limits }) =>
          (cost < Infinity || centre.cost === Infinity) && limits.length === centre.limits.length,
      )
      .map((trial) => ({ trial, distance: this.distanceTo(trial.point) }))
      .filter(({ distance }) => distance < 1e6)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, Math.min(MAX_POINTS, 1.4 * termsOf(coordinates.length) + 5))
      .map(({ trial }) => trial);
  }

  /** Fits the models, claims their steps, and reshapes the region. */
  #step(near: readonly Observation[], count: number): void {
    const { state } = this;
    const { centre, coordinates } = state;
    const problem = this.#fit(near);
    const main = problem && trustStep(problem, 1);
    state.done = !main;
    if (!problem || !main) return;
    const { gradient, curvature, constraints } = problem;
    if (centre.cost < Infinity && constraints.length > 0) {
      state.weights = constraints.map((model, k) =>
        Math.max(
          (2 * main.multipliers[k]) / (norm(model.gradient) || Infinity),
          (state.weights?.[k] ?? 0) / 4,
        ),
      );
    }
    const cost = centre.cost + changeAt({ gradient, hessian: state.hessian }, main.step);
    const limits = constraints.map((model, k) => centre.limits[k] + changeAt(model, main.step));
    state.expected = this.#merit(centre) - this.#merit({ cost, limits });
    state.done =
      state.failures > 0 &&
      centre.violation === 0 &&
      Math.abs(state.expected) <= ROUNDING * Math.abs(centre.cost);
    if (state.done) return;

    const length = norm(main.step);
    const radii = [...(length > 0.9 ? [state.reach ?? LONGER] : []), SHORTER * length].slice(0, count / 4);
    const steps = [main, ...radii.map((radius) => trustStep(problem, radius))];
    state.steps = steps.map(({ step }) => this.#pointAt(step)).filter((point) => this.history.claim(point));
    if (state.steps.length === 0) resize(state, 0.5);
    const stretch = reshape(
      state,
      curvature,
      0.1 * norm(gradient),
      RESHAPING * Math.min(1, count / coordinates.length),
    );
    state.hessian = product(product(stretch, state.hessian), stretch);
  }

  /** Models the cost, or the violation while the centre has none, and each constraint. Undefined if they overflow. */
  #fit(near: readonly Observation[]): Subproblem | undefined {
    const { state } = this;
    const { centre } = state;
    const changes = (read: (trial: Observation) => number): Float64Array =>
      Float64Array.from(near, (trial) => read(trial) - read(centre));
    const costs = changes((trial) => (centre.cost < Infinity ? trial.cost : trial.violation));
    const regression = new QuadraticRegression(
      near.map(({ point }) => this.#offset(point)),
      state.hessian,
    );
    const chosen = regression.chooseRoughness(state.roughness, costs);
    if (!chosen) return undefined;
    const { gradient, hessian } = regression.fit(costs);
    const constraints = centre.limits.map((_, k) => regression.fit(changes((trial) => trial.limits[k])));
    const lagrangian = hessian.map((row) => row.slice());
    for (const [k, model] of constraints.entries())
      for (const [d, row] of lagrangian.entries())
        addScaled(row, (state.weights?.[k] ?? 0) / 2, model.hessian[d]);
    const curvature = eigen(lagrangian);
    const change = norm(gradient) + norm(curvature.values) / Math.sqrt(gradient.length);
    if (!Number.isFinite(change)) return undefined;
    Object.assign(state, {
      hessian,
      roughness: chosen.roughness,
      drowned: change < LEAST_SIGNAL * chosen.noise,
    });
    return { gradient, curvature, limits: centre.limits, constraints, bounds: this.#bounds() };
  }

  #bounds(): HalfSpace[] {
    const { lower, upper } = this.history.box;
    const { coordinates, axes, centre } = this.state;
    return coordinates.flatMap((d, k) => {
      const length = norm(axes[k]);
      return [
        { normal: axes[k].map((part) => -part / length), value: (lower[d] - centre.point[d]) / length },
        { normal: axes[k].map((part) => part / length), value: (centre.point[d] - upper[d]) / length },
      ];
    });
  }
}
