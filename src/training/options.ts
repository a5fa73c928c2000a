import * as v from "valibot";
import { callback, finite, numberWhere, oneOf, parseOptions, seed, wholeNumber } from "../common/options.js";
import type { Watch } from "../common/progress.js";
import { freshSeed } from "../common/random.js";
import { TASKS } from "../data/targets.js";
import { windowEntries } from "../data/windows/options.js";
import { BASES, MAX_BASIS_SIZE } from "../features/basis/basis.js";
import { ACTIVATIONS } from "../learners/network/shape.js";
import { trainerEntries } from "../learners/network/trainers/option-schemas.js";
import { LOSS_NAMES } from "../learners/network/trainers/options.js";
import type { Value } from "../model/predict.js";
import { defaultThreads } from "../parallel/pool.js";
import { alarmRate } from "../tasks/novelty/task.js";

export const MODELS = ["auto", "process", "sliding", "feedforward"] as const;
export const OUTPUT_ACTIVATIONS = ["softmax", "logsig", "linear"] as const;

/**
 * A loss of your own, to minimise. It is given the training cases' predictions and targets as labels,
 * numbers or arrays, in your units, and for classes each case's probabilities.
 */
export type Loss = {
  // As a method, it also accepts functions that declare narrower values, such as numbers.
  loss(predictions: Value[], targets: Value[], probabilities: number[][]): number;
}["loss"];

/** The cost of each mistake, as `costs[actual][predicted]`. A mistake not listed costs 1. */
export type Costs = Record<string, Record<string, number>>;

const isRecordOf = (test: (entry: unknown) => boolean) => (value: unknown) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && Object.values(value).every(test);

const units = wholeNumber(1, 100_000);

/** The options that describe one network, and so leave `auto` nothing to choose. */
const networkEntries = {
  /** The units of each hidden layer. An empty list, or 0, gives a linear model. */
  hidden: v.optional(
    v.pipe(
      v.union([wholeNumber(0), v.array(v.number())], "a list of layer sizes"),
      v.transform((sizes) => (`${sizes}` === "0" ? [] : [sizes].flat())),
      v.array(units),
    ),
  ),
  activation: v.optional(oneOf(ACTIVATIONS)),
  /** For classes. */
  outputActivation: v.optional(oneOf(OUTPUT_ACTIVATIONS)),
  basis: v.optional(oneOf(BASES)),
  basisSize: v.optional(wholeNumber(1, MAX_BASIS_SIZE)),
  /** Use the fewest basis functions whose RMS error is at most this share of the readings' spread. */
  basisTolerance: v.optional(numberWhere((n) => n > 0 && n < 1, "a number between 0 and 1")),
  ...trainerEntries,
  loss: v.optional(
    v.union(
      [
        v.picklist(LOSS_NAMES),
        v.array(v.array(finite)),
        v.custom<Costs>(isRecordOf(isRecordOf(Number.isFinite))),
        callback<Loss>(),
      ],
      `one of ${LOSS_NAMES.join(", ")}, the costs of mistakes, or a function`,
    ),
  ),
};

export const optionsSchema = v.strictObject({
  task: v.optional(oneOf(TASKS)),
  ...windowEntries,
  /** With a window: the channel to predict. */
  target: v.optional(v.string("a channel's name")),
  /** For the task novelty: the share of healthy cases that may be called novel, 0.05 by default. */
  falseAlarmRate: v.optional(alarmRate),
  model: v.optional(oneOf(MODELS), "auto"),
  ...networkEntries,
  /** A compact model of at most this many sliding neurons. */
  neurons: v.optional(wholeNumber(1, 4096)),
  folds: v.optional(wholeNumber(2, 100), 5),
  /** False saves the refits from which a network learns its probabilities and intervals. */
  calibrate: v.optional(v.boolean("true or false"), true),
  seed: v.optional(seed, freshSeed),
  threads: v.optional(wholeNumber(1, 1024), defaultThreads),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
  onProgress: v.optional(callback<NonNullable<Watch["onProgress"]>>()),
});

export type TrainOptions = v.InferInput<typeof optionsSchema>;
/** The options once checked, with their defaults. */
export type TrainSettings = v.InferOutput<typeof optionsSchema>;

export function settingsOf(options: TrainOptions): TrainSettings {
  return parseOptions(optionsSchema, options);
}

/** Those of `networkEntries` that were given. */
export function givenNetworkOptions(settings: TrainSettings): string[] {
  return (Object.keys(networkEntries) as (keyof typeof networkEntries)[]).filter(
    (option) => settings[option] !== undefined && settings[option] !== "auto" && settings[option] !== false,
  );
}

export const OPTION_NAMES: string[] = Object.keys(optionsSchema.entries);
