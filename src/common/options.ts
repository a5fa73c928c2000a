import * as v from "valibot";
import { InputError, OptionError } from "./errors.js";

type NumberSchema = v.GenericSchema<number, number>;

/** A finite number that passes `test`; `expected` completes "must be …". */
export function numberWhere(test: (value: number) => boolean, expected: string): NumberSchema {
  return v.pipe(
    v.number(expected),
    v.check((value) => Number.isFinite(value) && test(value), expected),
  );
}

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): NumberSchema {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return numberWhere((n) => Number.isInteger(n) && n >= min && n <= max, `a whole number ${range}`);
}

export function oneOf<const T extends readonly string[]>(names: T): v.GenericSchema<T[number], T[number]> {
  return v.picklist(names, `one of ${names.join(", ")}`);
}

export function callback<F>(): v.GenericSchema<F> {
  return v.custom<F>((value) => typeof value === "function", "a function");
}

export const finite: NumberSchema = numberWhere(() => true, "a finite number");
export const positive: NumberSchema = numberWhere((n) => n > 0, "a number above 0");
export const nonNegative: NumberSchema = numberWhere((n) => n >= 0, "a number of at least 0");
export const fraction: NumberSchema = numberWhere((n) => n >= 0 && n <= 1, "a number from 0 to 1");
export const seed: NumberSchema = wholeNumber(0, 2 ** 32 - 1);

/**
 * Checks options once, at the boundary. Use `v.strictObject`, so that a misspelt option is refused.
 * A schema's message, where it has one, completes the sentence "must be …".
 */
export function parseOptions<T extends v.GenericSchema>(schema: T, options: unknown): v.InferOutput<T> {
  const result = v.safeParse(schema, options, {
    abortEarly: true,
    message: (issue) => `of the form ${issue.expected ?? issue.type}`,
  });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const name = v.getDotPath(issue);
  if (name === null) throw new InputError(`The options must be an object, not ${issue.received}.`);
  if (issue.expected === "never") throw new OptionError(name, "is not known.");
  if (issue.input === undefined) throw new OptionError(name, "is required.");
  throw new OptionError(name, `must be ${issue.message}, not ${issue.received}.`);
}
