import type { Random } from "../../common/random.js";
import { cholesky, dot, norm } from "../algebra.js";

/** Beyond so many coordinates a full covariance is too slow to sample and to learn; its diagonal serves. */
const FULL_COVARIANCE_LIMIT = 100;

export interface GaussianState {
  mean: Float64Array;
  sigma: number;
  /** Stretches each coordinate. It carries the diagonal covariance, and the integers' least spread. */
  scales: Float64Array;
  /** Lower triangles, row after row; empty where the covariance is diagonal. */
  covariance: Float64Array;
  factor: Float64Array;
  sigmaPath: Float64Array;
  shapePath: Float64Array;
  generation: number;
  /** This generation's standard normal draws, and the same after the covariance has shaped them. */
  draws: Float64Array;
  steps: Float64Array;
}

interface Rates {
  /** By rank: positive for the better half, negative for the worse. */
  weights: Float64Array;
  /** How many equally weighted points the better half amounts to. */
  mu: number;
  rankOne: number;
  rankMu: number;
  decay: number;
  sigmaRate: number;
  damping: number;
  shapeRate: number;
  /** Of a standard normal vector. */
  expectedLength: number;
}

/** The usual weights and learning rates of active CMA-ES, for n coordinates and `size` points a generation. */
function ratesFor(n: number, size: number, diagonal: boolean): Rates {
  const raw = Float64Array.from({ length: size }, (_, i) => Math.log((size + 1) / 2 / (i + 1)));
  const [good, bad] = [raw.filter((w) => w > 0), raw.filter((w) => w < 0)];
  const total = (weights: Float64Array): number => weights.reduce((sum, w) => sum + Math.abs(w), 0);
  const [mu, badMu] = [good, bad].map((weights) => total(weights) ** 2 / dot(weights, weights));
  const boost = diagonal ? (n + 2) / 3 : 1;
  const rankOne = (boost * 2) / ((n + 1.3) ** 2 + mu);
  const rankMu = Math.min(1 - rankOne, (boost * 2 * (mu - 1.75 + 1 / mu)) / ((n + 2) ** 2 + mu));
  const badShare = Math.min(
    1 + rankOne / rankMu,
    1 + (2 * badMu) / (mu + 2),
    (1 - rankOne - rankMu) / (n * rankMu),
  );
  const sigmaRate = (mu + 2) / (n + mu + 3);
  const [goodTotal, badTotal] = [total(good), total(bad)];
  return {
    weights: raw.map((w) => (w > 0 ? w / goodTotal : (badShare * w) / badTotal)),
    mu,
    rankOne,
    rankMu,
    decay: 1 - rankOne - rankMu * (1 - badShare),
    sigmaRate,
    damping: 1 + sigmaRate + 2 * Math.max(0, Math.sqrt((mu - 1) / (n + 1)) - 1),
    shapeRate: (4 + mu / n) / (n + 4 + (2 * mu) / n),
    expectedLength: Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)),
  };
}

export function initialGaussian(mean: Float64Array, sigma: number, size: number): GaussianState {
  const n = mean.length;
  const identity = new Float64Array(n > FULL_COVARIANCE_LIMIT ? 0 : n * n).map((_, k) =>
    k % (n + 1) ? 0 : 1,
  );
  return {
    mean,
    sigma,
    scales: new Float64Array(n).fill(1),
    covariance: identity,
    factor: identity.slice(),
    sigmaPath: new Float64Array(n),
    shapePath: new Float64Array(n),
    generation: 0,
    draws: new Float64Array(size * n),
    steps: new Float64Array(size * n),
  };
}

/**
 * The normal distribution that CMA-ES samples and adapts. Samples are shaped by the covariance's
 * Cholesky factor, which takes a small part of the time of an eigendecomposition.
 */
export class Gaussian {
  readonly #n: number;
  readonly #diagonal: boolean;
  readonly #rates: Rates;

  constructor(readonly state: GaussianState) {
    this.#n = state.mean.length;
    this.#diagonal = state.covariance.length === 0;
    this.#rates = ratesFor(this.#n, state.draws.length / this.#n, this.#diagonal);
  }

