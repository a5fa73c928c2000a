import type { Matrix } from "../../../math/matrix.js";
import { METHOD_NAMES, type Method, samplerKind } from "../../../optimize/samplers/registry.js";
import type { Settings } from "../../../optimize/settings.js";

/** The minimiser's generational methods all train networks, through their losses alone. */
const SEARCH_TRAINERS = METHOD_NAMES.filter((name) => samplerKind(name).startMethod);
export const TRAINER_NAMES = [...new Set(["auto", "lbfgs", "backprop", ...SEARCH_TRAINERS] as const)];
export const LOSS_NAMES = ["squared", "cross-entropy", "error-rate", "f1"] as const;

/** Takes the network's outputs, one row per case. Lower is better. */
export type LossFunction = (outputs: Matrix) => number;

/** How a network's weights are found. A trainer reads the options that apply to it. */
export interface TrainerOptions extends Settings {
  /** A gradient method, one of the minimiser's methods or your own. "auto" chooses by the other options. */
  trainer?: "lbfgs" | "backprop" | Method | undefined;
  /** A matrix holds costs[actual][predicted], in the order of the outputs. */
  loss?: (typeof LOSS_NAMES)[number] | number[][] | LossFunction | undefined;
  /** The most iterations: gradient steps, or moves of a swarm. */
  iterations?: number | undefined;
  /** The most evaluations of the loss. */
  maxEvaluations?: number | undefined;
  /** Training stops once the loss is this low. */
  targetLoss?: number | undefined;
  /** One for all weights, or one each for the hidden layers' weights, the output layer's and the biases. */
  learningRate?: number | [number, number, number] | undefined;
  /** The fraction of its last step that backpropagation repeats. */
  momentum?: number | undefined;
  /** Adds ½·decay·‖weights‖² to the loss. */
  decay?: number | undefined;
  /** Where swarms search and gradient trainers start. A number r stands for [−r, r]. */
  range?: number | (number | [number, number])[] | undefined;
  /** A swarm stops evaluating a particle once it is clearly worse than the best. */
  race?: boolean | undefined;
}
