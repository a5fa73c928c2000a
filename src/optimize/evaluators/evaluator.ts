import type { ProgramFiles } from "./program.js";

/** A point as its objective sees it: an array for `bounds`, an object keyed by name for `space`. */
export type Point = number[] | Record<string, number | string | boolean | null>;

export interface Trial {
  /** Counts evaluations from 1, and is the same when a run is resumed. */
  number: number;
  x: Point;
  /** The parameters that `x` lacks, because their `when` does not hold. */
  inactive?: string[];
}

/** What one evaluation gave. A throw, a NaN or a time-out is an `error`. */
export type Outcome = ({ cost: number } | { error: string }) & {
  /** One for each of several objectives. The cost is then the first. */
  values?: number[];
  /** Of a fit, whose cost is the sum of their squares. */
  residuals?: number[];
  inequalities?: number[];
  equalities?: number[];
};

export interface CallLimits {
  /** The most evaluations under way at once. */
  concurrency?: number;
  /** Seconds after which an evaluation counts as failed. */
  timeout?: number;
  /** The files that the program must have, for an evaluator that runs it elsewhere. Absent if any will do. */
  files?: ProgramFiles;
}

/** Points in, outcomes out: a function, a thread pool, a command or a queue. */
export interface Evaluator {
  /** Names the objective, so that a checkpoint of another one is refused. */
  readonly fingerprint?: string;
  /**
   * The objective's scripts and executables as they are now, among them any that a choice in `space` names.
   * A search neither resumes nor goes on once they have changed.
   */
  files?(space?: Readonly<Record<string, object>>): ProgramFiles;
  /** How many trials it can run at once just now, unless `concurrency` says otherwise. The default is 1. */
  workers?(): number;
  /**
   * Calls `report` once per trial, in any order, as each finishes. Once `signal` aborts it starts
   * nothing more, reports nothing that was cut short, and settles when its work has stopped. If the
   * trial ran elsewhere, `files` are those that it ran there. An asynchronous search makes one call
   * for each trial, without waiting for the others.
   */
  evaluate(
    trials: readonly Trial[],
    report: (index: number, outcome: Outcome, files?: ProgramFiles) => void,
    signal: AbortSignal,
    limits: CallLimits,
  ): void | Promise<void>;
  /** Called once when the run ends, however it ends. */
  close?(): void | Promise<void>;
}

export function isEvaluator(objective: unknown): objective is Evaluator {
  return typeof (objective as Partial<Evaluator> | undefined)?.evaluate === "function";
}
