// The ways in which people write times. Each group is named after a field of data/calendar/spelling.ts.
import { HOUR, MONTH_NAMES, WEEKDAY_NAMES } from "../../data/calendar/dates.js";

/** The stretch of time that a label names. */
export type Grain = "days" | "weeks" | "months" | "quarters" | "half-years" | "years";

const namesOf = (names: string[]): string =>
  names.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|");

const YEAR = String.raw`(?<year>\d{4})`;
const ANY_YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const MONTH = "(?<month>1[0-2]|0?[1-9])";
const NAME = String.raw`(?<monthName>${namesOf(MONTH_NAMES)}|sept)\.?`;
const DAY = String.raw`(?<day>\d\d?)`;
const WEEK = String.raw`(?:w|wk|kw|cw|week) ?(?<week>\d\d?)`;
const PADDED_DAY = String.raw`0[1-9]|[12]\d|3[01]`;
const FISCAL = "(?:FY ?)?";
const DAY_OF_YEAR = String.raw`(?<dayOfYear>[0-2]\d\d|3[0-6]\d)`;
const WEEKDAY = `(?:(?<weekdayName>${namesOf(WEEKDAY_NAMES)}),? )?`;

/** `first` and `next` are the day and the month, in an order that the whole column must tell. */
const DATES: [Grain, string][] = [
  ["days", String.raw`${YEAR}[-/. ](?<month>\d\d?)[-/. ]${DAY}`],
  ["days", String.raw`(?<first>\d\d?)[-/.](?<next>\d\d?)[-/.]${ANY_YEAR}`],
  ["days", String.raw`(?<first>\d\d?)\.? (?<next>\d\d?)\.? ${YEAR}`],
  ["days", String.raw`${WEEKDAY}${DAY}\.?[-/ ]?${NAME},?[-/ ]?${ANY_YEAR}`],
  ["days", `${WEEKDAY}${NAME}[-/ ]${DAY},?[-/ ]${YEAR}`],
  ["days", `${YEAR}[-/ ]${NAME}[-/ ]${DAY}`],
  ["days", String.raw`${YEAR}-?W(?<week>\d\d)-?(?<weekday>[1-7])`],
  ["days", `${YEAR}[年년] ?${MONTH}[月월] ?${DAY}[日일]`],
  ["months", `${YEAR}[年년] ?${MONTH}[月월]`],
  ["months", `${YEAR}(?:[-/]|[- ]?M)${MONTH}`],
  ["months", `${MONTH}[-/]${YEAR}`],
  ["months", `${NAME},?[-/ ]?'?${ANY_YEAR}`],
  ["months", `${ANY_YEAR}[-/ ]${NAME}`],
  ["quarters", `${FISCAL}${ANY_YEAR}[-/. :]?Q(?<quarter>[1-4])`],
  ["quarters", `Q(?<quarter>[1-4])(?:[-/ ]'?|'|(?=\\d{4}|FY))${FISCAL}${ANY_YEAR}`],
  ["quarters", `(?<quarter>[1-4])Q[- ]?${ANY_YEAR}`],
  ["half-years", `${YEAR}[-/ ]?[HS](?<half>[12])`],
  ["half-years", `[HS](?<half>[12])[-/ ]${YEAR}`],
  ["weeks", `${YEAR}[-/ ]?${WEEK}`],
  ["weeks", `${WEEK},?[-/ ]${YEAR}`],
  // pandas writes a week as its first and last day.
  ["weeks", String.raw`${YEAR}-(?<month>\d\d)-${DAY}/(?<lastDay>\d{4}-\d\d-\d\d)`],
];

/** Abbreviations that name one offset, in hours. */
const ZONES: Record<string, number> = {
  ...{
    z: 0,
    utc: 0,
    gmt: 0,
    wet: 0,
    west: 1,
    bst: 1,
    cet: 1,
    cest: 2,
    eet: 2,
    eest: 3,
    jst: 9,
    aest: 10,
    aedt: 11,
  },
  ...{ est: -5, edt: -4, cdt: -5, cst: -6, mdt: -6, mst: -7, pdt: -7, pst: -8 },
};
const ZONE = String.raw`(?<zone>(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?(?:\[[\w/+-]+\])?|${Object.keys(ZONES).join("|")})`;
const FRACTION = String.raw`(?:[.,](?<fraction>\d+))`;
const SECONDS = String.raw`(?::(?<second>\d\d)${FRACTION}?)?`;
const TIME = String.raw`(?<hour>\d{1,3}):(?<minute>\d\d)${SECONDS}\s?(?<meridiem>[ap]m)?\s?${ZONE}?`;
const amount = (field: string): string => String.raw`(?<${field}>\d+(?:\.\d+)?)`;

export interface TimeForm {
  pattern: RegExp;
  /** Absent where there is no date. */
  grain?: Grain;
  elapsed?: boolean;
  /** The digits before and after the point, for a form that reads as a number and so loses its zeros. */
  digits?: [before: number, after: number];
}

const form = (source: string, rest?: Omit<TimeForm, "pattern">): TimeForm => ({
  pattern: new RegExp(`^${source}$`, "i"),
  ...rest,
});

