import { parseNumber } from "../../src/data/numbers.js";
import type { TaskOption } from "../../src/data/targets.js";
import { applies, type Field, type Fields } from "./fields.js";

/** What the user has entered, under the names of the fields. A blank field has no entry. */
export type Choices = Readonly<Record<string, string | File | undefined>>;

/** The options that the choices in these fields amount to. The library checks them, so that one check serves all. */
export function optionsOf(fields: Fields, choices: Choices, task?: TaskOption): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, field]) => {
      const choice = choices[name];
      if (choice === undefined || !applies(field, task)) return [];
      return [[field.sets?.[0] ?? name, typeof choice === "string" ? parsed(field, choice) : choice]];
    }),
  );
}

function parsed({ type, sets }: Field, text: string): unknown {
  if (type === "checkbox") return sets?.[1] ?? true;
  if (type === "numbers") return text.split(",").map(numberOrText);
  return type === "number" ? numberOrText(text) : text;
}

/** What is no number stays text, so that the error can quote it. */
function numberOrText(text: string): number | string {
  const value = parseNumber(text.trim());
  return Number.isNaN(value) ? text : value;
}

export function sameChoices(a: Choices, b: Choices): boolean {
  return Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
}
