// The checks of the minimiser's options. They are apart from the types, so that users' declarations need no valibot.
import * as v from "valibot";
import {
  callback,
  finite,
  fraction,
  nonNegative,
  numberWhere,
  oneOf,
  positive,
  seed,
  wholeNumber,
} from "../common/options.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Point } from "./evaluators/evaluator.js";
import {
  isPointList,
  type MinimizeOptions,
  type MinimizeProgress,
  type OptimizerOptions,
  type TrialRecord,
} from "./options.js";
import { isOwnMethod, type OwnMethod } from "./samplers/own.js";
import { METHOD_NAMES } from "./samplers/registry.js";
import { type Settings, TOPOLOGIES } from "./settings.js";
import type { Bounds, Condition, Range, Space } from "./space.js";

/** One schema for each of the options, so that the compiler keeps the two in step. */
export type EntriesFor<Options> = { [Name in keyof Options]-?: v.GenericSchema<unknown, Options[Name]> };

const flag = v.optional(v.boolean("true or false"));
const limit = numberWhere((n) => Math.abs(n) <= 1e150, "a finite number no larger than 1e150");
const choice = v.union([v.string(), finite, v.boolean(), v.null()], "text, a number, true, false or null");
const CONDITION = 'an object such as { "kind": "a" } or { "kind": ["a", "b"] }';
const when = v.optional(
  v.pipe(
    v.custom<Condition>((condition) => !Array.isArray(condition), CONDITION),
    v.record(
      v.string(),
      v.union(
        [choice, v.pipe(v.array(choice), v.minLength(1, "a list of one or more values"))],
        "a value or a list of values",
      ),
      CONDITION,
    ),
  ),
);
const choices = v.strictObject({
  choices: v.pipe(v.array(choice, "a list"), v.minLength(1, "a list of one or more choices")),
  when,
});
const PARAMETER = "{ min, max } or { choices }";
const range = v.pipe(
  // To valibot a list is an object, which would only be said to lack its min.
  v.custom<Range>((parameter) => !Array.isArray(parameter), PARAMETER),
  v.strictObject(
    { min: limit, max: limit, log: flag, integer: flag, step: v.optional(positive), when },
    PARAMETER,
  ),
);

export const spaceSchema: v.GenericSchema<Space, Space> = v.pipe(
  v.custom<Space>(
    (space) => typeof space === "object" && !Array.isArray(space),
    "an object of named parameters",
  ),
  // Valibot's record would drop these names without a word.
  v.check(
    (space) =>
      !Object.keys(space ?? {}).some((name) => ["__proto__", "prototype", "constructor"].includes(name)),
    "free of the names __proto__, prototype and constructor",
  ),
  v.record(
    v.string(),
    v.lazy((parameter) => (Object.hasOwn(Object(parameter), "choices") ? choices : range)),
    "an object of named parameters",
  ),
);

const boundsSchema: v.GenericSchema<Bounds, Bounds> = v.array(
  v.pipe(v.array(limit, "a pair [lower, upper]"), v.length(2, "a pair [lower, upper], of length 2")),
  "a list of [lower, upper] pairs",
);

const schedule = v.strictObject({ from: finite, to: finite, iterations: v.optional(wholeNumber(1)) });

/** The methods' settings, as entries to spread into a schema. A method reads those that apply to it. */
export const settingsEntries = {
  swarmSize: v.optional(wholeNumber(1, 1_000_000)),
  inertia: v.optional(v.union([finite, schedule], "a number or { from, to, iterations }")),
  c1: v.optional(nonNegative),
  c2: v.optional(nonNegative),
  increments: v.optional(
    v.union([nonNegative, v.strictTuple([nonNegative, nonNegative])], "a number of at least 0, or two"),
  ),
  firstRotation: v.optional(finite),
  mutationProbability: v.optional(fraction),
  topology: v.optional(oneOf(TOPOLOGIES)),
  startAtRest: flag,
  maxSpeed: v.optional(positive),
  walls: v.optional(oneOf(["bounce", "stop"])),
} satisfies EntriesFor<Settings>;

/** The settings among a larger set of options. */
export function pickSettings(options: Settings): Settings {
  const given = Object.entries(options).filter(
    ([name, value]) => name in settingsEntries && value !== undefined,
  );
  return Object.fromEntries(given);
}

export const ownMethodSchema = v.custom<OwnMethod>(isOwnMethod, "an optimiser with ask() and tell(costs)");
const methodSchema = v.union(
  [v.picklist(METHOD_NAMES), ownMethodSchema],
  `one of ${METHOD_NAMES.join(", ")}, or an optimiser with ask() and tell(costs)`,
);

const constraints = v.optional(v.array(callback<(x: Point) => number>(), "a list of functions"));
const values = v.optional(v.array(finite, "a list of numbers"));
const point = v.pipe(
  v.custom<Point>((value) => typeof value === "object" && value !== null, "a point"),
  v.transform(
    (value): Point => (ArrayBuffer.isView(value) ? Array.from(value as unknown as number[]) : value),
  ),
);

/** It may be a whole result or a row of the user's own, so only keys that look like constraints are refused. */
const knownTrial = v.pipe(
  v.looseObject({
    x: point,
    value: v.nullish(v.union([v.number(), v.nan()], "a number")),
    values: v.optional(v.array(v.union([v.number(), v.nan()], "a number"), "a list of numbers")),
    inequalities: values,
    equalities: values,
  }),
  v.check(
    (trial) => !Object.keys(trial).some((key) => /^(?!(in)?equalities$).*(constr|equal)/i.test(key)),
    'a trial whose constraints are named "inequalities" and "equalities"',
  ),
  v.transform(({ x, value, values, inequalities, equalities }) => ({
    x,
    value,
    values,
    inequalities,
    equalities,
  })),
);

const optimizerEntries = {
  ...settingsEntries,
  bounds: v.optional(boundsSchema),
  integers: v.optional(v.array(wholeNumber(0), "a list of positions in the bounds")),
  space: v.optional(spaceSchema),
  method: v.optional(methodSchema),
  seed: v.optional(seed),
  objectives: v.optional(wholeNumber(1, 20)),
  maximize: flag,
  inequalities: constraints,
  equalities: constraints,
  equalityTolerance: v.optional(nonNegative),
  start: v.optional(v.lazy((start) => (isPointList(start) ? v.array(point) : point))),
  trials: v.optional(v.array(knownTrial, "a list of { x, value }")),
  maxEvaluations: v.optional(wholeNumber(1)),
};

export const optimizerSchema: v.GenericSchema<unknown, OptimizerOptions> = v.strictObject(optimizerEntries);

export const minimizeSchema: v.GenericSchema<unknown, MinimizeOptions> = v.strictObject({
  ...optimizerEntries,
  maxIterations: v.optional(wholeNumber(1)),
  target: v.optional(finite),
  timeLimit: v.optional(positive),
  stallIterations: v.optional(
    numberWhere((n) => Number.isInteger(n) && n >= 2, "a whole number of at least 2"),
  ),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
  concurrency: v.optional(wholeNumber(1)),
  timeout: v.optional(positive),
  batch: flag,
  asynchronous: flag,
  noisy: flag,
  onProgress: v.optional(callback<(progress: MinimizeProgress) => void>()),
  onTrial: v.optional(callback<(trial: TrialRecord, progress: MinimizeProgress) => void>()),
  onNotice: v.optional(callback<(text: string) => void>()),
  onCheckpoint: v.optional(callback<(take: () => Checkpoint) => void>()),
  resume: v.optional(v.custom<Checkpoint | string>(() => true)),
  sameProgram: flag,
});
