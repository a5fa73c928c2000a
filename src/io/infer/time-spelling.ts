/** Tells how one column spells its times. */

import { InputError, option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { DAY } from "../../data/calendar/dates.js";
import type { TimePart, TimePlan } from "../plan.js";
import { fractionOf } from "../table/cells.js";
import { looksLikeTime } from "../table/clock.js";
import { type Field, labelAt } from "../table/field.js";
import { DIGIT_FORMS, withZeros } from "../table/time-forms.js";
import { namesDate, namesDateOrPeriod, timePartNamed } from "../vocabulary.js";
import { holdsClock } from "./inputs.js";
import type { Roles } from "./roles.js";

const TICKS_PER_SECOND = [1, 1e3, 1e6, 1e9];
/** Six digits, less any leading zero, with a day or a month in the middle. */
const SHORT_DATE = /^\d?\d(0[1-9]|[12]\d|3[01])\d\d$/;

type DigitForm = keyof typeof DIGIT_FORMS;
/** The forms that any column of times may have, those that need the name of a date, and those that need their own. */
const TIME_COLUMN_FORMS: DigitForm[] = ["month", "day"];
const DATE_COLUMN_FORMS: DigitForm[] = ["yearPointMonth", "monthPointYear", "dayOfYear", "yearLast"];
const NAMED_FORMS: Partial<Record<TimePart, DigitForm[]>> = {
  year: ["fiscalYear", "splitYear"],
  quarter: ["quarter"],
  week: ["week"],
  month: ["monthShortYear"],
};

/** Whether a column that is known to be the time holds dates or durations as text. */
export function holdsTimes(field: Field): boolean {
  return holdsClock(field) || fractionOf(field.texts.slice(0, 200), looksLikeTime) > 0.5;
}

/** The first form that every cell has, of those that the column's name allows. */
export function digitFormOf({ table }: Roles, field: Field): DigitForm | undefined {
  const part = timePartNamed(field.name);
  const own = (part && NAMED_FORMS[part]) ?? [];
  const dated = part === "month" || namesDateOrPeriod(field.name);
  const reads = (name: DigitForm): boolean => {
    const form = DIGIT_FORMS[name];
    for (let row = 0; row < table.size; row++) {
      const { year = "", nextYear } =
        form.pattern.exec(withZeros(labelAt(field, row) ?? "", form))?.groups ?? {};
      if (!/^(1[89]|20)?\d\d$/.test(year) || !`${Number(year) + 1}`.endsWith(nextYear ?? "")) return false;
    }
    return true;
  };
  return [...own, ...TIME_COLUMN_FORMS, ...(dated ? DATE_COLUMN_FORMS : [])].find(reads);
}

/** Numbers are dates if they all read as 20240131 or 202401 do, or as Unix time or day numbers. */
export function spellingOf(roles: Roles, field: Field): TimePlan["spelling"] {
  const { schema, horizon } = roles.options;
  const values = roles.table.numbers(field);
  const within = (from: number, to: number): boolean => values.every((value) => value >= from && value < to);
  const ticksPerSecond = TICKS_PER_SECOND.find((scale) => within(1e9 * scale, 4e9 * scale));
  // A model that took such digits for plain numbers or for Unix time goes on doing so.
  const asNumbers =
    schema?.reading?.time !== undefined &&
    (!schema.channels.some(({ clock }) => clock) ||
      (ticksPerSecond && schema.windowing && !schema.windowing.calendar));
  const digits = asNumbers ? undefined : digitFormOf(roles, field);
  if (digits) return { digits };
  if (holdsTimes(field) || (namesDate(field.name) && within(19_000_101, 21_000_101))) return "text";
  if (ticksPerSecond) return { ticksPerSecond };
  // Unix time before 2001 is told from other numbers by falling on midnights.
  const atMidnights = (scale: number): boolean =>
    within(-4e9 * scale, 4e9 * scale) &&
    values.some(Boolean) &&
    values.every((value) => value % (DAY * scale) === 0);
  const earlier = !asNumbers && namesDate(field.name) ? TICKS_PER_SECOND.find(atMidnights) : undefined;
  if (earlier) return { ticksPerSecond: earlier };
  if (!namesDate(field.name)) return "number";
  if (within(30_000, 60_000)) return "spreadsheet";
  // As plain numbers they would be out of order, or leave gaps between the months.
  if (
    horizon !== undefined &&
    !schema &&
    !within(0, 1e5) &&
    values.every((value) => SHORT_DATE.test(`${value}`))
  )
    throw new InputError(
      `Dates such as ${quote(labelAt(field, 0) ?? "")} in ${quote(field.name)} could have the year, the month or the day first. ` +
        `Write them as 2024-01-31, or give ${option("ignore", field.name)} if the rows are in order.`,
    );
  return "number";
}

/** The dates in which the day or the month may be first. */
export function datesOf({ table }: Roles, field: Field, spelling: TimePlan["spelling"]): readonly string[] {
  if (spelling === "text") return field.texts;
  if (typeof spelling !== "object" || !("digits" in spelling) || spelling.digits !== "yearLast") return [];
  const form = DIGIT_FORMS.yearLast;
  return Array.from(table.counts(field).keys(), (text) =>
    withZeros(text, form).replace(form.pattern, "$1/$2/$3"),
  );
}
