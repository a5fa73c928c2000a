import { binary } from "./generated/gaussian.js";
import { POLYNOMIALS } from "./sampling.js";
import { integers, Staging } from "./staging.js";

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

  constructor(n: number, samples: number, hasCovariance: boolean) {
    const stride = samples + (samples % 2);
    const shaped = hasCovariance ? n : 0;
    const lengths = [n * stride, shaped * stride, shaped * n, shaped * n, stride, n, n];
    const [draws, steps, covariance, factor, weights, meanDraw, meanStep] = Staging.zeros(lengths);
    const [generator, generatorBytes] = integers(8);
    const arrays = { draws, steps, covariance, factor, weights, meanDraw, meanStep };
    this.#staging = new Staging(binary, { ...arrays, generator: generatorBytes, table: POLYNOMIALS });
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
    const count = this.draws.length;
    staging.call(
      "drawNormal",
      ["generator", "table", "draws", count],
      ["generator", "table"],
      ["generator", "draws"],
    );
    if (this.steps === this.draws) return;
    // The draws are still in the scratch.
    staging.call("shape", [this.#n, this.stride, "factor", "draws", "steps"], ["factor"], ["steps"]);
  }

  /** Takes the weighted sums of the draws and of the steps. */
  average(): void {
    const staging = this.#staging;
    const steps = this.steps === this.draws ? "draws" : "steps";
    staging.call(
      "average",
      [this.#n, this.stride, "draws", "weights", "meanDraw"],
      ["draws", "weights"],
      ["meanDraw"],
    );
    staging.call("average", [this.#n, this.stride, steps, "weights", "meanStep"], [steps], ["meanStep"]);
  }

  /** Adds the steps' weighted outer products to the covariance. */
  accumulate(): void {
    const inputs = ["steps", "weights", "covariance"] as const;
    this.#staging.call("accumulate", [this.#n, this.stride, ...inputs], inputs, ["covariance"]);
  }
}
