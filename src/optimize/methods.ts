import * as v from "valibot";
import { Random } from "../common/random.js";
import { auto } from "./methods/auto.js";
import { bfgs } from "./methods/bfgs.js";
import { cmaes } from "./methods/cmaes.js";
import { cornfield } from "./methods/cornfield.js";
import { kennedy } from "./methods/kennedy.js";
import { isOwnMethod, type OwnMethod, OwnSearch } from "./methods/own.js";
import { pso } from "./methods/pso.js";
import { qpso } from "./methods/qpso.js";
import { randomSearch } from "./methods/random.js";
import type { Box, Scored, Search, Task } from "./search.js";
import { pickSettings, type Settings } from "./settings.js";
import { coordinatesOf } from "./stages/coordinates.js";
import { Remembering, type RememberingState } from "./stages/remembering.js";
import { Settling, type SettlingState } from "./stages/settling.js";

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

export const ownMethodSchema = v.custom<OwnMethod>(isOwnMethod, "an optimiser with ask() and tell(costs)");
export const methodSchema = v.union(
  [v.picklist(METHOD_NAMES), ownMethodSchema],
  `one of ${METHOD_NAMES.join(", ")}, or an optimiser with ask() and tell(costs)`,
);

export interface SearchOptions extends Settings {
  seed: number;
  /** The evaluations that an inertia schedule is spread over. */
  horizon: number;
  known?: readonly Scored[];
}

/** Starts a method on a box or, given the `state` of one with the same arguments, resumes it. */
export function createSearch(method: Method, box: Box, options: SearchOptions, saved?: object): Search {
  const { seed, horizon, known = [] } = options;
  const task = { box, settings: pickSettings(options), random: new Random(seed), known, horizon };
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
