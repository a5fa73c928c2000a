// What passes between a search and a program as text: its arguments, and the line that it prints last.
import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import type { Outcome, Trial } from "../optimize/evaluators/evaluator.js";
import { outcomeOf } from "../optimize/evaluators/outcome.js";

export const PLACEHOLDER = /\{([^{}]+)\}/g;
/** Also as Fortran prints it, with D before the exponent. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([de][+-]?\d+)?$/i;
const QUOTED_LENGTH = 200;

/** Names a command without revealing its arguments, which may hold secrets. */
export function fingerprintOf(command: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(command)).digest("hex").slice(0, 16);
}

/** Replaces `{trial}` and each parameter's `{name}`. Other braces stay, and a value is never read again. */
export function fillIn(command: readonly string[], { number, x }: Trial): string[] {
  const values: Record<string, unknown> = { ...x, trial: number };
  return command.map((argument) =>
    argument.replace(PLACEHOLDER, (whole, name) =>
      Object.hasOwn(values, name) ? String(values[name]) : whole,
    ),
  );
}

/** The last line that is not blank, without colours. A carriage return ends a line too, as in progress bars. */
export function lastLine(output: string): string {
  const text = stripVTControlCharacters(output).trimEnd();
  return text.slice(Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1).trim();
}

/** A line of a program's output, fit to stand in a message. */
export function shorten(line: string): string {
  return line.slice(0, QUOTED_LENGTH).replace(/\p{Cc}/gu, " ") + (line.length > QUOTED_LENGTH ? "…" : "");
}

export function outcomeOfOutput(output: string): Outcome {
  const line = lastLine(output);
  if (line === "") return { error: "The command printed nothing. Its last line must be the cost." };
  if (DECIMAL.test(line)) return outcomeOf(Number(line.replace(/d/i, "e")));
  let result: unknown;
  try {
    result = JSON.parse(line);
  } catch {
    return {
      error: `The last line printed is neither a finite number nor JSON with "cost": ${shorten(line)}`,
    };
  }
  return outcomeOf(result);
}
