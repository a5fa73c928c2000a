// Bayesian optimisation: Jones, Schonlau and Welch (1998), "Efficient global optimization of expensive black-box
// functions". Improvement is weighted by the probability of feasibility, and pending points are believed to give
// their predicted values.
import type { Random } from "../../../common/random.js";
import { median, moments } from "../../../math/statistics.js";
import { coordinatesOf } from "../../box.js";
import { compareScores, type Observation } from "../../observation.js";
import { fitHyperparameters, GaussianProcess, Kernel } from "./gaussian-process.js";
import { type History, thin } from "./history.js";

export interface ProcessState {
  hyperparameters: Float64Array;
  /** How many trials there were at the last fit. */
  fittedAt: number;
}

/** The most trials in the model, whose time grows with their cube. */
const MAX_POINTS = 200;
/** Trials nearer than this to a better one, in the unit cube, add nothing to a model of the whole box. */
const RESOLUTION = 0.01;
/** The candidates that a batch starts from, and the random steps that refine the best for each point. */
const CANDIDATES = 200;
const SHORTLIST = 20;
const REFINEMENTS = 80;

interface Candidate {
  point: Float64Array;
  score: number;
}

/** Proposes the points of greatest expected improvement under a Gaussian process. */
export class ExpectedImprovement {
  readonly #process: GaussianProcess;
  /** The modelled trials, best first, with their predicted costs. */
  readonly #trials: Observation[];
  readonly #fitted: number[];
  /** Where each constraint's standardised value meets its limit. */
  readonly #thresholds: number[];
  #believed = 0;
  #incumbent: number;
  #shortlist?: Candidate[];

