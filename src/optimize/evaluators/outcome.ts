import { InputError, messageOf } from "../../common/errors.js";
import type { Outcome } from "./evaluator.js";

/** What an objective returns: its cost, alone or with constraints (inequalities ≤ 0, equalities = 0). */
export type Cost =
  number | { cost: number; inequalities?: readonly number[]; equalities?: readonly number[] };

/** A result of the wrong form. It ends the search, where a failure is only counted. */
export class ResultError extends InputError {}

/** Refuses a key that would be ignored: were it meant as constraints, every point would pass as feasible. */
export function checkKeys(result: object): void {
  for (const key in result) {
    if (key === "cost" || key === "inequalities" || key === "equalities") continue;
    throw new ResultError(
      `The objective's result has the unknown key ${JSON.stringify(key)}. It may hold only "cost", "inequalities" (each met at 0 or below) and "equalities" (each met at 0).`,
    );
  }
}

/**
 * The outcome of whatever an objective returned. Anything but finite numbers is a failure, and a cost
 * with an unknown key beside it throws a `ResultError`.
 */
export function outcomeOf(returned: unknown): Outcome {
  if (Number.isFinite(returned)) return { cost: returned as number };
  if (typeof returned !== "object" || returned === null) return notANumber("The cost", returned);
  const fields = returned as Record<string, unknown>;
  if (!Number.isFinite(fields.cost)) {
    return "cost" in fields ? notANumber("The cost", fields.cost) : { error: 'The result has no "cost".' };
  }
  checkKeys(fields);
  const outcome: Outcome = { cost: fields.cost as number };
  for (const name of ["inequalities", "equalities"] as const) {
    const given = fields[name];
    if (given === undefined) continue;
    const values: unknown[] = Array.isArray(given) || given instanceof Float64Array ? [...given] : [given];
    const bad = values.findIndex((value) => !Number.isFinite(value));
    if (bad >= 0) return notANumber(`Constraint ${name}[${bad}]`, values[bad]);
    outcome[name] = values as number[];
  }
  return outcome;
}

/** The outcome of whatever an objective threw. */
export function failureOf(thrown: unknown): Outcome {
  return { error: messageOf(thrown) };
}

/** Whether a failure is only an infinite or NaN result, which an objective that works may give in most of its box. */
export function isNonFinite(error: string): boolean {
  return /^(The cost|Constraint \S+) is (NaN|-?Infinity), not a finite number\.$/.test(error);
}

export function timedOut(seconds: number): Outcome {
  return { error: `Timed out after ${seconds} s.` };
}

function notANumber(what: string, value: unknown): Outcome {
  return {
    error: `${what} is ${typeof value === "string" ? JSON.stringify(value) : String(value)}, not a finite number.`,
  };
}
