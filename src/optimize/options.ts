import type { Checkpoint } from "./checkpoint.js";
import type { Outcome, Point } from "./evaluators/evaluator.js";
import type { Method } from "./samplers/registry.js";
import type { Settings } from "./settings.js";
import type { Bounds, Space } from "./space.js";
import type { Best } from "./trial-log.js";

/** A point whose value is known from earlier work. */
export interface KnownTrial<X = Point> {
  x: X;
  /** NaN, an infinity, null or nothing for a trial that failed. */
  value?: number | null;
  /** In place of `value`, for several objectives. */
  values?: readonly number[];
  /** The constraints that the objective returned with that value. */
  inequalities?: readonly number[];
  equalities?: readonly number[];
}

/** What defines a search, for `createOptimizer` and `minimize` alike. */
export interface OptimizerOptions<X = Point> extends Settings {
  /** A pair [lower, upper] for each number of the point. Give these or a `space`. */
  bounds?: Bounds;
  /** Which of the bounds, counted from 0, are integers. */
  integers?: readonly number[];
  /** Named parameters, each a range or a list of choices. */
  space?: Space;
  /** The default is "auto". */
  method?: Method;
  /** Repeats a search exactly. By default it is random, and reported. */
  seed?: number;
  /** How many values the objective returns. With more than one, the result has their Pareto `front`. */
  objectives?: number;
  /** Find the greatest value instead, of every objective. */
  maximize?: boolean;
  /** Each must be at most 0. */
  inequalities?: readonly ((x: X) => number)[];
  /** Each must be within `equalityTolerance` of 0. */
  equalities?: readonly ((x: X) => number)[];
  /** The default is 1e-6. */
  equalityTolerance?: number;
  /** One or more points to evaluate first. */
  start?: X | readonly X[];
  /** Points evaluated earlier, which cost nothing of the budget. */
  trials?: readonly KnownTrial<X>[];
  /** The budget. Without another limit it is 1000 per parameter, and at least 10,000. */
  maxEvaluations?: number;
}

export interface MinimizeProgress<X = Point> {
  evaluations: number;
  failures: number;
  iterations: number;
  /** The fraction of the budget, or of the time limit, that is spent. */
  fraction: number;
  /** Absent until an evaluation succeeds. */
  best?: Best<X>;
}

/** A finished evaluation, with the values of all its constraints. */
export type TrialRecord<X = Point> = { number: number; x: X; feasible: boolean } & Outcome;

export interface MinimizeOptions<X = Point> extends OptimizerOptions<X> {
  /** The most batches. */
  maxIterations?: number;
  /** Stop once a feasible point is at least this good. */
  target?: number;
  /** In seconds. */
  timeLimit?: number;
  /** Stop after so many iterations in a row without a better point. */
  stallIterations?: number;
  /** Aborting it ends the search, with the best point so far. */
  signal?: AbortSignal;
  /** The most calls of an asynchronous objective under way at once. */
  concurrency?: number;
  /** A free worker gets a new trial at once. The result then depends on the order in which trials finish. */
  asynchronous?: boolean;
  /** The same point may give another cost each time. The end of the budget then goes to repeats. */
  noisy?: boolean;
  /** Seconds after which a call counts as failed. */
  timeout?: number;
  /** The objective takes an array of points and returns an array of costs. */
  batch?: boolean;
  /** Called after each iteration. */
  onProgress?: (progress: MinimizeProgress<X>) => void;
  /** Called as each evaluation finishes. */
  onTrial?: (trial: TrialRecord<X>, progress: MinimizeProgress<X>) => void;
  /** Takes advice, as on idle workers, in place of the console. */
  onNotice?: (text: string) => void;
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

export function isPointList(start: unknown): start is readonly Point[] {
  return Array.isArray(start) && start.every((point) => typeof point === "object");
}
