import { quote } from "../../common/text.js";
import type { Column } from "../../data/dataset.js";
import { fractionOf } from "../table/cells.js";
import { looksLikeClock } from "../table/clock.js";
import type { Field } from "../table/field.js";
import type { Rows } from "../table/table.js";
import type { Roles } from "./roles.js";
import { checkSpellings } from "./spellings.js";

const WITH_UNIT = /^[<>~]?\s?-?\d+([.,]\d+\s?| )[\p{L}°]\S{0,7}$/u;

/** The first few different texts of a column, enough to tell what kind they are. */
function someTexts(field: Field): string[] {
  return field.texts.slice(0, 200);
}

export function holdsClock(field: Field): boolean {
  return fractionOf(someTexts(field), looksLikeClock) > 0.5;
}

/** Whether a column holds many different measurements such as "3.7 kg", which are no names or categories. */
export function holdsUnits(field: Field): boolean {
  const texts = someTexts(field);
  return texts.length > 5 && fractionOf(texts, (text) => WITH_UNIT.test(text)) > 0.5;
}

/** A column is one of numbers if at least half of what it holds are numbers. The rest are then mistakes. */
export function kindOf(roles: Roles, field: Field): Column["kind"] {
  const stated = roles.kinds.get(field);
  if (stated) return stated;
  if (field.categorical) return "category";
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

/** Makes a plain input of each of `fields` that can be one. `rowsOf` picks its row for each case. */
export function takeInputs(roles: Roles, fields: Field[], rowsOf?: (field: Field) => Rows): Column[] {
  const { table, options } = roles;
  const columns: Column[] = [];
  for (const field of fields) {
    const stated = roles.kinds.has(field);
    if (!stated && options.schema) continue;
    if (!stated && (table.isEmpty(field) || holdsClock(field))) {
      roles.give(field, "unused", holdsClock(field) ? "dates" : "empty");
      continue;
    }
    const column = peek(roles, field, rowsOf?.(field));
    const flag = `--categorical ${quote(field.name)}`;
    if (stated || field.categorical) {
      if (column.kind === "number") table.checkNumbers(field);
    } else if (column.kind === "number" || holdsUnits(field)) {
      table.checkNumbers(field, `Correct it, or give ${flag} if the column holds categories.`);
    } else checkSpellings(table, field, flag, rowsOf?.(field));
    roles.give(field, column.kind);
    columns.push(column);
  }
  return columns;
}
