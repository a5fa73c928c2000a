import { InputError, OptionError } from "../../common/errors.js";
import { trainByDescent } from "./descent.js";
import { type Examples, hasGradient, type Objective, objectiveFor } from "./losses.js";
import type { RunOptions, Trained } from "./run.js";
import { trainBySearch } from "./swarm.js";

export type { History, StopReason, Trained } from "./run.js";

/** Finds a network's weights. An aborted run resolves too, with the best weights so far. */
export async function trainNetwork(examples: Examples, options: RunOptions): Promise<Trained> {
  const trained = await dispatch(objectiveFor(examples, options.loss), options);
  if (Number.isFinite(trained.loss)) return trained;
  throw new InputError(
    `The loss was not a finite number for any of the ${trained.evaluations} sets of weights tried.`,
  );
}

function dispatch(objective: Objective, options: RunOptions): Promise<Trained> {
  const { trainer: asked = "auto", race } = options;
  const trainer = asked !== "auto" ? asked : hasGradient(objective) && !race ? "lbfgs" : "pso";
  if (trainer !== "lbfgs" && trainer !== "backprop") return trainBySearch(trainer, objective, options);
  if (hasGradient(objective)) return trainByDescent(trainer, objective.set, options);
  throw new OptionError("loss", `has no gradient for ${trainer} to follow: train with pso or qpso.`);
}
