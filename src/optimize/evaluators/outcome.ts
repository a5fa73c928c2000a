import { InputError, messageOf } from "../../common/errors.js";
import { counted } from "../../common/text.js";
import type { Outcome } from "./evaluator.js";

type Numbers = readonly number[] | Float64Array | Float32Array;

/**
 * What an objective returns: its cost, the values of several objectives, or residuals whose squares add up to the cost.
 * Each may come with constraints (inequalities ≤ 0, equalities = 0).
 */
export type Cost =
  | number
  | Numbers
  | (({ cost: number | Numbers } | { values: Numbers } | { residuals: Numbers }) & {
      inequalities?: Numbers;
      equalities?: Numbers;
    });

/** The lists that a result may hold, each with the word that a message puts before it. */
const LISTS = {
  values: "Entry",
  residuals: "Entry",
  inequalities: "Constraint",
  equalities: "Constraint",
} as const;

/** The lists that stand in for a cost. */
const COST_SOURCES = [
  { key: "values", costOf: (values: number[]): number => values[0] },
  { key: "residuals", costOf: (residuals: number[]): number => residuals.reduce((sum, r) => sum + r * r, 0) },
] as const;

/** A result of the wrong form. It ends the search, where a failure is only counted. */
export class ResultError extends InputError {}

/** Refuses a key that would be ignored: were it meant as constraints, every point would pass as feasible. */
export function checkKeys(result: object): void {
  for (const key in result) {
    if (key === "cost" || Object.hasOwn(LISTS, key)) continue;
    throw new ResultError(
      `The objective's result has the unknown key ${JSON.stringify(key)}. It may hold only "cost", "values" or "residuals", with "inequalities" (each met at 0 or below) and "equalities" (each met at 0).`,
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
  const fields = fieldsOf(returned);
  const source = COST_SOURCES.find(({ key }) => fields[key] !== undefined);
  if (!source && !Number.isFinite(fields.cost)) {
    return "cost" in fields ? notANumber("The cost", fields.cost) : { error: 'The result has no "cost".' };
  }
  checkKeys(fields);
  const outcome: Outcome = { cost: fields.cost as number };
  for (const name of Object.keys(LISTS) as (keyof typeof LISTS)[]) {
    const given = fields[name];
    if (given === undefined) continue;
    const list = isList(given) ? Array.from(given) : [given];
    const bad = list.findIndex((value) => !Number.isFinite(value));
    if (bad >= 0) return notANumber(`${LISTS[name]} ${name}[${bad}]`, list[bad]);
    outcome[name] = list as number[];
  }
  if (!source) return outcome;
  const list = outcome[source.key] ?? [];
  if (list.length === 0) return { error: `The result's list of ${source.key} is empty.` };
  if (outcome.values?.length === 1) return { error: "The result is a list of one value, not a number." };
  outcome.cost = source.costOf(list);
  if (!Number.isFinite(outcome.cost)) return notANumber("The cost", outcome.cost);
  if ((fields.cost ?? outcome.cost) !== outcome.cost || (outcome.values && outcome.residuals))
    throw new ResultError(
      'The objective\'s result may hold "cost", "values" or "residuals", but only one of them.',
    );
  return outcome;
}

/** A failure in place of an outcome that has another number of values than the search has objectives. */
export function withValuesChecked(outcome: Outcome, objectives = 1): Outcome {
  const count = outcome.values?.length ?? 1;
  if (count === objectives || "error" in outcome) return outcome;
  const advice =
    objectives === 1
      ? ' Residuals go in an object, as "residuals".'
      : " Give them as a list, such as [1.5, 2].";
  return {
    error: `The result has ${counted(count, "value")}, but the search has ${counted(objectives, "objective")}.${advice}`,
  };
}

/** A list, alone or as the cost, holds the values of several objectives. */
function fieldsOf(returned: object): Record<string, unknown> {
  if (isList(returned)) return { values: returned };
  const fields = returned as Record<string, unknown>;
  if (!isList(fields.cost) || "values" in fields) return fields;
  return { ...fields, cost: undefined, values: fields.cost };
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** The outcome of whatever an objective threw. */
export function failureOf(thrown: unknown): Outcome {
  return { error: messageOf(thrown) };
}

/** Whether a failure is only an infinite or NaN result, which an objective that works may give in most of its box. */
export function isNonFinite(error: string): boolean {
  return /^(The cost|(Constraint|Entry) \S+) is (NaN|-?Infinity), not a finite number\.$/.test(error);
}

export function timedOut(seconds: number): Outcome {
  return { error: `Timed out after ${seconds} s.` };
}

function notANumber(what: string, value: unknown): Outcome {
  return {
    error: `${what} is ${typeof value === "string" ? JSON.stringify(value) : String(value)}, not a finite number.`,
  };
}
