import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

/** Unless the increments are given, they are this fraction of each coordinate's range. */
const INCREMENT_FRACTION = 0.025;

/** The cornfield's sign rule, v ← v + a·r·sign(p − x) + b·r·sign(g − x), with increments a and b. */
export function cornfield(problem: Problem, saved?: SwarmState): GenerationalMethod {
  const { increments = INCREMENT_FRACTION } = problem.settings;
  const [c1, c2] = typeof increments === "number" ? [increments, increments] : increments;
  const unit = problem.settings.increments === undefined ? undefined : 1;
  return new Swarm(problem, { attraction: "sign", inertia: 1, c1, c2, unit, speedFraction: 0.02 }, saved);
}
