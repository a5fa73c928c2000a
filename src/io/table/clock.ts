import { parseISO } from "date-fns/parseISO";
import { OptionError } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import { DAY, HOUR, modulo } from "../../data/calendar/dates.js";
import { FIELD_SECONDS, type Spelling, spell } from "../../data/calendar/spelling.js";
import type { ReadPlan } from "../../data/source.js";
import type { ReadOptions } from "../options.js";
import { learnSpelling } from "./learn-spelling.js";
import { CLOCK_FORMS, DIGIT_FORMS, monthNumber, offsetOf, TIME_FORMS, type TimeForm } from "./time-forms.js";

type Fields = Record<string, string | undefined>;
type Refusal = (index: number, problem: string) => Error;

export interface Clock {
  /** Since 1970 if `dated`, and otherwise since midnight or since the start. */
  seconds: Float64Array;
  dated: boolean;
  /** Each time's offset from UTC in seconds, if any has a zone. */
  offsets?: Int32Array;
  spelling?: Spelling;
  /** The times are written as durations, which cannot be times of day. */
  durations?: boolean;
}

const LONGEST_TIME = 80;
const USUAL_PIVOT = 70;
const DAY_OR_MONTH_FIRST = /^(\d\d?)([-/. ]) ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?![\d:])/;

function formOf(text: string, forms: TimeForm[]): TimeForm | undefined {
  return text.length <= LONGEST_TIME && /\d/.test(text)
    ? forms.find(({ pattern }) => pattern.test(text))
    : undefined;
}

/** Whether a text is a date, a period such as 2024-Q1, or a time with colons. */
export function looksLikeClock(text: string): boolean {
  return formOf(text, CLOCK_FORMS) !== undefined;
}

/** Whether it is that, or a duration such as "3 days" or "PT5M". */
export function looksLikeTime(text: string): boolean {
  return formOf(text, TIME_FORMS) !== undefined;
}

/** Reads one date, period or time after another. Those without a zone count as UTC. */
export class ClockReader {
  /** The form of the first text, whose grain the others must have. */
  first: TimeForm | undefined;
  /** The last text's offset from UTC in seconds, if it had a zone. */
  offset: number | undefined;
  /** The offset of each zone that was read. */
  readonly zones = new Map<string, number>();
  readonly #midnights = new Map<string, number>();
  #midnight = 0;
  #previous: Fields = {};
  #form: TimeForm | undefined;

  /** Two-digit years from `pivot` on fall in the 1900s. */
  constructor(
    readonly dateOrder: ReadPlan["dateOrder"],
    readonly forms = TIME_FORMS,
    readonly pivot = USUAL_PIVOT,
  ) {}

