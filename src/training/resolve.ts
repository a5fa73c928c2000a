// Checks the training options, and decides once what model they ask for.

import * as v from "valibot";
import { OptionError, option } from "../common/errors.js";
import { callback, finite, numberWhere, oneOf, parseOptions, seed, wholeNumber } from "../common/options.js";
import type { Watch } from "../common/progress.js";
import { freshSeed } from "../common/random.js";
import { windowEntries } from "../data/windows/plan.js";
import { BASES, MAX_BASIS_SIZE } from "../features/basis/basis.js";
import { ACTIVATIONS } from "../learners/network/shape.js";
import { trainerEntries } from "../learners/network/trainers/option-schemas.js";
import { LOSS_NAMES } from "../learners/network/trainers/options.js";
import { pickSettings, settingsEntries } from "../optimize/option-schemas.js";
import { defaultThreads } from "../parallel/workers.js";
import {
  type Costs,
  type EnsembleSpecification,
  type Loss,
  type NetworkOptions,
  type Specification,
  TREE_LOSSES,
  type Tuner,
} from "../tasks/specification.js";
import { TASK_NAMES } from "../tasks/tasks.js";
import { onGpu } from "./device.js";
import { DEVICES, MODELS, type TrainOptions } from "./options.js";

export const OUTPUT_ACTIVATIONS = ["softmax", "logsig", "linear"] as const;
/** These say only when to stop, so alone they do not ask for a network. */
const BUDGET_OPTIONS = ["iterations", "maxEvaluations", "targetLoss"];
/** The options of the swarm that may tune a compact model. */
const TUNING_OPTIONS = ["trainer", "iterations", ...Object.keys(settingsEntries)];

const isRecordOf = (test: (entry: unknown) => boolean) => (value: unknown) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && Object.values(value).every(test);
const openFraction = numberWhere((n) => n > 0 && n < 1, "a number between 0 and 1");

const networkEntries = {
  hidden: v.optional(
    v.pipe(
      v.union([wholeNumber(0), v.array(v.number())], "a list of layer sizes"),
      v.transform((sizes) => (`${sizes}` === "0" ? [] : [sizes].flat())),
      v.array(wholeNumber(1, 100_000)),
    ),
  ),
  activation: v.optional(oneOf(ACTIVATIONS)),
  outputActivation: v.optional(oneOf(OUTPUT_ACTIVATIONS)),
  basis: v.optional(oneOf(BASES)),
  basisSize: v.optional(wholeNumber(1, MAX_BASIS_SIZE)),
  basisTolerance: v.optional(openFraction),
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
} satisfies Record<keyof NetworkOptions, unknown>;

export const trainSchema = v.strictObject({
  task: v.optional(oneOf(TASK_NAMES)),
  ...windowEntries,
  target: v.optional(v.union([v.string(), v.array(v.string())], "a channel's name or an array of them")),
  falseAlarmRate: v.optional(openFraction),
  model: v.optional(oneOf(MODELS), "auto"),
  ...networkEntries,
  neurons: v.optional(wholeNumber(1, 4096)),
  folds: v.optional(wholeNumber(2, 100), 5),
  calibrate: v.optional(v.boolean("true or false"), true),
  seed: v.optional(seed, freshSeed),
  threads: v.optional(wholeNumber(1, 1024), defaultThreads),
  device: v.optional(oneOf(DEVICES)),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
  onProgress: v.optional(callback<NonNullable<Watch["onProgress"]>>()),
} satisfies Record<keyof TrainOptions, unknown>);

type Checked = v.InferOutput<typeof trainSchema>;

export function resolveOptions(options: TrainOptions): Specification {
  const checked = parseOptions(trainSchema, options);
  const specification = specificationOf(checked);
  return checked.device === "gpu" ? onGpu(specification) : specification;
}

function specificationOf(checked: Checked): Specification {
  const { model, neurons, falseAlarmRate, folds, calibrate, seed, threads, signal, onProgress } = checked;
  const network = Object.fromEntries(
    Object.keys(networkEntries).map((name) => [name, checked[name as keyof Checked]]),
  );
  const named = Object.keys(network).filter(
    (name) => ![undefined, "auto", false].includes(network[name] as never),
  );
  const chosenBy = model === "auto" ? (neurons ? "neurons" : named[0]) : "model";
  // Costs alone do not ask for a network.
  const isNetwork =
    model === "process" || model === "feedforward" || (model === "auto" && !neurons && named.length > 1);
  const costs = typeof checked.loss === "object" && !isNetwork ? checked.loss : undefined;
  const given = named.filter((name) => !(costs && name === "loss"));
  const shared = { chosenBy, costs, falseAlarmRate, folds, calibrate, seed, threads, signal, onProgress };
  if (model === "process" || model === "feedforward") {
    if (neurons)
      throw new OptionError(
        "neurons",
        `counts sliding neurons; give a network's size with ${option("hidden")}.`,
      );
    return { ...shared, model: { kind: "network", architecture: model, ...network } };
  }
  if (model === "trees") return { ...shared, model: treesOf(checked, neurons ? ["neurons"] : given) };
  if (model === "auto" && !neurons && given.length > 0) {
    if (given.every((name) => BUDGET_OPTIONS.includes(name))) {
      throw new OptionError(
        given[0],
        `limits a network's training, and the default model has no such limit: leave it out, or add ${option("model")} or ${option("trainer")}.`,
      );
    }
    return { ...shared, model: { kind: "network", ...network } };
  }
  const stray = given.find((name) => !neurons || !TUNING_OPTIONS.includes(name));
  if (stray && TUNING_OPTIONS.includes(stray))
    throw new OptionError(stray, `tunes sliding neurons only with ${option("neurons")}.`);
  if (stray)
    throw new OptionError(stray, `does not apply to sliding neurons; use ${option("model", "process")}.`);
  if (!neurons)
    return { ...shared, model: { kind: "ensemble", candidates: model === "auto" ? undefined : [model] } };
  const candidates = model === "auto" ? ["linear", "compact", "tunedLinear"] : ["compact"];
  return { ...shared, model: { kind: "ensemble", candidates, neurons, tuner: tunerOf(checked) } };
}

function treesOf(checked: Checked, given: string[]): EnsembleSpecification {
  const loss = given.includes("loss") ? checked.loss : undefined;
  const stray = given.find((name) => name !== "loss" && name !== "iterations");
  if (stray) throw new OptionError(stray, `does not apply to ${option("model", "trees")}.`);
  if (loss !== undefined && !v.is(v.picklist(TREE_LOSSES), loss))
    throw new OptionError("loss", `must be ${TREE_LOSSES.join(" or ")} for ${option("model", "trees")}.`);
  return { kind: "ensemble", candidates: ["trees"], loss, iterations: checked.iterations };
}

function tunerOf(checked: Checked): Tuner | undefined {
  const { trainer = "auto", iterations } = checked;
  if (trainer === "lbfgs" || trainer === "backprop")
    throw new OptionError(
      "trainer",
      `cannot be ${trainer} for sliding neurons, which have no gradient: use pso or qpso.`,
    );
  if (trainer !== "auto") return { ...pickSettings(checked), method: trainer, iterations };
  if (iterations === undefined) return undefined;
  throw new OptionError(
    "iterations",
    `needs ${option("trainer", "pso")} or qpso to apply to sliding neurons.`,
  );
}
