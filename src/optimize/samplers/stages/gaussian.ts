// CMA-ES as in Hansen (2016), "The CMA Evolution Strategy: A Tutorial", arXiv:1604.00772, whose equations are cited.
import type { Random } from "../../../common/random.js";
import { GaussianKernel } from "../../../kernels/gaussian.js";
import { seedGenerator } from "../../../kernels/sampling.js";
import { factorizeInto } from "../../../math/cholesky.js";
import { dot } from "../../../math/statistics.js";
import { norm } from "../local/algebra.js";

/**
 * Beyond so many coordinates a full covariance is too slow to sample and to learn, so only its diagonal is kept:
 * sep-CMA-ES, of Ros and Hansen (2008), with their learning rates.
 */
const FULL_COVARIANCE_LIMIT = 100;

export interface GaussianState {
  mean: Float64Array;
  sigma: number;
  /** Stretches each coordinate. It carries the diagonal covariance, and the integers' least standard deviation. */
  scales: Float64Array;
  /** Lower triangles, row after row; empty where the covariance is diagonal. */
  covariance: Float64Array;
  factor: Float64Array;
  sigmaPath: Float64Array;
  shapePath: Float64Array;
  generation: number;
  /** The kernel's random state before this generation was drawn, from which it can be drawn again. */
  generator: Int32Array;
}

interface Rates {
  /** By rank: positive for the better half, negative for the worse. */
  weights: Float64Array;
  /** μ_eff: how many equally weighted points the better half amounts to. */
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

/**
 * The weights and learning rates of active CMA-ES, for n coordinates and `size` points a generation (eq. 49-58). Two
 * constants follow pycma instead: `rankMu` has 1.75 for 2, and `sigmaRate` 3 for 5.
 */
export function ratesFor(n: number, size: number, diagonal: boolean): Rates {
  const raw = Float64Array.from({ length: size }, (_, i) => Math.log((size + 1) / 2 / (i + 1)));
  const [good, bad] = [raw.filter((w) => w > 0), raw.filter((w) => w < 0)];
  const total = (weights: Float64Array): number => weights.reduce((sum, w) => sum + Math.abs(w), 0);
  const [mu, badMu] = [good, bad].map((weights) => total(weights) ** 2 / dot(weights, weights));
  const boost = diagonal ? (n + 2) / 3 : 1;
  const rankOne = (boost * 2) / ((n + 1.3) ** 2 + mu);
  const rankMu = Math.min(1 - rankOne, (boost * 2 * (mu - 1.75 + 1 / mu)) / ((n + 2) ** 2 + mu));
  const badWeight = Math.min(
    1 + rankOne / rankMu,
    1 + (2 * badMu) / (mu + 2),
    (1 - rankOne - rankMu) / (n * rankMu),
  );
  const sigmaRate = (mu + 2) / (n + mu + 3);
  const [goodTotal, badTotal] = [total(good), total(bad)];
  return {
    weights: raw.map((w) => (w > 0 ? w / goodTotal : (badWeight * w) / badTotal)),
    mu,
    rankOne,
    rankMu,
    decay: 1 - rankOne - rankMu * (1 - badWeight),
    sigmaRate,
    damping: 1 + sigmaRate + 2 * Math.max(0, Math.sqrt((mu - 1) / (n + 1)) - 1),
    shapeRate: (4 + mu / n) / (n + 4 + (2 * mu) / n),
    expectedLength: Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)),
  };
}

export function initialGaussian(mean: Float64Array, sigma: number, random: Random): GaussianState {
  const n = mean.length;
  const identity = new Float64Array(n > FULL_COVARIANCE_LIMIT ? 0 : n * n);
  for (let k = 0; k < identity.length; k += n + 1) identity[k] = 1;
  return {
    mean,
    sigma,
    scales: new Float64Array(n).fill(1),
    covariance: identity,
    factor: identity,
    sigmaPath: new Float64Array(n),
    shapePath: new Float64Array(n),
    generation: 0,
    generator: seedGenerator(random),
  };
}

/**
 * The normal distribution that CMA-ES samples and adapts. Unlike the tutorial, it shapes samples by the
 * covariance's Cholesky factor, which is far cheaper than an eigendecomposition: Krause, Arbonès and Igel (2016),
 * "CMA-ES with optimal covariance update and storage complexity".
 */
export class Gaussian {
  readonly #n: number;
  readonly #diagonal: boolean;
  readonly #rates: Rates;
  readonly #kernel: GaussianKernel;

