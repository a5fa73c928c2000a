// Gaussian process regression, as in Rasmussen and Williams (2006), "Gaussian Processes for Machine Learning".
import { factorizeInto, solve } from "../../../math/cholesky.js";
import { dot } from "../../../math/statistics.js";
import { addScaled } from "../local/algebra.js";
import { Lbfgs } from "../local/lbfgs.js";

/**
 * The hyperparameters are logarithms: of the joint and the additive part's variance, of the additive part's
 * sharpness, of the noise variance, and then of each input's length scale. These are their normal priors.
 */
const PRIORS = [
  { mean: -0.5, deviation: 1.5 },
  { mean: -0.5, deviation: 1.5 },
  { mean: 0.5, deviation: 1 },
  { mean: -8, deviation: 3 },
];
const [JOINT, ADDITIVE, SHARPNESS, NOISE, LENGTHS] = [0, 1, 2, 3, 4];
const JITTER = 1e-8;
/** The prior variance of the constant mean. */
const OFFSET = 1;

function priorOf(index: number, inputs: number): { mean: number; deviation: number } {
  return PRIORS[index] ?? { mean: Math.log(0.25 * Math.sqrt(inputs)), deviation: 0.7 };
}

export function priorHyperparameters(inputs: number): Float64Array {
  return new Float64Array(LENGTHS + inputs).map((_, k) => priorOf(k, inputs).mean);
}

/**
 * A Matérn 5/2 kernel over all inputs, plus a rational quadratic one for each alone, which carries what is learnt of
 * one parameter to all values of the others. Inputs lie in the unit cube. Two choices are equal or 1 apart.
 */
export class Kernel {
  readonly noise: number;
  readonly variance: number;
  readonly #joint: number;
  readonly #additive: number;
  readonly #sharpness: number;
  readonly #precisions: Float64Array;
  readonly #squares: Float64Array;

  constructor(
    hyperparameters: Float64Array,
    private readonly isChoice: readonly boolean[],
  ) {
    const values = hyperparameters.map(Math.exp);
    this.#joint = values[JOINT];
    this.#additive = values[ADDITIVE] / isChoice.length;
    this.#sharpness = values[SHARPNESS];
    this.noise = values[NOISE] + JITTER;
    this.variance = OFFSET + values[JOINT] + values[ADDITIVE];
    this.#precisions = values.subarray(LENGTHS).map((length) => length ** -2);
    this.#squares = new Float64Array(isChoice.length);
  }

  between(a: Float64Array, b: Float64Array): number {
    let total = 0;
    let additive = 0;
    for (let d = 0; d < a.length; d++) {
      const gap = a[d] - b[d];
      const square = this.#precisions[d] * (this.isChoice[d] && gap !== 0 ? 1 : gap * gap);
      this.#squares[d] = square;
      total += square;
      additive += 1 / (1 + this.#sharpness * square);
    }
    const r = Math.sqrt(5 * total);
    return OFFSET + this.#joint * (1 + r + (r * r) / 3) * Math.exp(-r) + this.#additive * additive;
  }

  /** Adds `weight` times the derivatives of the covariance by the hyperparameters. */
  addGradient(a: Float64Array, b: Float64Array, weight: number, gradient: Float64Array): void {
    this.between(a, b);
    const squares = this.#squares;
    let total = 0;
    for (let d = 0; d < a.length; d++) total += squares[d];
    const r = Math.sqrt(5 * total);
    const decay = weight * this.#joint * Math.exp(-r);
    gradient[JOINT] += decay * (1 + r + (r * r) / 3);
    for (let d = 0; d < a.length; d++) {
      const near = 1 / (1 + this.#sharpness * squares[d]);
      const part = weight * this.#additive * near;
      gradient[ADDITIVE] += part;
      gradient[SHARPNESS] -= part * (1 - near);
      gradient[LENGTHS + d] += (5 / 3) * decay * (1 + r) * squares[d] + 2 * part * (1 - near);
    }
    if (a === b) gradient[NOISE] += weight * (this.noise - JITTER);
  }
}

/** The negative log posterior of the hyperparameters, less a constant, and its gradient (eq. 5.8-5.9). */
export function negativeLogPosterior(
  hyperparameters: Float64Array,
  isChoice: readonly boolean[],
  inputs: readonly Float64Array[],
  targets: Float64Array,
): { value: number; gradient: Float64Array } {
  const n = inputs.length;
  const kernel = new Kernel(hyperparameters, isChoice);
  const gradient = new Float64Array(hyperparameters.length);
  const factor = new Float64Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) factor[i * n + j] = kernel.between(inputs[i], inputs[j]);
    factor[i * n + i] += kernel.noise;
  }
  if (!factorizeInto(factor, n, factor)) return { value: Infinity, gradient };
  const weights = targets.slice();
  solve(factor, weights);
  let value = dot(weights, targets) / 2;
  const inverse = inverseFactorColumns(factor, n);
  for (let i = 0; i < n; i++) {
    value += Math.log(factor[i * n + i]);
    for (let j = 0; j <= i; j++) {
      let entry = -weights[i] * weights[j];
      for (let k = i; k < n; k++) entry += inverse[i * n + k] * inverse[j * n + k];
      kernel.addGradient(inputs[i], inputs[j], i === j ? entry / 2 : entry, gradient);
    }
  }
  for (const [k, at] of hyperparameters.entries()) {
    const { mean, deviation } = priorOf(k, isChoice.length);
    value += ((at - mean) / deviation) ** 2 / 2;
    gradient[k] += (at - mean) / deviation ** 2;
  }
  return { value, gradient };
}