  /** The standard deviation along one coordinate. */
  spread(d: number): number {
    const { sigma, scales, covariance } = this.state;
    return sigma * scales[d] * (this.#diagonal ? 1 : Math.sqrt(covariance[d * this.#n + d]));
  }

  /** Draws a generation. */
  draw(random: Random): void {
    const { draws, steps, factor } = this.state;
    const n = this.#n;
    fillNormal(draws, random);
    if (this.#diagonal) {
      steps.set(draws);
      return;
    }
    for (let at = 0; at < draws.length; at += n) {
      for (let i = 0; i < n; i++) {
        let sum = 0;
        for (let j = 0; j <= i; j++) sum += factor[i * n + j] * draws[at + j];
        steps[at + i] = sum;
      }
    }
  }

  /** Writes one member of the generation. */
  member(row: number, point: Float64Array): void {
    const { mean, sigma, scales, steps } = this.state;
    for (let d = 0; d < this.#n; d++) point[d] = mean[d] + sigma * scales[d] * steps[row * this.#n + d];
  }

  /** Learns from the generation's rows, best first. Returns false once the covariance has degenerated. */
  adapt(ranking: ArrayLike<number>): boolean {
    const { state } = this;
    const { mean, scales, draws, steps, sigmaPath, shapePath } = state;
    const { weights, mu, sigmaRate, shapeRate, damping, expectedLength } = this.#rates;
    const n = this.#n;
    state.generation++;
    const settled = Math.sqrt(1 - (1 - sigmaRate) ** (2 * state.generation));
    // While σ is still growing fast, the shape's path is held back so as not to stretch the covariance too.
    const steady = norm(sigmaPath) / settled < (1.4 + 2 / (n + 1)) * expectedLength;
    const sigmaGain = Math.sqrt(sigmaRate * (2 - sigmaRate) * mu);
    const shapeGain = steady ? Math.sqrt(shapeRate * (2 - shapeRate) * mu) : 0;
    for (let d = 0; d < n; d++) {
      let draw = 0;
      let step = 0;
      for (let k = 0; weights[k] > 0; k++) {
        draw += weights[k] * draws[ranking[k] * n + d];
        step += weights[k] * steps[ranking[k] * n + d];
      }
      mean[d] += state.sigma * scales[d] * step;
      sigmaPath[d] = (1 - sigmaRate) * sigmaPath[d] + sigmaGain * draw;
      shapePath[d] = (1 - shapeRate) * shapePath[d] + shapeGain * step;
    }
    state.sigma *= Math.exp(Math.min(1, (sigmaRate / damping) * (norm(sigmaPath) / expectedLength - 1)));
    return this.#diagonal ? this.#adaptScales(ranking) : this.#adaptCovariance(ranking);
  }

  #adaptCovariance(ranking: ArrayLike<number>): boolean {
    const { covariance, factor, draws, steps, shapePath, generation } = this.state;
    const { weights, rankOne, rankMu, decay } = this.#rates;
    const n = this.#n;
    for (let i = 0; i < n; i++) {
      for (let j = 0; j <= i; j++) {
        covariance[i * n + j] = decay * covariance[i * n + j] + rankOne * shapePath[i] * shapePath[j];
      }
    }
    for (let k = 0; k < weights.length; k++) {
      const at = ranking[k] * n;
      let squared = 0;
      for (let d = 0; d < n; d++) squared += draws[at + d] * draws[at + d];
      // Bad steps count at unit length, which keeps the covariance positive definite.
      const weight = rankMu * weights[k] * (weights[k] < 0 ? n / squared : 1);
      for (let i = 0; i < n; i++) {
        const scaled = weight * steps[at + i];
        for (let j = 0; j <= i; j++) covariance[i * n + j] += scaled * steps[at + j];
      }
    }
    const every = Math.ceil(0.1 / (n * (rankOne + rankMu)));
    return generation % every !== 0 || cholesky(covariance, n, factor);
  }

  #adaptScales(ranking: ArrayLike<number>): boolean {
    const { scales, steps, shapePath } = this.state;
    const { weights, rankOne, rankMu } = this.#rates;
    for (let d = 0; d < this.#n; d++) {
      let change = rankOne * (shapePath[d] ** 2 - 1);
      for (let k = 0; k < weights.length; k++)
        change += rankMu * weights[k] * (steps[ranking[k] * this.#n + d] ** 2 - 1);
      scales[d] *= Math.exp(change / 2);
    }
    return true;
  }
}

/** Marsaglia's polar method, keeping both numbers of each pair. */
function fillNormal(numbers: Float64Array, random: Random): void {
  for (let k = 0; k < numbers.length; ) {
    const u = 2 * random.uniform() - 1;
    const v = 2 * random.uniform() - 1;
    const squared = u * u + v * v;
    if (squared >= 1 || squared === 0) continue;
    const scale = Math.sqrt((-2 * Math.log(squared)) / squared);
    numbers[k++] = u * scale;
    if (k < numbers.length) numbers[k++] = v * scale;
  }
}
