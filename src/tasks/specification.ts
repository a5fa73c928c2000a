import { OptionError } from "../common/errors.js";
import type { Watch } from "../common/progress.js";
import type { BasisName } from "../features/basis/basis.js";
import type { Value } from "../features/targets/decoder.js";
import type { GpuSession } from "../kernels/gpu/session.js";
import type { Activation } from "../learners/network/shape.js";
import type { TrainerOptions } from "../learners/network/trainers/options.js";
import type { Method } from "../optimize/samplers/registry.js";
import type { Settings } from "../optimize/settings.js";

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

/** The options that describe one process or feed-forward network, and its trainer. */
export interface NetworkOptions extends Omit<TrainerOptions, "loss"> {
  /** The units of each hidden layer. An empty list, or 0, gives a linear model. */
  hidden?: number | number[];
  /** Of the hidden layers: logsig by default. */
  activation?: Activation;
  /** For classes: softmax by default. */
  outputActivation?: "softmax" | "logsig" | "linear";
  /** What a process network expands curves in: Legendre polynomials by default. */
  basis?: BasisName;
  /** The basis functions for each channel. */
  basisSize?: number;
  /** Use the fewest basis functions whose RMS error is at most this fraction of the readings' standard deviation. */
  basisTolerance?: number;
  /** A name, the costs of mistakes (as a matrix, in the order of the labels), or a function. */
  loss?: Exclude<TrainerOptions["loss"], (outputs: never) => number> | Costs | Loss;
}

export interface NetworkSpecification extends NetworkOptions {
  kind: "network";
  /** By default a process network on curves, and a feed-forward one on a table. */
  architecture?: "process" | "feedforward";
  hidden?: number[];
  /** Present if the swarm's losses are found on the GPU. */
  gpu?: GpuSession;
}

/** The swarm that tunes a compact layer. */
export type Tuner = Settings & { method: Method; iterations?: number };

export const TREE_LOSSES = ["squared", "absolute"] as const;

export interface EnsembleSpecification {
  kind: "ensemble";
  /** The names of the candidates to try. By default, all. */
  candidates?: string[];
  /** Makes the sliding layer compact. */
  neurons?: number;
  tuner?: Tuner;
  /** For boosted trees alone: the loss on quantities, and the most trees. */
  loss?: (typeof TREE_LOSSES)[number];
  iterations?: number;
}

/** The training options, checked and resolved once. It is plain data but for what `ownCodeOf` gives. */
export interface Specification extends Watch {
  model: EnsembleSpecification | NetworkSpecification;
  /** The first option that chose the model or its costs. Absent for the default model. */
  chosenBy?: string;
  /** The costs by which an ensemble decides. A network is trained on them instead, as its `loss`. */
  costs?: Costs | number[][];
  falseAlarmRate?: number;
  folds: number;
  calibrate: boolean;
  seed: number;
  threads: number;
}

/** What cannot be sent to another thread: the user's own trainer or loss, and the job's GPU. */
export function ownCodeOf({ model }: Specification): {
  trainer?: Exclude<Method, string>;
  loss?: Loss;
  gpu?: GpuSession;
} {
  const { trainer, loss, gpu } =
    model.kind === "network" ? model : { trainer: model.tuner?.method, loss: undefined, gpu: undefined };
  return {
    ...(trainer !== undefined && typeof trainer !== "string" && { trainer }),
    ...(typeof loss === "function" && { loss }),
    ...(gpu && { gpu }),
  };
}

/** Whether the trainer is one optimiser object, which would carry what it had learned from one fit into the next. */
export function fitsOnlyOnce(specification: Specification): boolean {
  return typeof ownCodeOf(specification).trainer === "object";
}

export function checkRefittable(specification: Specification, use: string): void {
  if (!fitsOnlyOnce(specification)) return;
  throw new OptionError(
    "trainer",
    `must be a function or class to be ${use}, since each fit needs an optimiser of its own.`,
  );
}
