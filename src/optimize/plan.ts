import { canonical } from "../common/envelope.js";
import { InputError } from "../common/errors.js";
import { freshSeed } from "../common/random.js";
import type { ProgramFiles } from "./evaluators/program.js";
import { pickSettings } from "./option-schemas.js";
import type { MinimizeOptions } from "./options.js";
import type { MethodName } from "./samplers/registry.js";
import type { Settings } from "./settings.js";
import type { Domain } from "./space.js";
import type { Goal } from "./trial-log.js";

/** The part of the options that fixes a run's course, as plain data. A checkpoint keeps it. */
export interface SearchPlan extends Goal {
  method: MethodName | "own";
  settings: Settings;
  seed: number;
  /** How many inequalities and equalities were given as functions. */
  constraintFunctions: [number, number];
  /** The evaluations that an inertia schedule is spread over. */
  horizon: number;
  noisy?: boolean;
  /** A point that was evaluated is answered from memory. */
  distinct?: boolean;
  /** Names the objective, where its evaluator can. */
  fingerprint?: string;
  /** The objective's scripts and executables. A checkpoint without them takes those that it resumes with. */
  files?: ProgramFiles;
}

export function defaultBudget({ bounds, space }: Domain): number {
  return 1000 * Math.max(10, bounds?.length ?? Object.keys(space ?? {}).length);
}

export function planOf(options: MinimizeOptions): SearchPlan {
  const { bounds, integers, space, method = "auto" } = options;
  return {
    bounds,
    integers: integers?.length ? integers : undefined,
    space,
    names: space && Object.keys(space),
    method: typeof method === "string" ? method : "own",
    settings: pickSettings(options),
    seed: options.seed ?? freshSeed(),
    maximize: options.maximize ?? false,
    objectives: options.objectives === 1 ? undefined : options.objectives,
    constraintFunctions: [options.inequalities?.length ?? 0, options.equalities?.length ?? 0],
    equalityTolerance: options.equalityTolerance ?? 1e-6,
    horizon: options.maxEvaluations ?? defaultBudget(options),
    noisy: options.noisy || undefined,
    asynchronous: options.asynchronous || undefined,
  };
}

/** Refuses to resume a run under options that contradict it. Options left out are taken from the checkpoint. */
export function checkSamePlan(saved: SearchPlan, options: MinimizeOptions): void {
  const given = planOf(options);
  const domain = ({ bounds, integers, space }: SearchPlan): unknown => [bounds, integers, space];
  if ((given.bounds || given.space) && canonical(domain(given)) !== canonical(domain(saved))) {
    throw new InputError("The checkpoint belongs to another space: its parameters or their ranges differ.");
  }
  if (canonical(given.constraintFunctions) !== canonical(saved.constraintFunctions)) {
    const [inequalities, equalities] = saved.constraintFunctions;
    throw new InputError(
      `The checkpoint's run had ${inequalities} inequalities and ${equalities} equalities as functions. Give the same ones again.`,
    );
  }
  if (saved.method === "own" && given.method !== "own") {
    throw new InputError("The checkpoint's run used your own method. Give it again as `method`.");
  }
  const was: Record<string, unknown> = {
    noisy: false,
    asynchronous: false,
    objectives: 1,
    ...saved,
    ...saved.settings,
  };
  const { method, seed, maximize, equalityTolerance } = options;
  const { noisy, asynchronous, objectives } = options;
  const now = {
    method: method && given.method,
    seed,
    maximize,
    equalityTolerance,
    noisy,
    asynchronous,
    objectives,
    ...given.settings,
  };
  for (const [name, value] of Object.entries(now)) {
    if (value === undefined || canonical(value) === canonical(was[name])) continue;
    throw new InputError(
      `The checkpoint's ${name} is ${canonical(was[name]) ?? "the default"}, not ${canonical(value)}.`,
    );
  }
}
