// What is stored in Redis. Both sides check all that they read from it.
import * as v from "valibot";
import { finite, positive, wholeNumber } from "../common/options.js";
import type { Outcome, Point } from "../optimize/evaluators/evaluator.js";
import type { ProgramFiles } from "../optimize/evaluators/program.js";

export const JOB_VERSION = 1;

export interface TrialJob {
  version: typeof JOB_VERSION;
  number: number;
  x: Point;
  inactive?: string[];
  /** In seconds. */
  timeout?: number;
  /** The program's files, as far as the search knows them. Absent if it takes any version. */
  files?: ProgramFiles;
}

/** A worker's answer, with the files that gave it. A refusal ends the search, where a failed outcome is only counted. */
export type Answer = (Outcome & { files?: ProgramFiles }) | { refused: string };

/** A worker's name among Redis's clients, which tells a search how many trials it runs at once. */
export function workerName(concurrency: number): string {
  return `jobs-${concurrency}`;
}

export function concurrencyOf(clientName = ""): number {
  return Number(/:jobs-(\d+)$/.exec(clientName)?.[1] ?? 1);
}

/** Replaces the data of a running job whose search has stopped. */
export const CANCELLED = { cancelled: true } as const;

const value = v.union([finite, v.string(), v.boolean(), v.null()]);
const numbers = v.array(finite);
const files = v.optional(v.record(v.string(), v.nullable(v.string())));

export const jobSchema: v.GenericSchema<TrialJob> = v.strictObject({
  version: v.literal(JOB_VERSION),
  number: wholeNumber(1),
  x: v.union([numbers, v.record(v.string(), value)]),
  inactive: v.optional(v.array(v.string())),
  timeout: v.optional(positive),
  files,
});

export const answerSchema: v.GenericSchema<Answer> = v.union([
  v.strictObject({
    cost: finite,
    values: v.optional(numbers),
    residuals: v.optional(numbers),
    inequalities: v.optional(numbers),
    equalities: v.optional(numbers),
    files,
  }),
  v.strictObject({ error: v.string(), files }),
  v.strictObject({ refused: v.string() }),
]);
