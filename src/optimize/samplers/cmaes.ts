import { type Search, scatter, type Task } from "../box.js";
import { population } from "./stages/cma-es.js";
import { type Situation, Staged, type StagedState, type Step } from "./stages/staged.js";

interface Notes {
  runs: number;
}

/** CMA-ES, restarted from a random point with twice the population whenever it converges. */
export function cmaes(task: Task, saved?: StagedState<Notes>): Search {
  return new Staged(task, schedule, { runs: 0 }, saved);
}

function schedule(task: Task, { notes, best, random, last }: Situation<Notes>): Step {
  const start = best && !last ? best.point : scatter(task.box.lower.slice(), task.box, random);
  return { kind: "evolution", start, size: population(task, notes.runs++), sigma: 0.2 };
}