  /** In seconds. Undefined for a text that is not of the first one's kind, and NaN for a time that does not exist. */
  read(text: string): number | undefined {
    let fields: Fields | undefined =
      text.length > LONGEST_TIME ? undefined : this.#form?.pattern.exec(text)?.groups;
    if (!fields) {
      this.#form = formOf(text, this.forms);
      fields = this.#form?.pattern.exec(text)?.groups;
    }
    const form = this.#form;
    this.first ??= form;
    if (!form || !fields || form.grain !== this.first?.grain) return undefined;
    if (form.grain && !(fields.day && sameDay(fields, this.#previous))) {
      const date = isoDate(fields, this.dateOrder, this.pivot);
      this.#midnight = this.#midnights.get(date) ?? midnightOf(date);
      this.#midnights.set(date, this.#midnight);
      this.#previous = fields;
    }
    const { zone } = fields;
    if (zone && !this.zones.has(zone)) this.zones.set(zone, offsetOf(zone));
    this.offset = zone ? this.zones.get(zone) : undefined;
    const seconds = form.elapsed ? durationOf(fields) : secondsOfDay(fields, form.grain !== undefined);
    return seconds + this.#midnight - (this.offset ?? 0);
  }
}

/** Reads a column of dates, periods or times, as `ClockReader` does. `refuse` makes the error for one text. */
export function readClock(
  texts: readonly string[],
  dateOrder: ReadPlan["dateOrder"],
  refuse: Refusal,
  forms = TIME_FORMS,
  pivot = USUAL_PIVOT,
): Clock {
  const seconds = new Float64Array(texts.length);
  const reader = new ClockReader(dateOrder, forms, pivot);
  let offsets: Int32Array | undefined;
  for (let i = 0; i < texts.length; i++) {
    const time = reader.read(texts[i]);
    if (time === undefined) throw misfit(texts, i, refuse);
    if (Number.isNaN(time)) throw refuse(i, `${quote(texts[i])} is not a valid date or time.`);
    seconds[i] = time;
    if (reader.offset === undefined) continue;
    offsets ??= new Int32Array(texts.length);
    offsets[i] = reader.offset;
  }
  const { first, zones } = reader;
  if (first?.grain === "months") checkYears(texts, first, refuse);
  const dated = first?.grain !== undefined;
  const spelling = learnSpelling(texts, (text) => formOf(text, forms) as TimeForm, dateOrder);
  const least = seconds.reduce((a, b) => Math.min(a, b), Infinity);
  // A clock that starts at 0:00 or passes 24:00 shows elapsed time.
  const elapsed = !dated && (spelling.elapsed || least <= 0 || seconds.some((time) => time >= DAY));
  const names = new Map(Array.from(zones, ([name, offset]) => [offset, name]));
  return {
    seconds,
    dated,
    offsets,
    durations: spelling.elapsed,
    spelling: { ...spelling, elapsed, zones: names },
  };
}

/** The pivot that keeps a series' two-digit years together: 55 to 74 do not jump from 2069 back to 1970. */
export function pivotOf(texts: readonly string[], forms: TimeForm[]): number {
  const { pattern } = formOf(texts[0] ?? "", forms) ?? {};
  const yearOf = (text: string): string | undefined => pattern?.exec(text)?.groups?.year;
  if (yearOf(texts[0])?.length !== 2) return USUAL_PIVOT;
  const years = [...new Set(texts.map(yearOf))].filter((year) => year?.length === 2).map(Number);
  const spanFrom = (pivot: number): number => {
    const ages = years.map((year) => modulo(year - pivot, 100));
    return Math.max(...ages) - Math.min(...ages);
  };
  return years.reduce((best, year) => (spanFrom(year) < spanFrom(best) ? year : best), USUAL_PIVOT);
}

/** The error for a text unlike the others. A column that mixes years, quarters and months is named as such. */
function misfit(texts: readonly string[], index: number, refuse: Refusal): Error {
  const firsts = new Map<string, number>();
  texts.forEach((text, i) => {
    const grain = formOf(text, [...CLOCK_FORMS, DIGIT_FORMS.year])?.grain;
    if (grain && !firsts.has(grain)) firsts.set(grain, i);
  });
  if (firsts.size < 2) return refuse(index, `${quote(texts[index])} is not a valid date or time.`);
  const kinds = Array.from(firsts, ([grain, i]) => `${grain} (${quote(texts[i])})`);
  return refuse(
    [...firsts.values()][1],
    `the times mix ${listOf(kinds)}. Keep the rows of one kind of period.`,
  );
}

/** Refuses labels such as Jan-24 whose numbers run as the days of a month do. */
function checkYears(texts: readonly string[], { pattern }: TimeForm, refuse: Refusal): void {
  const all = [...new Set(texts)].map((text): Fields => pattern.exec(text)?.groups ?? {});
  const years = new Set(all.map(({ year }) => year));
  const months = new Set(all.map(({ month, monthName }) => monthName ?? month));
  const likeDays = years.size >= 28 || (years.size > 2 && years.size > 2 * months.size && months.size <= 2);
  if (likeDays && [...years].every((year) => Number(year) >= 1 && Number(year) <= 31))
    throw refuse(
      0,
      `${quote(texts[0])} could be a month of a year or a day of a month. Write the year in full.`,
    );
}

/** Whether two dates that have a day are written alike, as those of successive rows mostly are. */
function sameDay(a: Fields, b: Fields): boolean {
  return a.day === b.day && a.month === b.month && a.year === b.year && a.monthName === b.monthName;
}

function durationOf(fields: Fields): number {
  let total = Number(`0.${fields.fraction ?? 0}`);
  for (const field in FIELD_SECONDS) total += Number(fields[field] ?? 0) * FIELD_SECONDS[field];
  return total;
}

function secondsOfDay(
  { hour, minute = "0", second = "0", fraction, meridiem }: Fields,
  dated: boolean,
): number {
  if (hour === undefined) return 0;
  const seconds = Number(fraction ? `${second}.${fraction}` : second);
  const hours = meridiem ? (Number(hour) % 12) + (meridiem.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  if ((dated && (Number(hour) > 24 || Number(minute) > 59)) || seconds >= 61) return Number.NaN;
  return hours * HOUR + Number(minute) * 60 + seconds;
}

/** The first day of the period, as ISO 8601 writes it. */
function isoDate(fields: Fields, order: ReadPlan["dateOrder"], pivot: number): string {
  const { year = "", first, next, monthName, quarter, half, week, weekday = "1" } = fields;
  const full = year.length > 2 ? year : `${Number(year) < pivot ? 20 : 19}${year}`;
  if (fields.dayOfYear) return `${full}-${fields.dayOfYear}`;
  if (week) return `${full}-W${week.padStart(2, "0")}-${weekday}`;
  const [day = fields.day ?? "1", numbered = fields.month] = order === "mdy" ? [next, first] : [first, next];
  const opening = quarter ? 3 * Number(quarter) - 2 : 6 * Number(half ?? 1) - 5;
  const month = numbered ?? `${monthName ? monthNumber(monthName) : opening}`;
  return `${full}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
}

/** NaN for a day that the calendar does not have. */
function midnightOf(date: string): number {
  const time = parseISO(`${date}T00:00Z`).getTime() / 1000;
  // The library takes week 53 of a year that has 52 for the next year's first.
  return date.includes("W53") && spell(time, { parts: [{ field: "week", like: "" }] }) !== "53"
    ? Number.NaN
    : time;
}

/** Whether the day or the month is first. If the dates do not tell, the options or the model's plan must. */
export function inferDateOrder(
  texts: readonly string[],
  { dateOrder, horizon, schema }: ReadOptions,
): ReadPlan["dateOrder"] {
  const days = new Map<string, RegExpExecArray>();
  for (const text of texts) {
    const match = DAY_OR_MONTH_FIRST.exec(text);
    if (match) days.set(match[0], match);
  }
  const matches = [...days.values()];
  if (matches.length === 0) return undefined;
  if (dateOrder) return dateOrder;
  if (matches.some(([, first, separator]) => Number(first) > 12 || separator === ".")) return "dmy";
  if (matches.some(([, , , second]) => Number(second) > 12)) return "mdy";
  const [[day]] = matches;
  const trained = schema?.reading?.dateOrder;
  // Within a single day the order changes no interval, only the dates of a forecast.
  const isOneDay = texts.every((text) => text.startsWith(day) || !looksLikeClock(text));
  if (trained || (isOneDay && horizon === undefined)) return trained;
  throw new OptionError(
    "dateOrder",
    `must be dmy or mdy: dates such as ${quote(day)} could have the day or the month first.`,
  );
}
