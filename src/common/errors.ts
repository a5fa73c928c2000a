import { quote } from "./text.js";

/** The caller's data, file or usage is at fault. The message is one sentence or two, meant for a person. */
export class InputError extends Error {
  override name = "InputError";
}

/** A bad option. The command line shows `problem` under the option's flag. */
export class OptionError extends InputError {
  constructor(
    readonly option: string,
    readonly problem: string,
  ) {
    super(`Option "${option}" ${problem}`);
  }
}

type Spelling = (name: string, value?: string | number | boolean) => string;

let spell: Spelling = (name, value) =>
  value === undefined ? `\`${name}\`` : `\`${name}: ${typeof value === "string" ? quote(value) : value}\``;

/**
 * An option, with or without a value, for an error, warning or note. It is spelt as the message is made,
 * so the user's own text in the message is never rewritten.
 */
export const option: Spelling = (name, value) => spell(name, value);

/** Sets how this thread's messages spell options. A front end calls it once, as it starts. */
export function spellOptionsAs(spelling: Spelling): void {
  spell = spelling;
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
