import { option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { areCodes, areLevels } from "../../data/categories.js";
import type { Column } from "../../data/dataset.js";
import { countValues, findNamed, nameKey } from "../../data/names.js";
import { fractionOf } from "../table/cells.js";
import { looksLikeClock } from "../table/clock.js";
import { planDates } from "../table/dates.js";
import type { Field } from "../table/field.js";
import type { Rows, Table } from "../table/table.js";
import { namesMeasure } from "../vocabulary.js";
import type { Roles } from "./roles.js";

const WITH_UNIT = /^[<>~]?\s?-?\d+([.,]\d+\s?| )[\p{L}°]\S{0,7}$/u;
const POSTCODE = /(^|_)(zip(_?code)?|post(al)?_?code|plz)$/;
/** Among more labels than this, such as the names of towns, similar ones are to be expected. */
const MOST_LABELS = 100;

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

/** A column is one of numbers if at least half of what it holds are numbers. The rest are mistakes, unless all are levels. */
export function kindOf(roles: Roles, field: Field): Column["kind"] {
  const stated = roles.kinds.get(field);
  if (stated) return stated;
  if (field.categorical) return "category";
  if (field.texts.length === 0) return "number";
  const { table } = roles;
  const { numbers, fractions, words } = table.tally(field);
  if (numbers === 0 || numbers < words) return "category";
  return words > 0 && fractions === 0 && areLevels(table.counts(field)) ? "category" : "number";
}

/** Whether a column's digits name something, as a postcode does, and measure nothing. */
function holdsCodes(table: Table, field: Field): boolean {
  if (POSTCODE.test(nameKey(field.name)))
    return table.tally(field).fractions === 0 && table.counts(field).size <= table.size / 2;
  return (
    field.texts.some((text) => /^0\d\d/.test(text)) &&
    !namesMeasure(field.name) &&
    areCodes(table.counts(field))
  );
}

/**
 * Dates are inputs of a table that has a target. Beside curves they only say when each was measured,
 * and to a detector every later date would be a novelty.
 */
function takesDates({ plan, options, kinds }: Roles, field: Field): boolean {
  if (options.schema) return findNamed(options.schema.columns, field.name)?.dated === true;
  if (options.task === "novelty") return false;
  if (kinds.has(field)) return true;
  return plan.curves.length === 0 && (plan.target !== undefined || options.target === false);
}

/** Makes a plain input of each of `fields` that can be one. `rowsOf` picks its row for each case. */
export function takeInputs(roles: Roles, fields: Field[], rowsOf?: (field: Field) => Rows): void {
  const { table, options } = roles;
  for (const field of fields) {
    const stated = roles.kinds.has(field);
    if (!stated && options.schema) continue;
    const dates =
      roles.kinds.get(field) !== "category" && takesDates(roles, field) && planDates(table, field, options);
    if (dates) {
      roles.give(field, "number", "dates");
      roles.plan.inputs.push(dates);
      continue;
    }
    if (!stated && (table.isEmpty(field) || holdsClock(field))) {
      roles.give(field, "unused", holdsClock(field) ? "dates" : "empty");
      continue;
    }
    const kind = !stated && holdsCodes(table, field) ? "category" : kindOf(roles, field);
    if (!stated && !field.categorical) {
      const remedy = option("categorical", field.name);
      if (kind === "category" && !holdsUnits(field)) checkSpellings(table, field, remedy, rowsOf?.(field));
      else table.checkNumbers(field, `Correct it, or give ${remedy} if the column holds categories.`);
    }
    roles.give(field, kind);
    roles.plan.inputs.push({ column: field.index, kind });
  }
}

/**
 * Refuses a label that looks like a misspelling of a commoner one, such as "Died" among many
 * "died". Spellings that are both in regular use are taken as meant, with a note. `remedy` is how the
 * user can say that they differ.
 */
export function checkSpellings(table: Table, field: Field, remedy: string, rows?: Rows): void {
  const counts = countValues(table.labels(field, rows));
  if (counts.size > MOST_LABELS) return;
  const usual = new Map<string, [label: string, count: number]>();
  let note: string | undefined;
  for (const [label, count] of [...counts].sort(([, a], [, b]) => b - a)) {
    const key = nameKey(label).replace(/(?<=.)\.0*$/, "");
    const [other, otherCount] = usual.get(key) ?? [label, count];
    if (other === label) usual.set(key, [label, count]);
    else if (otherCount >= (count === 1 ? 2 : 4 * count)) {
      const problem = `${quote(label)} is ${quote(other)} elsewhere. Spell them alike, or give ${remedy} if they differ.`;
      throw table.errorAt(table.labels(field).indexOf(label), field, problem);
    } else note ??= `${quote(other)} and ${quote(label)} in ${quote(field.name)} count as different.`;
  }
  if (note) table.notes.push(note);
}
