import { take } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { climb } from "../../ensemble/coordinate-search.js";
import type { Problem } from "../../ensemble/problem.js";
import { encode } from "../../features/encoder.js";
import { forward } from "../../learners/network/forward.js";
import type { Layer } from "../../learners/network/shape.js";
import { trainNetwork } from "../../learners/network/trainers/train-network.js";
import { squaredError } from "../../learners/ridge/penalty.js";
import { type Matrix, rowOf, spreadCases, takeRows, zeros } from "../../math/matrix.js";
import type { Candidate, Trial } from "./validation.js";

const FOLDS = 4;
const PRIORS = [0.1, 1, 10];
/** Quantities have their linear model in the ridge readout. */
const HIDDEN = { classes: [0, 16, 64], quantities: [4, 16, 64] };
const MOST_TO_CHOOSE_ON = 12_000;
/** More cases can tell finer fits apart, and so repay more iterations. */
const ITERATIONS = { few: 100, many: 300 };
const MANY_CASES = 3000;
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
  const encoders = trial.columns();
  const choose = async (
    problem: Problem,
    folds: Fold[],
    cases: Int32Array,
    start: Design,
  ): Promise<Candidate> => {
    const inputs = encode(encoders, problem.dataset);
    const tryOut = async (design: Design): Promise<{ heldOut: Matrix; error: number }> => {
      const outputs = zeros(inputs.rows, problem.targets.columns);
      for (const { training, heldOut } of folds) {
        const tried = forward(
          (await fit(design, problem, inputs, training)).network,
          takeRows(inputs, heldOut),
        );
        for (const [k, i] of heldOut.entries()) rowOf(outputs, i).set(rowOf(tried, k));
      }
      const heldOut = takeRows(outputs, cases);
      return { heldOut, error: squaredError(heldOut, takeRows(problem.targets, cases)) };
    };
    const choices = { prior: PRIORS, hidden: problem.classes ? HIDDEN.classes : HIDDEN.quantities };
    const { settings: design, result } = await climb(start, choices, tryOut, { rounds: 1 });
    return {
      ...result,
      name:
        design.hidden > 0
          ? `feed-forward network with ${design.hidden} hidden units`
          : "logistic in the columns",
      encoders,
      ...(await fit(design, problem, inputs)),
      grow: (all, { training, heldOut }) => {
        const some = take(training, spreadCases(training.length, MOST_TO_CHOOSE_ON));
        return choose(all, [{ training: some, heldOut }], heldOut, design);
      },
    };
  };
  return choose(trial.problem, trial.folds(FOLDS), trial.cases, { hidden: 16, prior: 1 });
}

async function fit(
  { hidden, prior }: Design,
  { targets, classes, seed, threads, signal }: Problem,
  inputs: Matrix,
  cases?: Int32Array,
): Promise<Pick<Candidate, "network" | "run">> {
  const output: Layer = { units: targets.columns, activation: classes ? "softmax" : "linear", bias: true };
  const layers: Layer[] = hidden > 0 ? [{ units: hidden, activation: "tanh", bias: true }, output] : [output];
  const shape = { inputs: inputs.columns, layers };
  const some = cases
    ? { inputs: takeRows(inputs, cases), targets: takeRows(targets, cases) }
    : { inputs, targets };
  const iterations = inputs.rows > MANY_CASES ? ITERATIONS.many : ITERATIONS.few;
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
