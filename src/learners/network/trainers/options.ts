import * as v from "valibot";
import { finite, nonNegative, numberWhere, positive, wholeNumber } from "../../../common/options.js";
import type { Matrix } from "../../../math/matrix.js";
import { METHOD_NAMES, ownMethodSchema } from "../../../optimize/methods.js";
import { settingsEntries } from "../../../optimize/settings.js";

/** The minimiser's methods all train networks, through their losses alone. */
export const TRAINER_NAMES = [...new Set(["auto", "lbfgs", "backprop", ...METHOD_NAMES] as const)];
export const LOSS_NAMES = ["squared", "cross-entropy", "error-rate", "f1"] as const;

/** Takes the network's outputs, one row per case. Lower is better. */
export type LossFunction = (outputs: Matrix) => number;

/** Far beyond any useful weight, and far from overflowing the kernels' 32-bit sums. */
const LARGEST_WEIGHT = 1e6;
const limit = numberWhere((n) => Math.abs(n) <= LARGEST_WEIGHT, `within ±${LARGEST_WEIGHT}`);
const interval = v.pipe(
  v.strictTuple([limit, limit]),
  v.check(([lower, upper]) => lower <= upper, "[lower, upper] in that order"),
);

/** The trainers' options, as entries to spread into a schema. A trainer reads those that apply to it. */
export const trainerEntries = {
  trainer: v.optional(
    v.union(
      [v.picklist(TRAINER_NAMES), ownMethodSchema],
      `one of ${TRAINER_NAMES.join(", ")}, or an optimiser with ask() and tell(costs)`,
    ),
  ),
  /** A matrix holds costs[actual][predicted], in the order of the outputs. */
  loss: v.optional(
    v.union(
      [
        v.picklist(LOSS_NAMES),
        v.array(v.array(finite)),
        v.custom<LossFunction>((loss) => typeof loss === "function"),
      ],
      `one of ${LOSS_NAMES.join(", ")}, a matrix of costs or a function`,
    ),
  ),
  iterations: v.optional(wholeNumber(1)),
  maxEvaluations: v.optional(wholeNumber(1)),
  /** Training stops once the loss is this low. */
  targetLoss: v.optional(finite),
  /** One for all weights, or one each for the hidden layers' weights, the output layer's and the biases. */
  learningRate: v.optional(
    v.union([positive, v.strictTuple([nonNegative, nonNegative, nonNegative])], "a number above 0, or three"),
  ),
  momentum: v.optional(numberWhere((n) => n >= 0 && n < 1, "a number from 0 to below 1")),
  /** Adds ½·decay·‖weights‖² to the loss. */
  decay: v.optional(nonNegative),
  /** Where swarms search and gradient trainers start. A number r stands for [−r, r]. */
  range: v.optional(
    v.union(
      [v.pipe(positive, limit), v.array(v.union([v.pipe(nonNegative, limit), interval]))],
      "a number above 0, or a list with a number or [lower, upper] for each weight",
    ),
  ),
  race: v.optional(v.boolean("true or false")),
  ...settingsEntries,
};

export type TrainerOptions = v.InferOutput<v.ObjectSchema<typeof trainerEntries, undefined>>;
