import { InputError, OptionError } from "../../../common/errors.js";
import { pickSettings } from "../../../optimize/option-schemas.js";
import { trainByDescent } from "./descent.js";
import { type Examples, hasGradient, objectiveFor } from "./losses.js";
import type { RunOptions, Trained } from "./run.js";
import { trainBySearch } from "./swarm.js";

export type { History, Trained } from "./run.js";

/** Finds a network's weights. An aborted run resolves too, with the best weights so far. */
export async function trainNetwork(examples: Examples, options: RunOptions): Promise<Trained> {
  const adapter = await options.gpu?.adapter();
  const trained = await dispatch(examples, options);
  if (Number.isFinite(trained.loss)) return adapter ? { ...trained, adapter } : trained;
  throw new InputError(
    `The loss was not a finite number for any of the ${trained.evaluations} sets of weights tried.`,
  );
}

async function dispatch(examples: Examples, options: RunOptions): Promise<Trained> {
  const { trainer: named = "auto", loss, range, seed, threads, signal, onProgress } = options;
  const objective = objectiveFor(examples, loss);
  const trainer = named === "auto" ? impliedTrainer(options, hasGradient(objective)) : named;
  if (trainer === "lbfgs" || trainer === "backprop") {
    if (hasGradient(objective)) return trainByDescent(trainer, objective.set, options);
    throw new OptionError("loss", `has no gradient for ${trainer} to follow: train with pso or qpso.`);
  }
  const countsMistakes = loss === "error-rate" || loss === "f1";
  if (named !== "auto" || !countsMistakes || range !== undefined)
    return trainBySearch(trainer, objective, options);
  // Among random weights a count of mistakes is nearly flat, so the swarm is warm-started from an L-BFGS fit.
  // A cost matrix is not: that fit makes so few mistakes in training that their costs would no longer matter.
  const { weights } = await trainNetwork(examples, { seed, threads, signal, onProgress });
  const trained = await trainBySearch(trainer, objective, options, new Float64Array(weights));
  return { ...trained, trainer: `lbfgs+${trained.trainer}` };
}

/** A setting that only some trainers read asks for one of them. */
export function impliedTrainer(
  options: Omit<RunOptions, "loss">,
  smooth: boolean,
): "backprop" | "qpso" | "pso" | "lbfgs" {
  if ((options.learningRate ?? options.momentum) !== undefined) return "backprop";
  if ((options.firstRotation ?? options.mutationProbability) !== undefined) return "qpso";
  const asksForSwarm = options.race || Object.keys(pickSettings(options)).length > 0;
  return asksForSwarm || !smooth ? "pso" : "lbfgs";
}
