import * as v from "valibot";
import { finite, nonNegative, numberWhere, positive, wholeNumber } from "../../../common/options.js";
import { type EntriesFor, ownMethodSchema, settingsEntries } from "../../../optimize/option-schemas.js";
import { LOSS_NAMES, type LossFunction, TRAINER_NAMES, type TrainerOptions } from "./options.js";

/** Far beyond any useful weight, and far from overflowing the kernels' 32-bit sums. */
const LARGEST_WEIGHT = 1e6;
const limit = numberWhere((n) => Math.abs(n) <= LARGEST_WEIGHT, `within ±${LARGEST_WEIGHT}`);
const interval = v.pipe(
  v.strictTuple([limit, limit]),
  v.check(([lower, upper]) => lower <= upper, "[lower, upper] in that order"),
);

/** The trainers' options, as entries to spread into a schema. */
export const trainerEntries = {
  trainer: v.optional(
    v.union(
      [v.picklist(TRAINER_NAMES), ownMethodSchema],
      `one of ${TRAINER_NAMES.join(", ")}, or an optimiser with ask() and tell(costs)`,
    ),
  ),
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
  targetLoss: v.optional(finite),
  learningRate: v.optional(
    v.union([positive, v.strictTuple([nonNegative, nonNegative, nonNegative])], "a number above 0, or three"),
  ),
  momentum: v.optional(numberWhere((n) => n >= 0 && n < 1, "a number from 0 to below 1")),
  decay: v.optional(nonNegative),
  range: v.optional(
    v.union(
      [v.pipe(positive, limit), v.array(v.union([v.pipe(nonNegative, limit), interval]))],
      "a number above 0, or a list with a number or [lower, upper] for each weight",
    ),
  ),
  race: v.optional(v.boolean("true or false")),
  ...settingsEntries,
} satisfies EntriesFor<TrainerOptions>;
