import type { Search, Task } from "../box.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

/** The inertia rule, v ← w·v + c₁r(p − x) + c₂r(g − x), by default with the constriction values. */
export function pso(task: Task, saved?: SwarmState): Search {
  const { c1 = 1.49618, c2 = 1.49618 } = task.settings;
  return new Swarm(task, { rule: "distance", inertia: 0.7298, c1, c2, speedShare: 1 }, saved);
}