  constructor(
    private readonly history: History,
    state: ProcessState,
    private readonly random: Random,
  ) {
    const trials = representatives(history);
    const inputs = trials.map(({ point }) => history.unit(point));
    const columns = [warpedCosts(trials), ...warpedLimits(trials)];
    const scales = columns.map((column) => moments(column));
    const standard = (value: number, k: number): number =>
      (value - scales[k].mean) / (scales[k].deviation || 1);
    const outputs = columns.map((column, k) => column.map((value) => standard(value, k)));
    if (history.trials.length >= 1.1 * state.fittedAt) {
      const steps = state.fittedAt === 0 ? 20 : 10;
      state.hyperparameters = fitHyperparameters(
        state.hyperparameters,
        history.isChoice,
        inputs,
        outputs[0],
        steps,
      );
      state.fittedAt = history.trials.length;
    }
    this.#process = new GaussianProcess(new Kernel(state.hyperparameters, history.isChoice), outputs.length);
    for (const [i, input] of inputs.entries())
      this.#process.add(
        input,
        Float64Array.from(outputs, (column) => column[i]),
      );
    this.#trials = trials;
    this.#thresholds = columns.map((_, k) => standard(0, k));
    this.#fitted = trials.map(({ violation, cost }, i) =>
      violation === 0 && cost < Infinity ? this.#process.predict(inputs[i]).means[0] : Infinity,
    );
    this.#incumbent = Math.min(...this.#fitted);
  }

  /** The best new point of the whole box. */
  propose(): Float64Array {
    this.#believePending();
    const score = (point: Float64Array): Candidate => this.#score(point, this.#incumbent);
    const points = this.#shortlist?.map(({ point }) => point) ?? [];
    points.push(...this.#candidates(this.#trials, this.#shortlist ? SHORTLIST : CANDIDATES));
    this.#shortlist = points.map(score).sort(byScore).slice(0, SHORTLIST);
    return this.#refine(this.#shortlist[0], score);
  }

  /**
   * The best new point with a choice that the best trial does not have, judged against that choice's own trials.
   * A choice may pay only once the other parameters have followed, which the process cannot foresee.
   */
  proposeOtherChoice(): Float64Array {
    this.#believePending();
    const { box } = this.history;
    const [d] = this.random.shuffle(coordinatesOf(box, "choice"));
    const others = Array.from({ length: 20 }, () => this.history.randomPoint(this.random)[d]);
    const value = others.find((other) => other !== this.#trials[0].point[d]) ?? others[0];
    const branch = this.#trials.filter(({ point }) => point[d] === value);
    const incumbent = Math.min(...this.#fitted.filter((_, i) => this.#trials[i].point[d] === value));
    const score = (point: Float64Array): Candidate =>
      this.#score(this.history.snap(point.with(d, value)), incumbent);
    return this.#refine(
      this.#candidates(branch, CANDIDATES / 4)
        .map(score)
        .sort(byScore)[0],
      score,
    );
  }

  #believePending(): void {
    const { pending } = this.history;
    for (; this.#believed < pending.length; this.#believed++) {
      const input = this.history.unit(pending[this.#believed]);
      const { means } = this.#process.predict(input);
      if (means.every((mean, k) => k === 0 || mean <= this.#thresholds[k]))
        this.#incumbent = Math.min(this.#incumbent, means[0]);
      this.#process.add(input);
    }
  }

  /** Uniform points, and neighbours of the best trials. */
  #candidates(trials: readonly Observation[], count: number): Float64Array[] {
    const { random } = this;
    return Array.from({ length: count }, (_, k) =>
      k % 3 === 0 || trials.length === 0
        ? this.history.randomPoint(random)
        : this.#neighbour(trials[Math.floor(Math.min(10, trials.length) * random.uniform() ** 3)].point, 1),
    );
  }

  /** Changes a few coordinates, or many, by a step of any size up to `radius`. */
  #neighbour(from: Float64Array, radius: number): Float64Array {
    const { random } = this;
    const { box, coordinates, isChoice } = this.history;
    const point = from.slice();
    const step = radius * 30 ** -random.uniform();
    for (let left = coordinates.length ** (random.uniform() ** 2) + 0.5; left >= 1; left--) {
      const k = random.below(coordinates.length);
      const d = coordinates[k];
      const width = box.upper[d] - box.lower[d];
      point[d] = isChoice[k]
        ? box.lower[d] + width * random.uniform()
        : point[d] + step * width * random.normal();
    }
    return this.history.snap(point);
  }

  #refine(start: Candidate, score: (point: Float64Array) => Candidate): Float64Array {
    let best = start;
    for (let step = 0; step < REFINEMENTS; step++) {
      const next = score(this.#neighbour(best.point, 0.4 * 0.1 ** (step / REFINEMENTS)));
      if (next.score > best.score) best = next;
    }
    return best.point;
  }

  /** The logarithm of the expected improvement or, while nothing is feasible, of the probability of feasibility. */
  #score(point: Float64Array, incumbent: number): Candidate {
    if (!this.history.isNew(point)) return { point, score: -Infinity };
    const { means, variance } = this.#process.predict(this.history.unit(point));
    const deviation = Math.sqrt(variance);
    let score =
      incumbent < Infinity ? Math.log(deviation) + logImprovement((incumbent - means[0]) / deviation) : 0;
    for (let k = 1; k < means.length; k++)
      score += logProbability((this.#thresholds[k] - means[k]) / deviation);
    return { point, score };
  }
}

const byScore = (a: Candidate, b: Candidate): number => b.score - a.score || 0;

/** Φ(−z) / φ(z) for z ≥ 0, within 0.3%: Börjesson and Sundberg (1979). */
function millsRatio(z: number): number {
  return 1 / (0.661 * z + 0.339 * Math.sqrt(z * z + 5.51));
}

const logDensity = (z: number): number => -(z * z + Math.log(2 * Math.PI)) / 2;

/** log Φ(z). */
export function logProbability(z: number): number {
  const tail = logDensity(z) + Math.log(millsRatio(Math.abs(z)));
  return z < 0 ? tail : Math.log1p(-Math.exp(tail));
}

/** log(φ(z) + z·Φ(z)), which stays finite where the improvement itself would underflow. */
export function logImprovement(z: number): number {
  const tail = logDensity(z) + Math.log1p(-Math.abs(z) * millsRatio(Math.abs(z)));
  return z < 0 ? tail : Math.log(z + Math.exp(tail));
}

/** The trials that the process is fitted to, best first: all that lie apart or, of too many, the best and a spread. */
function representatives(history: History): Observation[] {
  const kept: Observation[] = [];
  const inputs: Float64Array[] = [];
  for (const trial of history.trials.toSorted(compareScores)) {
    const input = history.unit(trial.point);
    if (inputs.some((other) => history.distance(input, other) < RESOLUTION ** 2)) continue;
    kept.push(trial);
    inputs.push(input);
  }
  return thin(kept, MAX_POINTS);
}

/** On a logarithmic scale above the median, so that a few huge costs do not hide the rest. Failures count as the worst. */
function warpedCosts(trials: readonly Observation[]): Float64Array {
  const finite = trials.map(({ cost }) => cost / 2).filter(Number.isFinite);
  const least = Math.min(...finite);
  const typical = median(finite.map((cost) => cost - least).filter((gap) => gap > 0)) ?? 1;
  const warp = (cost: number): number => Math.min(Math.log1p((cost - least) / typical), 50);
  const worst = Math.max(Math.log(2), ...finite.map(warp));
  return Float64Array.from(trials, ({ cost }) => (cost < Infinity ? warp(cost / 2) : worst));
}

/** Each constraint on a scale that is logarithmic far from its limit. An unknown value counts as a typical violation. */
function warpedLimits(trials: readonly Observation[]): Float64Array[] {
  const count = Math.max(...trials.map(({ limits }) => limits.length));
  return Array.from({ length: count }, (_, k) => {
    const typical = median(trials.map(({ limits }) => Math.abs(limits[k])).filter((size) => size > 0)) ?? 1;
    return Float64Array.from(trials, ({ limits }) =>
      Math.max(-50, Math.min(Math.asinh((limits[k] ?? typical) / typical), 50)),
    );
  });
}
