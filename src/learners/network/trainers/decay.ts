import type { LossAndGradient } from "../gradient.js";
import type { TrainingSet } from "../layout.js";
import { type Activation, outputLayer } from "../shape.js";
import type { TrainerOptions } from "./options.js";

/** A decay of `fixed + perError·error`, where the error is the loss before its penalty. */
export interface Decay {
  fixed: number;
  perError: number;
}

/** With more than this, a handful of cases would get weights of zero. */
const MOST_PER_ERROR = 0.1;
const TYPICAL_ERROR = 0.1;

/**
 * As a prior on the weights, decay counts for less with every case and for more with noisier targets.
 * A quantity's noise may be anything from nil to its whole variance, and the error estimates it.
 */
function defaultDecay(output: Activation, cases: number): Decay {
  return { fixed: 0.05 / cases, perError: output === "linear" ? Math.min(5 / cases, MOST_PER_ERROR) : 0 };
}

/** The gradient trainers' default as one number, which swarms can be given too. */
export function usualDecay(output: Activation, cases: number): number {
  const { fixed, perError } = defaultDecay(output, cases);
  return fixed + perError * TYPICAL_ERROR;
}

export function decayFor({ shape, inputs }: TrainingSet, { decay, targetLoss }: TrainerOptions): Decay {
  // A penalty that the user did not ask for could keep the loss from ever reaching their target.
  if (decay !== undefined || targetLoss !== undefined) return { fixed: decay ?? 0, perError: 0 };
  return defaultDecay(outputLayer(shape).activation, inputs.rows);
}

/**
 * What L-BFGS adds at an iteration when it aims for a target without decay. Left alone, its long early
 * steps saturate the sigmoids and it stalls short. This soon fades, and no reported loss counts it.
 */
export function fadingDecay(cases: number, iteration: number): Decay {
  return { fixed: (0.5 / cases) * 0.9 ** iteration, perError: 0 };
}

/** Adds ½·decay·‖weights‖² to the loss, and its derivatives to the gradient, in place. */
export function withDecay(
  { loss, gradient }: LossAndGradient,
  weights: Float64Array,
  { fixed, perError }: Decay,
): LossAndGradient {
  let squares = 0;
  for (let i = 0; i < weights.length; i++) squares += weights[i] * weights[i];
  const decay = fixed + perError * loss;
  const scale = 1 + 0.5 * perError * squares;
  for (let i = 0; i < weights.length; i++) gradient[i] = scale * gradient[i] + decay * weights[i];
  return { loss: loss + 0.5 * decay * squares, gradient };
}
