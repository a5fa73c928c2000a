import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

/** The rule of Kennedy and Eberhart (1995), v ← v + 2r(p − x) + 2r(g − x). Only its speed limit keeps it stable. */
export function kennedy(problem: Problem, saved?: SwarmState): GenerationalMethod {
  const { c1 = 2, c2 = 2 } = problem.settings;
  return new Swarm(problem, { attraction: "distance", inertia: 1, c1, c2, speedFraction: 0.02 }, saved);
}
