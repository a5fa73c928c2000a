import * as v from "valibot";
import { Random } from "../common/random.js";
import { cornfield } from "./methods/cornfield.js";
import { kennedy } from "./methods/kennedy.js";
import { isOwnMethod, type OwnMethod, OwnSearch } from "./methods/own.js";
import { pso } from "./methods/pso.js";
import { qpso } from "./methods/qpso.js";
import { randomSearch } from "./methods/random.js";
import type { Box, Scored, Search, Task } from "./search.js";
import { pickSettings, type Settings } from "./settings.js";

const METHODS = {
  auto: pso,
  pso,
  qpso,
  kennedy,
  cornfield,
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
  const state = saved as undefined;
  return typeof method === "string" ? METHODS[method](task, state) : new OwnSearch(method, task, state);
}
