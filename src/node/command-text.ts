// What passes between a search and a program as text: its arguments, and the line that it prints last.
import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import type { Outcome, Trial } from "../optimize/evaluators/evaluator.js";
import { outcomeOf } from "../optimize/evaluators/outcome.js";

export const PLACEHOLDER = /\{([^{}]+)\}/g;
/** Also as Fortran prints it, with D before the exponent. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([de][+-]?\d+)?$/i;
/** As C, Python, R and JavaScript print them. */
const NOT_FINITE = /^([+-]?)(?:(inf|infinity)|nan)$/i;
const FLAG = /^--?[a-z][\w.-]*$/i;
/** Such as `--depth={depth}`, `depth={depth}` or `-d{depth}`. */
const SETTING = /^(?:[\w.+-]+=|-[a-z])(\{[^{}]+\})$/i;
const QUOTED_LENGTH = 200;

/** Names a command without revealing its arguments, which may hold secrets. */
export function fingerprintOf(command: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(command)).digest("hex").slice(0, 16);
}

/**
 * Replaces `{trial}` and each parameter's `{name}`. Other braces stay, and a value is never read again. An inactive
 * parameter takes its flag with it, in `--depth={depth}` and `--depth {depth}`. Elsewhere it is empty text, so that
 * no other argument moves.
 */
export function fillIn(command: readonly string[], { number, x, inactive = [] }: Trial): string[] {
  const values: Record<string, unknown> = {
    ...Object.fromEntries(inactive.map((name) => [name, ""])),
    ...x,
    trial: number,
  };
  const isInactive = (text?: string): boolean => inactive.some((name) => text === `{${name}}`);
  const isPair = (at: number): boolean => at > 0 && FLAG.test(command[at]) && isInactive(command[at + 1]);
  const isLeftOut = (argument: string, at: number): boolean =>
    isPair(at) || isPair(at - 1) || (at > 0 && isInactive(SETTING.exec(argument)?.[1]));
  return command
    .filter((argument, at) => !isLeftOut(argument, at))
    .map((argument) =>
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
  const [word, sign, infinite] = NOT_FINITE.exec(line) ?? [];
  if (word) return outcomeOf(infinite ? Number(`${sign}Infinity`) : NaN);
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