/** Forms that are times wherever they stand. */
export const CLOCK_FORMS: TimeForm[] = [
  ...DATES.map(([grain, date]) =>
    form(grain === "days" ? String.raw`${date}(?:(?:[t_]|,?\s+)${TIME})?` : date, { grain }),
  ),
  form(
    String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)[t_ ](?<hour>\d\d):?(?<minute>\d\d):?(?<second>\d\d)?${ZONE}?`,
    {
      grain: "days",
    },
  ),
  form(String.raw`${YEAR}-(?<month>\d\d)-${DAY}[t ](?<hour>\d\d?) ?(?<meridiem>[ap]m)?`, { grain: "days" }),
  // As C's ctime and the date command write it.
  form(`${WEEKDAY}${NAME}  ?${DAY} ${TIME} ${YEAR}`, { grain: "days" }),
  // As web servers write it.
  form(`${DAY}/${NAME}/${YEAR}:${TIME}`, { grain: "days" }),
  form(TIME),
  form(String.raw`(?<minute>\d+):(?<second>\d\d)${FRACTION}`, { elapsed: true }),
  form(String.raw`(?<days>-?\d+)(?: ?d(?:ays?)?,? \+?|\.)(?<hour>\d\d?):(?<minute>\d\d)${SECONDS}`, {
    elapsed: true,
  }),
  form(String.raw`(?<hour>\d{4,}):(?<minute>\d\d)${SECONDS}`, { elapsed: true }),
];

/** Those, and the forms that are times only in a column of times: elsewhere "3 days" is a category. */
export const TIME_FORMS: TimeForm[] = [
  ...CLOCK_FORMS,
  form(
    `(?=.*\\d)(?!P\\d+M)P?(?:${amount("days")} ?d(?:ays?)?)?[T ]?(?:${amount("hour")} ?h(?:rs?|ours?)?)? ?` +
      `(?:${amount("minute")} ?m(?:ins?|inutes?)?)? ?(?:${amount("second")} ?s(?:ecs?|econds?)?)?` +
      `(?:${amount("milliseconds")} ?ms)?`,
    { elapsed: true },
  ),
];

/** Dates that could as well be numbers or codes, such as 202401. They are dates only in a column of times. */
export const DIGIT_FORMS = {
  year: form(YEAR, { grain: "years" }),
  fiscalYear: form(`FY ?${ANY_YEAR}`, { grain: "years" }),
  splitYear: form(String.raw`${FISCAL}${YEAR}[-/](?<nextYear>\d{4}|\d\d)`, { grain: "years" }),
  quarter: form(`${YEAR}[-/.]?(?<quarter>0?[1-4])`, { grain: "quarters" }),
  month: form(`${YEAR}(?<month>0[1-9]|1[0-2])`, { grain: "months" }),
  yearPointMonth: form(String.raw`${YEAR}\.${MONTH}`, { grain: "months", digits: [4, 2] }),
  monthPointYear: form(String.raw`${MONTH}\.${YEAR}`, { grain: "months", digits: [2, 4] }),
  monthShortYear: form(String.raw`${MONTH}/(?<year>\d\d)`, { grain: "months" }),
  week: form(String.raw`${YEAR}(?:[-/]|(?=\d\d))(?<week>0?[1-9]|[1-4]\d|5[0-3])`, { grain: "weeks" }),
  dayOfYear: form(`${YEAR}[-/]?${DAY_OF_YEAR}`, { grain: "days" }),
  yearLast: form(`(?<first>${PADDED_DAY})(?<next>${PADDED_DAY})${YEAR}`, { grain: "days", digits: [8, 0] }),
  day: form(
    `${YEAR}(?<month>0[1-9]|1[0-2])(?<day>${PADDED_DAY})` +
      String.raw`(?:(?<hour>[01]\d|2[0-4])(?:(?<minute>[0-5]\d)(?<second>[0-5]\d)?)?)?`,
    { grain: "days" },
  ),
};

/** A spreadsheet's number of a day from 1982 to 2064. */
export const SPREADSHEET_DAY = /^[3-5]\d{4}$/;

/** A cell with the zeros that its form has, whatever a number made of them: 2024.1 is 2024.10, and 202401.0 is 202401. */
export function withZeros(text: string, { digits: [before, after] = [0, 0] }: TimeForm): string {
  const [, whole, fraction = ""] = /^(\d+)(?:\.(\d{0,4}?)0*)?$/.exec(text) ?? [];
  if (!whole) return text;
  return [whole.padStart(before, "0"), fraction.padEnd(after, "0")].filter(Boolean).join(".");
}

/** The seconds by which a zone is ahead of UTC. */
export function offsetOf(zone: string): number {
  const [, sign, hours, minutes = "0"] = /([+-])(\d\d?):?(\d\d)?(?:\[|$)/.exec(zone) ?? [];
  if (!sign) return ZONES[zone.toLowerCase()] * HOUR;
  return (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes)) || 0;
}

/** From 1 for January, or 0 for what names no month. */
export function monthNumber(name: string): number {
  return (
    1 + MONTH_NAMES.findIndex((month) => month.slice(0, 3).toLowerCase() === name.slice(0, 3).toLowerCase())
  );
}
