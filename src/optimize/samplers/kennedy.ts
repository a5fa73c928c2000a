import type { Search, Task } from "../box.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

/** The 1995 rule, v ← v + 2r(p − x) + 2r(g − x). It is undamped: only its speed limit holds it. */
export function kennedy(task: Task, saved?: SwarmState): Search {
  const { c1 = 2, c2 = 2 } = task.settings;
  return new Swarm(task, { rule: "distance", inertia: 1, c1, c2, speedShare: 0.02 }, saved);
}
