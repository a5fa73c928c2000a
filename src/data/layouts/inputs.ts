import type { Column } from "../dataset.js";
import { identifiesCases } from "../identifiers.js";
import { nameKey, quote } from "../names.js";
import { share } from "../table/cells.js";
import { looksLikeClock } from "../table/clock.js";
import type { Field, Rows, Table } from "../table/table.js";
import { namesCase } from "../vocabulary.js";
import type { Roles } from "./roles.js";

const WITH_UNIT = /^[<>~]?\s?-?\d+([.,]\d+\s?| )[\p{L}°]\S{0,7}$/u;

/** The first few texts of a column, enough to tell what kind they are. */
function someTexts(field: Field): string[] {
  return field.texts.slice(0, 200).filter((text) => text !== undefined);
}

export function holdsClock(field: Field): boolean {
  return share(someTexts(field), looksLikeClock) > 0.5;
}

/** A column is one of numbers if at least half of what it holds are numbers. The rest are then mistakes. */
export function kindOf(roles: Roles, field: Field): Column["kind"] {
  const stated = roles.kinds.get(field);
  if (stated) return stated;
  if (field.texts.length === 0) return "number";
  const { numbers, words } = roles.table.tally(field);
  return numbers > 0 && numbers >= words ? "number" : "category";
}

/** A column's values at `rows`, unchecked. */
export function peek(roles: Roles, field: Field, rows?: Rows): Column {
  const { name } = field;
  return kindOf(roles, field) === "number"
    ? { kind: "number", name, values: roles.table.numbers(field, rows) }
    : { kind: "category", name, values: roles.table.labels(field, rows) };
}

/** Whether a column names or numbers the cases at `rows`. */
export function isIdentifier(roles: Roles, field: Field, rows?: Rows): boolean {
  const { table } = roles;
  if (field.categorical) return false;
  const column = peek(roles, field, rows);
  if (column.kind === "category" && share(someTexts(field), (text) => WITH_UNIT.test(text)) > 0.5)
    return false;
  if (field.unnamed && field.index === 0 && !table.headerless) return table.tally(field).fractions === 0;
  return identifiesCases(column, field.index === 0);
}

/** Whether a column names samples that were each measured a few times. */
export function namesSamples(roles: Roles, field: Field): boolean {
  const { table } = roles;
  const named = namesCase(field.name);
  if (named ? table.tally(field).fractions > 0 : kindOf(roles, field) === "number") return false;
  const distinct = new Set(table.labels(field)).size;
  return distinct >= Math.max(named ? 6 : 13, table.size / 10);
}

/** Makes a plain input of each of `fields` that can be one. `rowsOf` picks its row for each case. */
export function takeInputs(roles: Roles, fields: Field[], rowsOf?: (field: Field) => Rows): Column[] {
  const { table, options } = roles;
  return fields.flatMap((field) => {
    const stated = roles.kinds.has(field);
    if (options.schema && !stated) return [];
    const useless = stated ? undefined : table.isEmpty(field) ? "empty" : holdsClock(field) && "dates";
    if (useless) {
      roles.give(field, "unused", useless);
      return [];
    }
    const column = peek(roles, field, rowsOf?.(field));
    const remedy = `Correct it, or give --categorical ${quote(field.name)} if the column holds categories.`;
    if (column.kind === "number") table.checkNumbers(field, stated ? undefined : remedy);
    else if (!stated) {
      if (share(someTexts(field), (text) => WITH_UNIT.test(text)) > 0.5) table.checkNumbers(field, remedy);
      checkSpellings(table, field, `--categorical ${quote(field.name)}`);
    }
    roles.give(field, column.kind);
    return [column];
  });
}

/**
 * Refuses a label that looks like a slip of the hand for a commoner one, such as "Died" among many
 * "died". Spellings that are both in regular use are taken as meant, with a note.
 */
export function checkSpellings(table: Table, field: Field, remedy: string, rows?: Rows): void {
  const counts = new Map<string, number>();
  for (const label of table.labels(field, rows))
    if (label !== null) counts.set(label, (counts.get(label) ?? 0) + 1);
  const usual = new Map<string, string>();
  for (const [label, count] of [...counts].sort(([, a], [, b]) => b - a)) {
    const key = nameKey(label).replace(/(?<=.)\.0*$/, "");
    const other = usual.get(key);
    if (other === undefined) {
      usual.set(key, label);
      continue;
    }
    const otherCount = counts.get(other) as number;
    if (otherCount >= (count === 1 ? 2 : 4 * count)) {
      const problem = `${quote(label)} is ${quote(other)} elsewhere. Spell them alike, or give ${remedy} if they differ.`;
      throw table.errorAt(table.labels(field).indexOf(label), field, problem);
    }
    if (table.notes.length < 5)
      table.notes.push(`${quote(other)} and ${quote(label)} in ${quote(field.name)} count as different.`);
  }
}
