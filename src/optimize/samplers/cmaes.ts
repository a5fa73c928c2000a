import { scatter } from "../box.js";
import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { population } from "./stages/cma-es.js";
import { type ScheduleInput, Staged, type StagedState, type Step } from "./stages/staged.js";

interface Notes {
  runs: number;
}

/**
 * IPOP-CMA-ES, which restarts from a random point with twice the population whenever it converges: Auger and Hansen
 * (2005), "A restart CMA evolution strategy with increasing population size".
 */
export function cmaes(problem: Problem, saved?: StagedState<Notes>): GenerationalMethod {
  return new Staged(problem, schedule, { runs: 0 }, saved);
}

function schedule(problem: Problem, { notes, best, random, last }: ScheduleInput<Notes>): Step {
  const start = best && !last ? best.point : scatter(problem.box.lower.slice(), problem.box, random);
  return { kind: "evolution", start, size: population(problem, notes.runs++), sigma: 0.2 };
}
