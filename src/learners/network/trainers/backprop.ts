import { OptionError } from "../../../common/errors.js";
import { perWeight, type Shape } from "../shape.js";
import type { TrainerOptions } from "./options.js";

const LEARNING_RATE = 0.2;
const MOMENTUM = 0.9;
/** Momentum lets the loss rise for a while, but not to this many times its best. */
const BLOW_UP = 2;

/**
 * Gradient descent with momentum (Rumelhart, Hinton and Williams, 1986): Δw ← −η·∂E/∂w + β·Δw, then w ← w + Δw.
 * A rate that the user gives is kept. No single rate suits all data, so the default one is halved whenever the
 * loss diverges, and the descent goes on from its best weights.
 */
export class Backprop {
  readonly state: { trial: Float64Array; stalled: boolean };
  readonly #rates: Float64Array;
  readonly #momentum: number;
  readonly #isRateFixed: boolean;
  readonly #step: Float64Array;
  readonly #best: Float64Array;
  #bestLoss = Number.POSITIVE_INFINITY;

  constructor(start: Float64Array, shape: Shape, { learningRate, momentum = MOMENTUM }: TrainerOptions) {
    const rate = learningRate ?? LEARNING_RATE;
    const [hidden, output, bias] = typeof rate === "number" ? [rate, rate, rate] : rate;
    this.state = { trial: start.slice(), stalled: false };
    this.#rates = perWeight(shape, ({ isBias, isOutput }) => (isBias ? bias : isOutput ? output : hidden));
    this.#momentum = momentum;
    this.#isRateFixed = learningRate !== undefined;
    this.#step = new Float64Array(start.length);
    this.#best = start.slice();
  }

  tell(loss: number, gradient: Float64Array): void {
    const weights = this.state.trial;
    if (loss < this.#bestLoss) {
      this.#bestLoss = loss;
      this.#best.set(weights);
    } else if (this.#isRateFixed) {
      if (!Number.isFinite(loss))
        throw new OptionError("learningRate", "is too large: the loss grew without bound.");
    } else if (!(loss <= BLOW_UP * this.#bestLoss)) {
      this.#restartFromBest();
      return;
    }
    const step = this.#step;
    for (let i = 0; i < weights.length; i++) {
      step[i] = this.#momentum * step[i] - this.#rates[i] * gradient[i];
      weights[i] += step[i];
    }
  }

  #restartFromBest(): void {
    this.state.trial.set(this.#best);
    this.#step.fill(0);
    for (let i = 0; i < this.#rates.length; i++) this.#rates[i] /= 2;
  }
}
