import * as v from "valibot";
import {
  callback,
  finite,
  nonNegative,
  numberWhere,
  positive,
  seed,
  wholeNumber,
} from "../common/options.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Outcome, Point } from "./evaluators/evaluator.js";
import { type Method, methodSchema } from "./methods.js";
import { type Settings, settingsEntries } from "./settings.js";
import { type Bounds, boundsSchema, type Space, spaceSchema } from "./space.js";

/** A point whose value is known from earlier work. */
export interface KnownTrial<X = Point> {
  x: X;
  value: number;
  /** The constraints that the objective returned with that value. */
  inequalities?: readonly number[];
  equalities?: readonly number[];
}

/** What defines a search, for `createOptimizer` and `minimize` alike. */
export interface OptimizerOptions<X = Point> extends Settings {
  bounds?: Bounds;
  /** Which of the bounds, counted from 0, are integers. */
  integers?: readonly number[];
  space?: Space;
  method?: Method;
  seed?: number;
  maximize?: boolean;
  /** Each must be at most 0. */
  inequalities?: readonly ((x: X) => number)[];
  /** Each must be within `equalityTolerance` of 0. */
  equalities?: readonly ((x: X) => number)[];
  equalityTolerance?: number;
  /** One or more points to evaluate first. */
  start?: X | readonly X[];
  trials?: readonly KnownTrial<X>[];
  maxEvaluations?: number;
}

export interface MinimizeProgress<X = Point> {
  evaluations: number;
  failures: number;
  iterations: number;
  /** The share of the budget, or of the time limit, that is spent. */
  fraction: number;
  /** Absent until an evaluation succeeds. */
  best?: Best<X>;
}

export interface Best<X = Point> {
  x: X;
  value: number;
  feasible: boolean;
  /** By how much the constraints are missed, in sum. */
  violation: number;
}

/** A finished evaluation, with the values of all its constraints. */
export type TrialRecord<X = Point> = { number: number; x: X; feasible: boolean } & Outcome;

export interface MinimizeOptions<X = Point> extends OptimizerOptions<X> {
  maxIterations?: number;
  /** Stop once a feasible point is at least this good. */
  target?: number;
  /** In seconds. */
  timeLimit?: number;
  /** Stop after so many iterations in a row without a better point. */
  stallIterations?: number;
  signal?: AbortSignal;
  /** The most calls of an asynchronous objective under way at once. */
  concurrency?: number;
  /** Seconds after which a call counts as failed. */
  timeout?: number;
  /** The objective takes an array of points and returns an array of costs. */
  batch?: boolean;
  /** Called after each iteration. */
  onProgress?: (progress: MinimizeProgress<X>) => void;
  /** Called as each evaluation finishes. */
  onTrial?: (trial: TrialRecord<X>, progress: MinimizeProgress<X>) => void;
  /**
   * Called before the first evaluation, after each one and when the run ends. `take` makes the
   * checkpoint, and may be kept and called at any later moment.
   */
  onCheckpoint?: (take: () => Checkpoint) => void;
  /** A checkpoint, or its JSON text, to go on from. */
  resume?: Checkpoint | string;
  /** Vouches that the program computes the same costs, although its command or files differ. */
  sameProgram?: boolean;
}

const flag = v.optional(v.boolean("true or false"));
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
  v.looseObject({ x: point, value: finite, inequalities: values, equalities: values }),
  v.check(
    (trial) => !Object.keys(trial).some((key) => /^(?!(in)?equalities$).*(constr|equal)/i.test(key)),
    'a trial whose constraints are named "inequalities" and "equalities"',
  ),
  v.transform(({ x, value, inequalities, equalities }) => ({ x, value, inequalities, equalities })),
);

const optimizerEntries = {
  ...settingsEntries,
  bounds: v.optional(boundsSchema),
  integers: v.optional(v.array(wholeNumber(0), "a list of positions in the bounds")),
  space: v.optional(spaceSchema),
  method: v.optional(methodSchema),
  seed: v.optional(seed),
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
  onProgress: v.optional(callback<(progress: MinimizeProgress) => void>()),
  onTrial: v.optional(callback<(trial: TrialRecord, progress: MinimizeProgress) => void>()),
  onCheckpoint: v.optional(callback<(take: () => Checkpoint) => void>()),
  resume: v.optional(v.custom<Checkpoint | string>(() => true)),
  sameProgram: flag,
});

export function isPointList(start: unknown): start is readonly Point[] {
  return Array.isArray(start) && start.every((point) => typeof point === "object");
}
