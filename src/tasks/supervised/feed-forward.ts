import { take } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { heldOutBy } from "../../data/splits.js";
import { coordinateSearch } from "../../ensemble/coordinate-search.js";
import { networkMember } from "../../ensemble/member.js";
import type { Problem, TrainerRun } from "../../ensemble/problem.js";
import type { Candidate } from "../../ensemble/select.js";
import type { Encoder } from "../../features/encoder.js";
import { encode, encodedWidth } from "../../features/encoder.js";
import { forward } from "../../learners/network/forward.js";
import type { Layer, Network } from "../../learners/network/shape.js";
import { trainNetwork } from "../../learners/network/trainers/train-network.js";
import { joinRows, type Matrix, spreadCases, takeRows } from "../../math/matrix.js";
import { DEFAULTS } from "./defaults.js";
import type { Refittable, Scored, Validation } from "./validation.js";
import { scoreFolds } from "./validation.js";

const MOST_TO_CHOOSE_ON = 12_000;
/** A table with more encoded columns than this is left to ridge regression. */
const MOST_INPUTS = 2000;

interface Hyperparameters {
  hidden: number;
  /** The decay times the number of cases: a prior's strength, which holds for any amount of data. */
  prior: number;
  iterations: number;
}

/** A feed-forward network on the plain columns, with the size and the decay that do best over folds. */
export const feedForward: Candidate<Validation, Refittable> = {
  applies(validation) {
    const inputs = encodedWidth(validation.columns());
    return inputs > 0 && inputs <= MOST_INPUTS;
  },
  fit(validation, earlier) {
    const { problem, cases } = validation;
    const { folds, start } = DEFAULTS.network;
    return search(
      validation.columns(),
      problem,
      validation.folds(folds),
      cases,
      start,
      (first) => validation.lag(first, earlier) < 1,
    );
  },
};

async function search(
  encoders: Encoder[],
  problem: Problem,
  folds: Fold[],
  cases: Int32Array,
  start: Hyperparameters,
  promising: (first: Scored) => boolean,
): Promise<Refittable> {
  const inputs = encode(encoders, problem.dataset);
  const tryOut = async (settings: Hyperparameters): Promise<Scored> => {
    const outputs: Matrix[] = [];
    for (const { training, heldOut } of folds) {
      const { network } = await fit(settings, problem, inputs, training);
      outputs.push(forward(network, takeRows(inputs, heldOut)));
    }
    return scoreFolds(problem, folds, joinRows(outputs), cases);
  };
  const { settings, result } = await coordinateSearch(start, DEFAULTS.networkGrid, tryOut, 1, promising);
  const { network, run } = await fit(settings, problem, inputs);
  // More cases support a longer fit, which the search on a sample cannot show.
  const iterations =
    2 * (promising(result) ? Math.max(...DEFAULTS.networkGrid.iterations) : settings.iterations);
  const name = `feed-forward network with ${settings.hidden} hidden units`;
  return {
    ...result,
    members: [networkMember(name, encoders, network)],
    run,
    refit(all, wholeFolds) {
      const some = wholeFolds.map(({ training, heldOut }) => ({
        training: take(training, spreadCases(training.length, MOST_TO_CHOOSE_ON)),
        heldOut,
      }));
      return search(encoders, all, some, heldOutBy(some), { ...settings, iterations }, () => false);
    },
  };
}

async function fit(
  { hidden, prior, iterations }: Hyperparameters,
  { targets, classes, seed, threads, signal }: Problem,
  inputs: Matrix,
  cases?: Int32Array,
): Promise<{ network: Network; run: TrainerRun }> {
  const output: Layer = { units: targets.columns, activation: classes ? "softmax" : "linear", bias: true };
  const layers: Layer[] = [{ units: hidden, activation: "tanh", bias: true }, output];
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
  const { weights, trainer, history } = await trainNetwork({ shape, ...some }, options);
  signal?.throwIfAborted();
  return { network: { ...shape, weights }, run: { trainer, history: history.loss } };
}