/** The inverse of a lower triangle, column after column. */
function inverseFactorColumns(factor: Float64Array, n: number): Float64Array {
  const columns = new Float64Array(n * n);
  for (let j = 0; j < n; j++) {
    for (let i = j; i < n; i++) {
      let sum = i === j ? 1 : 0;
      for (let k = j; k < i; k++) sum -= factor[i * n + k] * columns[j * n + k];
      columns[j * n + i] = sum / factor[i * n + i];
    }
  }
  return columns;
}

/** Moves hyperparameters some steps towards their most probable values. */
export function fitHyperparameters(
  from: Float64Array,
  isChoice: readonly boolean[],
  inputs: readonly Float64Array[],
  targets: Float64Array,
  steps: number,
): Float64Array {
  const search = new Lbfgs(from);
  for (let step = 0; step < steps && !search.state.stalled; step++) {
    const { value, gradient } = negativeLogPosterior(search.state.trial, isChoice, inputs, targets);
    search.tell(value, gradient);
  }
  return search.state.x;
}

/** The posterior of several outputs that share a kernel, which grows by one point at a time (algorithm 2.1). */
export class GaussianProcess {
  readonly #inputs: Float64Array[] = [];
  /** The rows of the covariance's Cholesky factor L without their diagonal, the diagonal, and L⁻¹ times the outputs. */
  readonly #rows: Float64Array[] = [];
  readonly #diagonal: number[] = [];
  readonly #whitened: Float64Array[] = [];

  constructor(
    private readonly kernel: Kernel,
    private readonly outputs: number,
  ) {}

  /** Without `values` the point is taken to give its predicted means, which only lowers the variance around it. */
  add(input: Float64Array, values?: Float64Array): void {
    const { means, variance, row } = this.predict(input);
    const pivot = Math.sqrt(variance + (values ? this.kernel.noise : JITTER));
    this.#inputs.push(input);
    this.#rows.push(row);
    this.#diagonal.push(pivot);
    this.#whitened.push(means.map((mean, k) => (values ? (values[k] - mean) / pivot : 0)));
  }

  predict(input: Float64Array): { means: Float64Array; variance: number; row: Float64Array } {
    const row = new Float64Array(this.#inputs.length);
    const means = new Float64Array(this.outputs);
    for (let i = 0; i < row.length; i++) {
      row[i] = (this.kernel.between(input, this.#inputs[i]) - dot(this.#rows[i], row)) / this.#diagonal[i];
      addScaled(means, row[i], this.#whitened[i]);
    }
    return { means, variance: Math.max(this.kernel.variance - dot(row, row), 1e-12), row };
  }
}
