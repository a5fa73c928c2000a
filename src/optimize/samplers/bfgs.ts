import { coordinatesOf } from "../box.js";
import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { type ScheduleInput, Staged, type StagedState, type Step } from "./stages/staged.js";

/** Multistart quasi-Newton descent: from the start point, and then each time from the best of a few random points. */
export function bfgs(problem: Problem, saved?: StagedState<null>): GenerationalMethod {
  return new Staged(problem, schedule, null, saved);
}

function schedule({ box, settings }: Problem, { best, last }: ScheduleInput<null>): Step {
  const from = last ? last.step.kind === "scouting" && last.best : best;
  if (from && coordinatesOf(box, "real").length > 0)
    return { kind: "descent", from, coarse: false, rival: last && best };
  return { kind: "scouting", size: settings.swarmSize ?? 10, rounds: 1 };
}
