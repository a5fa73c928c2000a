import { InputError, OptionError } from "../../common/errors.js";
import { trainByDescent } from "./descent.js";
import { type Examples, hasGradient, objectiveFor } from "./losses.js";
import type { RunOptions, Trained } from "./run.js";
import { trainBySearch } from "./swarm.js";

export type { History, StopReason, Trained } from "./run.js";

/** Finds a network's weights. An aborted run resolves too, with the best weights so far. */
export async function trainNetwork(examples: Examples, options: RunOptions): Promise<Trained> {
  const trained = await dispatch(examples, options);
  if (Number.isFinite(trained.loss)) return trained;
  throw new InputError(
    `The loss was not a finite number for any of the ${trained.evaluations} sets of weights tried.`,
  );
}

async function dispatch(examples: Examples, options: RunOptions): Promise<Trained> {
  const { trainer = "auto", loss, race, range, seed, threads, signal, onProgress } = options;
  const objective = objectiveFor(examples, loss);
  if (trainer === "lbfgs" || trainer === "backprop") {
    if (hasGradient(objective)) return trainByDescent(trainer, objective.set, options);
    throw new OptionError("loss", `has no gradient for ${trainer} to follow: train with pso or qpso.`);
  }
  if (trainer !== "auto") return trainBySearch(trainer, objective, options);
  if (hasGradient(objective) && !race) return trainByDescent("lbfgs", objective.set, options);
  const countsMistakes = loss === "error-rate" || loss === "f1";
  if (!countsMistakes || range !== undefined) return trainBySearch("pso", objective, options);
  // Among random weights a count of mistakes is nearly flat, so a swarm does far better from a smooth fit.
  // Costs get none: it makes so few mistakes in training that they could no longer shape the result.
  const { weights } = await trainNetwork(examples, { seed, threads, signal, onProgress });
  const trained = await trainBySearch("pso", objective, options, new Float64Array(weights));
  return { ...trained, trainer: "lbfgs+pso" };
}
