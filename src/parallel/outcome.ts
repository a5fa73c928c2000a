import { messageOf } from "../common/errors.js";
import type { Outcome } from "./evaluator.js";

/** What an objective returns: its cost, alone or with constraints (inequalities ≤ 0, equalities = 0). */
export type Cost =
  number | { cost: number; inequalities?: readonly number[]; equalities?: readonly number[] };

/** The outcome of whatever an objective returned. Anything but finite numbers is a failure. */
export function outcomeOf(returned: unknown): Outcome {
  if (Number.isFinite(returned)) return { cost: returned as number };
  if (typeof returned !== "object" || returned === null) return notANumber("The cost", returned);
  const fields = returned as Record<string, unknown>;
  if (!Number.isFinite(fields.cost)) {
    return "cost" in fields ? notANumber("The cost", fields.cost) : { error: 'The result has no "cost".' };
  }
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

export function timedOut(seconds: number): Outcome {
  return { error: `Timed out after ${seconds} s.` };
}

function notANumber(what: string, value: unknown): Outcome {
  return {
    error: `${what} is ${typeof value === "string" ? JSON.stringify(value) : String(value)}, not a finite number.`,
  };
}
