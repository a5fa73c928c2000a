import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

/**
 * The inertia rule of Shi and Eberhart (1998), v ← w·v + c₁r(p − x) + c₂r(g − x). The defaults are the constriction
 * values of Clerc and Kennedy (2002).
 */
export function pso(problem: Problem, saved?: SwarmState): GenerationalMethod {
  const { c1 = 1.49618, c2 = 1.49618 } = problem.settings;
  return new Swarm(problem, { attraction: "distance", inertia: 0.7298, c1, c2, speedFraction: 1 }, saved);
}
