import { binary } from "./generated/gaussian.js";
import { POLYNOMIALS } from "./sampling.js";
import type { Workspace } from "./workspace.js";

interface Exports {
  drawNormal(generator: number, table: number, numbers: number, count: number): void;
  shape(n: number, samples: number, factor: number, draws: number, steps: number): void;
  accumulate(n: number, samples: number, steps: number, weights: number, covariance: number): void;
  average(n: number, samples: number, rows: number, weights: number, means: number): void;
}

/** A generation of normal samples in WebAssembly memory, with the covariance that shapes them. */
export class GaussianKernel {
  readonly generator: Int32Array;
  /** Standard normal numbers, one row of `stride` samples per coordinate. */
  readonly draws: Float64Array;
  /** The draws times the factor; the draws themselves where there is no covariance. */
  readonly steps: Float64Array;
  readonly stride: number;
  /** Lower triangles of n × n matrices, or empty. */
  readonly covariance: Float64Array;
  readonly factor: Float64Array;
  /** One per sample, for `accumulate` and `average`. */
  readonly weights: Float64Array;
  /** What `average` found, per coordinate. */
  readonly meanDraw: Float64Array;
  readonly meanStep: Float64Array;
  readonly #n: number;
  readonly #exports: Exports;
  readonly #table: number;

  constructor(n: number, samples: number, hasCovariance: boolean, workspace: Workspace) {
    const stride = samples + (samples % 2);
    this.#n = n;
    this.stride = stride;
    this.#exports = workspace.kernels<Exports>(binary);
    this.#table = workspace.store(POLYNOMIALS);
    const generator = workspace.allocate(32);
    const shaped = hasCovariance ? n : 0;
    const lengths = [n * stride, shaped * stride, shaped * n, shaped * n, stride, n, n];
    // The kernels may touch two numbers beyond an array's end.
    const addresses = lengths.map((length) => workspace.allocate(8 * (length + 2)));
    const arrays = addresses.map((at, k) => workspace.f64(at, lengths[k]));
    [this.draws, this.steps, this.covariance, this.factor, this.weights, this.meanDraw, this.meanStep] =
      arrays;
    if (!hasCovariance) this.steps = this.draws;
    this.generator = workspace.i32(generator, 8);
  }

  draw(): void {
    const { draws, steps, factor } = this;
    this.#exports.drawNormal(this.generator.byteOffset, this.#table, draws.byteOffset, draws.length);
    if (steps !== draws)
      this.#exports.shape(this.#n, this.stride, factor.byteOffset, draws.byteOffset, steps.byteOffset);
  }

  /** Takes the weighted sums of the draws and of the steps. */
  average(): void {
    const weights = this.weights.byteOffset;
    this.#exports.average(this.#n, this.stride, this.draws.byteOffset, weights, this.meanDraw.byteOffset);
    this.#exports.average(this.#n, this.stride, this.steps.byteOffset, weights, this.meanStep.byteOffset);
  }

  /** Adds the steps' weighted outer products to the covariance. */
  accumulate(): void {
    const { steps, weights, covariance } = this;
    this.#exports.accumulate(
      this.#n,
      this.stride,
      steps.byteOffset,
      weights.byteOffset,
      covariance.byteOffset,
    );
  }
}