  constructor(
    readonly state: GaussianState,
    size: number,
  ) {
    this.#n = state.mean.length;
    this.#diagonal = state.covariance.length === 0;
    this.#rates = ratesFor(this.#n, size, this.#diagonal);
    this.#kernel = new GaussianKernel(this.#n, size, !this.#diagonal);
    for (const name of ["covariance", "factor"] as const) {
      this.#kernel[name].set(state[name]);
      state[name] = this.#kernel[name];
    }
    this.#kernel.generator.set(state.generator);
    this.#kernel.draw();
  }

  /** The standard deviation along one coordinate. */
  deviation(d: number): number {
    const { sigma, scales, covariance } = this.state;
    return sigma * scales[d] * (this.#diagonal ? 1 : Math.sqrt(covariance[d * this.#n + d]));
  }

  /** Writes one coordinate of each member of the generation. */
  coordinate(d: number, values: Float64Array): void {
    const { steps, stride } = this.#kernel;
    const mean = this.state.mean[d];
    const scale = this.state.sigma * this.state.scales[d];
    for (let row = 0; row < values.length; row++) values[row] = mean + scale * steps[d * stride + row];
  }

  /** Learns from the generation's rows, best first, and draws the next. False if the covariance has degenerated. */
  adapt(ranking: ArrayLike<number>): boolean {
    this.#follow(ranking);
    const sound = this.#diagonal ? this.#adaptScales(ranking) : this.#adaptCovariance(ranking);
    this.state.generator.set(this.#kernel.generator);
    this.#kernel.draw();
    return sound;
  }

  /** Moves the mean to the better half, and updates both evolution paths and σ (eq. 41-45). */
  #follow(ranking: ArrayLike<number>): void {
    const { state } = this;
    const { mean, scales, sigmaPath, shapePath } = state;
    const { weights, mu, sigmaRate, shapeRate, damping, expectedLength } = this.#rates;
    const kernel = this.#kernel;
    for (let k = 0; k < weights.length; k++) kernel.weights[ranking[k]] = Math.max(0, weights[k]);
    kernel.average();
    const settled = Math.sqrt(1 - (1 - sigmaRate) ** (2 * ++state.generation));
    // While σ is still growing fast, the shape's path is held back so as not to stretch the covariance too.
    const steady = norm(sigmaPath) / settled < (1.4 + 2 / (this.#n + 1)) * expectedLength;
    const sigmaScale = Math.sqrt(sigmaRate * (2 - sigmaRate) * mu);
    const shapeScale = steady ? Math.sqrt(shapeRate * (2 - shapeRate) * mu) : 0;
    for (let d = 0; d < mean.length; d++) {
      mean[d] += state.sigma * scales[d] * kernel.meanStep[d];
      sigmaPath[d] = (1 - sigmaRate) * sigmaPath[d] + sigmaScale * kernel.meanDraw[d];
      shapePath[d] = (1 - shapeRate) * shapePath[d] + shapeScale * kernel.meanStep[d];
    }
    state.sigma *= Math.exp(Math.min(1, (sigmaRate / damping) * (norm(sigmaPath) / expectedLength - 1)));
  }

  /** The rank-one and rank-μ updates (eq. 46-47). */
  #adaptCovariance(ranking: ArrayLike<number>): boolean {
    const { covariance, factor, shapePath, generation } = this.state;
    const { weights, rankOne, rankMu, decay } = this.#rates;
    const kernel = this.#kernel;
    const { draws, stride } = kernel;
    const n = this.#n;
    for (let i = 0; i < n; i++) {
      for (let j = 0; j <= i; j++) {
        covariance[i * n + j] = decay * covariance[i * n + j] + rankOne * shapePath[i] * shapePath[j];
      }
    }
    for (let k = 0; k < weights.length; k++) {
      let squared = 0;
      // Bad steps count at a fixed length, which keeps the covariance positive definite.
      if (weights[k] < 0)
        for (let at = ranking[k]; at < draws.length; at += stride) squared += draws[at] * draws[at];
      kernel.weights[ranking[k]] = rankMu * weights[k] * (squared > 0 ? n / squared : 1);
    }
    kernel.accumulate();
    // The factor is renewed once the covariance has had time to change by some hundredths.
    const every = Math.ceil(Math.min(0.05, 0.5 / n) / (rankOne + rankMu));
    return generation % every !== 0 || factorizeInto(covariance, n, factor);
  }

  #adaptScales(ranking: ArrayLike<number>): boolean {
    const { scales, shapePath } = this.state;
    const { weights, rankOne, rankMu } = this.#rates;
    const { steps, stride } = this.#kernel;
    for (let d = 0; d < this.#n; d++) {
      let change = rankOne * (shapePath[d] ** 2 - 1);
      for (let k = 0; k < weights.length; k++)
        change += rankMu * weights[k] * (steps[d * stride + ranking[k]] ** 2 - 1);
      scales[d] *= Math.exp(change / 2);
    }
    return true;
  }
}
