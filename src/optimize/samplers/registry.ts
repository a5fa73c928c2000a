import { Random } from "../../common/random.js";
import type { Box, Scored, Search, Task } from "../box.js";
import type { Settings } from "../settings.js";
import { auto } from "./auto.js";
import { bfgs } from "./bfgs.js";
import { Remembering, type RememberingState } from "./cache.js";
import { cmaes } from "./cmaes.js";
import { cornfield } from "./cornfield.js";
import { Settling, type SettlingState } from "./epsilon-constraint.js";
import { kennedy } from "./kennedy.js";
import { type OwnMethod, OwnSearch } from "./own.js";
import { pso } from "./pso.js";
import { qpso } from "./qpso.js";
import { randomSearch } from "./random.js";
import { coordinatesOf } from "./stages/unit-cube.js";

const METHODS = {
  auto,
  pso,
  qpso,
  kennedy,
  cornfield,
  cmaes,
  bfgs,
  random: randomSearch,
} satisfies Record<string, (task: Task, saved?: never) => Search>;

export type MethodName = keyof typeof METHODS;
export type Method = MethodName | OwnMethod;
export const METHOD_NAMES = Object.keys(METHODS) as readonly MethodName[];

export interface SearchOptions {
  settings: Settings;
  seed: number;
  /** The evaluations that an inertia schedule is spread over. */
  horizon: number;
  known?: readonly Scored[];
}

/** Starts a method on a box or, given the `state` of one with the same arguments, resumes it. */
export function createSearch(method: Method, box: Box, options: SearchOptions, saved?: object): Search {
  const { settings, seed, horizon, known = [] } = options;
  const task = { box, settings, random: new Random(seed), known, horizon };
  const start = (state?: object): Search => {
    if (typeof method !== "string") return new OwnSearch(method, task, state as undefined);
    // A box of one point has no slopes or spreads to work with.
    return METHODS[coordinatesOf(box).length > 0 ? method : "random"](task, state as undefined);
  };
  if (method !== "auto" && method !== "bfgs")
    return new Settling(task, start, saved as SettlingState | undefined);
  const allReal =
    coordinatesOf(box, "real").length > 0 && coordinatesOf(box, "integer", "choice").length === 0;
  if (allReal) return start(saved);
  return new Remembering(task, start, saved as RememberingState | undefined);
}
