import type { Search, Task } from "../box.js";
import { type Situation, Staged, type StagedState, type Step } from "./stages/staged.js";
import { coordinatesOf } from "./stages/unit-cube.js";

/** Quasi-Newton descent from the start point, and then again and again from the best of a few random points. */
export function bfgs(task: Task, saved?: StagedState<null>): Search {
  return new Staged(task, schedule, null, saved);
}

function schedule({ box, settings }: Task, { best, last }: Situation<null>): Step {
  const from = last ? last.step.kind === "scouting" && last.best : best;
  if (from && coordinatesOf(box, "real").length > 0)
    return { kind: "descent", from, coarse: false, rival: last && best };
  return { kind: "scouting", size: settings.swarmSize ?? 10, rounds: 1 };
}
