import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

/** The inertia rule, v ← w·v + c₁r(p − x) + c₂r(g − x), by default with the constriction values. */
export function pso(problem: Problem, saved?: SwarmState): GenerationalMethod {
  const { c1 = 1.49618, c2 = 1.49618 } = problem.settings;
  return new Swarm(problem, { rule: "distance", inertia: 0.7298, c1, c2, speedShare: 1 }, saved);
}
