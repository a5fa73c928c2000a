import { binary } from "./generated/gaussian.js";
import { POLYNOMIALS } from "./sampling.js";
import { integers, Staging } from "./staging.js";
import type { Workspace } from "./workspace.js";

interface Exports {
  drawNormal(generator: number, table: number, numbers: number, count: number): void;
  shape(n: number, samples: number, factor: number, draws: number, steps: number): void;
  accumulate(n: number, samples: number, steps: number, weights: number, covariance: number): void;
  average(n: number, samples: number, rows: number, weights: number, means: number): void;
}

/** A generation of normal samples, with the covariance that shapes them. */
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
  readonly #staging: Staging<
    "draws" | "steps" | "covariance" | "factor" | "weights" | "meanDraw" | "meanStep" | "generator" | "table"
  >;

  constructor(n: number, samples: number, hasCovariance: boolean, workspace: Workspace) {
    const stride = samples + (samples % 2);
    const shaped = hasCovariance ? n : 0;
    const lengths = [n * stride, shaped * stride, shaped * n, shaped * n, stride, n, n];
    const [draws, steps, covariance, factor, weights, meanDraw, meanStep] = Staging.zeros(lengths);
    const [generator, generatorBytes] = integers(8);
    const arrays = { draws, steps, covariance, factor, weights, meanDraw, meanStep };
    this.#staging = new Staging({ ...arrays, generator: generatorBytes, table: POLYNOMIALS }, workspace);
    this.#n = n;
    this.stride = stride;
    this.generator = generator;
    this.draws = draws;
    this.steps = hasCovariance ? steps : draws;
    this.covariance = covariance;
    this.factor = factor;
    this.weights = weights;
    this.meanDraw = meanDraw;
    this.meanStep = meanStep;
  }

  draw(): void {
    const staging = this.#staging;
    const kernels = staging.kernels<Exports>(binary);
    const draws = staging.addressOf("draws");
    kernels.drawNormal(staging.put("generator"), staging.put("table"), draws, this.draws.length);
    staging.take("generator");
    staging.take("draws");
    if (this.steps === this.draws) return;
    kernels.shape(this.#n, this.stride, staging.put("factor"), draws, staging.addressOf("steps"));
    staging.take("steps");
  }

  /** Takes the weighted sums of the draws and of the steps. */
  average(): void {
    const staging = this.#staging;
    const kernels = staging.kernels<Exports>(binary);
    const [draws, weights] = [staging.put("draws"), staging.put("weights")];
    const steps = this.steps === this.draws ? draws : staging.put("steps");
    kernels.average(this.#n, this.stride, draws, weights, staging.addressOf("meanDraw"));
    kernels.average(this.#n, this.stride, steps, weights, staging.addressOf("meanStep"));
    staging.take("meanDraw");
    staging.take("meanStep");
  }

  /** Adds the steps' weighted outer products to the covariance. */
  accumulate(): void {
    const staging = this.#staging;
    staging
      .kernels<Exports>(binary)
      .accumulate(
        this.#n,
        this.stride,
        staging.put("steps"),
        staging.put("weights"),
        staging.put("covariance"),
      );
    staging.take("covariance");
  }
}
