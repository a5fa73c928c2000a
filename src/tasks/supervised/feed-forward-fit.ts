import type { Fold } from "../../data/splits.js";
import type { TrainerRun } from "../../ensemble/problem.js";
import { forward } from "../../learners/network/forward.js";
import type { Layer, Network } from "../../learners/network/shape.js";
import { trainNetwork } from "../../learners/network/trainers/train-network.js";
import { type Matrix, takeRows } from "../../math/matrix.js";

export interface Hyperparameters {
  hidden: number;
  /** The decay times the number of cases: a prior's strength, which holds for any amount of data. */
  prior: number;
  iterations: number;
}

export interface NetworkData {
  inputs: Matrix;
  targets: Matrix;
  hasClasses: boolean;
  seed: number;
  threads: number;
  signal?: AbortSignal;
}

/** The outputs for the cases that a fold holds out. */
export async function tryOnFold(data: NetworkData, settings: Hyperparameters, fold: Fold): Promise<Matrix> {
  const [inputs, targets] = [data.inputs, data.targets].map((matrix) => takeRows(matrix, fold.training));
  const { network } = await fitFeedForward({ ...data, inputs, targets }, settings);
  return forward(network, takeRows(data.inputs, fold.heldOut));
}

export async function fitFeedForward(
  { inputs, targets, hasClasses, seed, threads, signal }: NetworkData,
  { hidden, prior, iterations }: Hyperparameters,
): Promise<{ network: Network; run: TrainerRun }> {
  const output: Layer = { units: targets.columns, activation: hasClasses ? "softmax" : "linear", bias: true };
  const layers: Layer[] = [{ units: hidden, activation: "tanh", bias: true }, output];
  const shape = { inputs: inputs.columns, layers };
  const options = {
    trainer: "lbfgs",
    decay: prior / inputs.rows,
    iterations,
    seed,
    threads,
    signal,
  } as const;
  const { weights, trainer, history } = await trainNetwork({ shape, inputs, targets }, options);
  signal?.throwIfAborted();
  return { network: { ...shape, weights }, run: { trainer, history: history.loss } };
}
