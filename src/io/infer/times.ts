import { OptionError } from "../../common/errors.js";
import { listNames } from "../../common/text.js";
import type { TimePart } from "../plan.js";
import { inferDateOrder, looksLikeClock } from "../table/clock.js";
import { type Field, labelAt } from "../table/field.js";
import { DIGIT_FORMS, SPREADSHEET_DAY } from "../table/time-forms.js";
import { namesDate, namesTime, timePartNamed } from "../vocabulary.js";
import { holdsClock } from "./inputs.js";
import type { Roles } from "./roles.js";
import { datesOf, spellingOf } from "./time-spelling.js";

/** The parts that make a time together, fullest first. Each may be followed by those of `CLOCK_PARTS`. */
const DATE_PARTS: TimePart[][] = [
  ["year", "month", "day"],
  ["year", "dayOfYear"],
  ["year", "week"],
  ["year", "month"],
  ["year", "quarter"],
];
const CLOCK_PARTS: TimePart[] = ["hour", "minute", "second"];
/** The greatest value of each part, and so what an unnamed one beside a year must be. */
const GREATEST: Partial<Record<TimePart, number>> = { quarter: 4, month: 12, week: 53, dayOfYear: 366 };

/** Makes `fields` the time. */
export function takeTime(roles: Roles, fields: Field[]): void {
  const [field] = fields;
  if (!field) return;
  for (const one of fields) roles.give(one, "time");
  const parts = fields.length > 1 ? partsOf(roles, fields) : undefined;
  const spelling = parts ? "text" : spellingOf(roles, field);
  const date = fields[parts?.indexOf("date") ?? 0];
  const dateOrder = date && inferDateOrder(datesOf(roles, date, spelling), roles.options);
  roles.plan.time = { columns: fields.map(({ index }) => index), spelling, dateOrder, parts };
}

/** Whether a column holds times of day: 18:30, or 18.30.00 if its name and some cell show that those are no dates. */
export function holdsTimeOfDay(field: Field): boolean {
  const example = field.texts.find(looksLikeClock) ?? "";
  if (/^\d+:/.test(example)) return true;
  const isDotted = (text: string): boolean => /^[012]?\d\.[0-5]\d\.[0-5]\d$/.test(text);
  return (
    namesTime(field.name) &&
    field.texts.every(isDotted) &&
    field.texts.some((text) => !/\.(0[1-9]|1[0-2])\./.test(text))
  );
}

/** What each of several columns holds, by its content or else by its name. */
function partsOf(roles: Roles, fields: Field[]): TimePart[] {
  const parts = fields.map((field) => partOf(roles, field));
  const [unknown] = fields.filter((_, k) => !parts[k] || (parts[k] === "day" && !parts.includes("month")));
  if (unknown && fields.length === 2 && parts.includes("year")) {
    const greatest = roles.table.numbers(unknown).reduce((a, b) => Math.max(a, b), 0);
    const [guess] = Object.entries(GREATEST).find(([, most]) => greatest <= most) ?? [];
    parts[fields.indexOf(unknown)] = parts.includes("day") ? "dayOfYear" : (guess as TimePart);
  }
  const dated = parts.includes("date") || DATE_PARTS.some((set) => set.every((part) => parts.includes(part)));
  if (dated && parts.every(Boolean) && new Set(parts).size === parts.length) return parts as TimePart[];
  throw new OptionError(
    "time",
    `names ${listNames(fields)}, which do not make one time. Name a date and a time of day, or a year and its month, week or day.`,
  );
}

function partOf({ table }: Roles, field: Field): TimePart | undefined {
  if (holdsClock(field)) return holdsTimeOfDay(field) ? "clock" : "date";
  const first = labelAt(field, 0) ?? "";
  if (/^\d{8}$/.test(first) && DIGIT_FORMS.day.pattern.test(first)) return "date";
  if (namesDate(field.name) && SPREADSHEET_DAY.test(first)) return "date";
  const named = timePartNamed(field.name);
  if (table.tally(field).fractions > 0) return undefined;
  if (/^(1[6-9]|2[01])\d\d$/.test(first)) return named ?? "year";
  return named === "year" ? undefined : named;
}

/** Free columns that together make a time: a year with its month, week or day, or a date with its hour or time. */
export function findTimeParts(roles: Roles): Field[] | undefined {
  const { open, table } = roles;
  const named = open.filter(
    (field) => timePartNamed(field.name) || namesDate(field.name) || holdsClock(field),
  );
  const find = (part: TimePart): Field | undefined => named.find((field) => partOf(roles, field) === part);
  const clock = CLOCK_PARTS.map(find).filter((_, k, all) => all.slice(0, k + 1).every(Boolean)) as Field[];
  const date = find("date");
  const timeOfDay = find("clock");
  if (date) {
    if (timeOfDay && !holdsClock(date)) return [date, timeOfDay];
    const lacksClock = clock.length > 0 && !timeOfDay && !date.texts.some((text) => text.includes(":"));
    return lacksClock && table.distinct(date) < table.size / 2 ? [date, ...clock] : undefined;
  }
  const [year, day] = [find("year"), find("day")];
  const ordinal = year && day && !find("month") && table.distinct(day) > 31 ? [year, day] : undefined;
  const parts = DATE_PARTS.find((set) => set.every(find));
  const fields = (parts?.map(find) as Field[] | undefined) ?? ordinal;
  const isDay = !parts || parts.includes("day") || parts.includes("dayOfYear");
  return fields && isDay ? [...fields, ...(timeOfDay ? [timeOfDay] : clock)] : fields;
}
