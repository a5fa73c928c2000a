import { type Matrix, rowOf, takeRows, zeros } from "../../common/matrix.js";
import { encode } from "../../encoding/encoder.js";
import { forward } from "../../network/forward.js";
import type { Layer, Network } from "../../network/shape.js";
import type { Problem } from "../fit.js";
import { squaredError } from "../readout/penalty.js";
import { type Fold, makeFolds } from "../splits.js";
import { trainNetwork } from "../trainers/train-network.js";
import { type Candidate, climb, type Trial } from "./trial.js";

const T = (globalThis as any).T ?? {};
const FOLDS = 4;
const ITERATIONS = T.iter ?? 100;
/** A table with more encoded columns than this is left to the ridge readouts. */
export const MOST_NETWORK_INPUTS = 2000;

interface Design {
  /** Hidden units; with none the network is linear. */
  hidden: number;
  /** The decay times the number of cases: a prior's strength, which holds for any amount of data. */
  prior: number;
}

/** A feed-forward network on the plain columns, with the size and the decay that do best over folds. */
export async function networkView(trial: Trial): Promise<Candidate> {
  const { problem, validation, cases, wanted } = trial;
  const encoders = trial.columns();
  const inputs = encode(encoders, problem.dataset);
  const groups = new Int32Array(inputs.rows);
  if ("groups" in validation)
    for (const [g, members] of validation.groups.entries()) for (const i of members) groups[i] = g;
  const folds = "fold" in validation ? [validation.fold] : makeFolds({ ...problem, groups }, FOLDS);

  const tryOut = async (design: Design): Promise<{ heldOut: Matrix; error: number }> => {
    const outputs = zeros(inputs.rows, wanted.columns);
    for (const fold of folds) {
      const tried = forward(
        await fit(design, problem, inputs, fold.training),
        takeRows(inputs, fold.heldOut),
      );
      for (const [k, i] of fold.heldOut.entries()) rowOf(outputs, i).set(rowOf(tried, k));
    }
    const heldOut = takeRows(outputs, cases);
    return { heldOut, error: squaredError(heldOut, wanted) };
  };
  const choices = { prior: [0.1, 1, 10], hidden: problem.classes ? [0, 16, 64] : [4, 16, 64] };
  const { settings: design, result } = await climb({ hidden: 16, prior: 1 }, choices, tryOut, { rounds: 1 });

  const name =
    design.hidden === 0
      ? "logistic in the columns"
      : `feed-forward network with ${design.hidden} hidden units`;
  const grow = async (all: Problem, { training, heldOut: unseen }: Fold): Promise<Candidate> => {
    const many = encode(encoders, all.dataset);
    const network = await fit(design, all, many, training, 4 * ITERATIONS);
    const heldOut = forward(network, takeRows(many, unseen));
    return {
      name,
      encoders,
      network,
      heldOut,
      error: squaredError(heldOut, takeRows(all.targets, unseen)),
      grow,
    };
  };
  return { ...result, name, encoders, network: await fit(design, problem, inputs), grow };
}

async function fit(
  { hidden, prior }: Design,
  { targets, classes, seed, threads, signal }: Problem,
  inputs: Matrix,
  cases?: Int32Array,
  iterations: number = ITERATIONS,
): Promise<Network> {
  const output: Layer = { units: targets.columns, activation: classes ? "softmax" : "linear", bias: true };
  const layers: Layer[] =
    hidden > 0 ? [{ units: hidden, activation: T.act ?? "tanh", bias: true }, output] : [output];
  const shape = { inputs: inputs.columns, layers };
  const some = cases
    ? { inputs: takeRows(inputs, cases), targets: takeRows(targets, cases) }
    : { inputs, targets };
  const options = {
    trainer: "lbfgs",
    decay: prior / some.inputs.rows,
    iterations,
    seed,
    threads,
    signal,
  } as const;
  const { weights } = await trainNetwork({ shape, ...some }, options);
  signal?.throwIfAborted();
  return { ...shape, weights };
}
