import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

/** The 1995 rule, v ← v + 2r(p − x) + 2r(g − x). It is undamped: only its speed limit holds it. */
export function kennedy(problem: Problem, saved?: SwarmState): GenerationalMethod {
  const { c1 = 2, c2 = 2 } = problem.settings;
  return new Swarm(problem, { rule: "distance", inertia: 1, c1, c2, speedShare: 0.02 }, saved);
}
