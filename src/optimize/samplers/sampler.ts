import type { Random } from "../../common/random.js";
import type { Box } from "../box.js";
import type { Observation } from "../observation.js";
import type { Settings } from "../settings.js";
import type { LoggedTrial, TrialLog } from "../trial-log.js";

/** All that a sampler is built from. */
export interface Problem {
  box: Box;
  settings: Settings;
  random: Random;
  /** The points already evaluated with success, best first. */
  known: readonly Observation[];
  /** The evaluations that an inertia schedule is spread over. */
  horizon: number;
  /** `maxEvaluations`, if it was given. A resumed search may have another than it had. */
  budget?: number;
  /** The same point may give another cost each time. */
  noisy?: boolean;
  /** `suggest` is called while earlier trials are pending, and `observe` as each one finishes. */
  asynchronous?: boolean;
  /** No user keeps the sampler or its state, so it may own kernel memory. */
  transient?: boolean;
}

/** Proposes points of the box from the log of finished and pending trials. */
export interface Sampler {
  /** One or more points, row after row. They must stay unchanged until they are observed. */
  suggest(log: TrialLog): Float64Array;
  /** Takes the trials of a finished batch, in the order of their numbers and not of their finishing. */
  observe?(trials: readonly LoggedTrial[]): void;
  /** All that changes as the search goes on: plain data, typed arrays and `Random`s. A checkpoint keeps it. */
  readonly state: object;
}

export interface SamplerKind {
  /** Starts a sampler or, given the `state` of one, resumes it. */
  start(problem: Problem, saved?: object): Sampler;
  /**
   * The log, and so each checkpoint, keeps every trial. Otherwise it keeps only the given points, and a
   * resumed sampler must suggest its unfinished batch again. The problem's `known` is still empty here.
   */
  keepsHistory?(problem: Problem, saved?: object): boolean;
}
