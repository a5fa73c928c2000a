import { parseISO } from "date-fns/parseISO";
import { OptionError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { ReadPlan } from "../../data/source.js";
import type { ReadOptions } from "../options.js";

const TIME = String.raw`(\d{1,3}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?\s?(?:z|utc|gmt|([+-])(\d\d):?(\d\d)?)?`;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH = `(?:${MONTHS.join("|")})[a-z]*`;
const DAY = [
  String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?`,
  String.raw`\d{4}-[01]\d`,
  String.raw`\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)`,
  String.raw`\d\d?\.?[- ]${MONTH}[- ](?:\d{4}|\d\d)`,
  String.raw`${MONTH} (?:\d\d?,? )?\d{4}`,
].join("|");
/** A day, a time of day, or both. The calendar library reads the day; the rest is arithmetic. */
const CLOCK = new RegExp(String.raw`^(?:(${DAY})(?:$|[t_]|,?\s+))?(?:${TIME})?$`, "i");
const DAY_OR_MONTH_FIRST = /^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)(?!\d)/;

export function looksLikeClock(text: string): boolean {
  return text !== "" && CLOCK.test(text);
}

/**
 * Reads dates and times of day as seconds since 1970, or since midnight where there are no dates.
 * Times without a zone count as UTC. `refuse` makes the error for one text.
 */
export function readClock(
  texts: readonly string[],
  dateOrder: ReadPlan["dateOrder"],
  refuse: (index: number, problem: string) => Error,
): { seconds: Float64Array; dated: boolean } {
  const seconds = new Float64Array(texts.length);
  const midnights = new Map<string, number>();
  texts.forEach((text, i) => {
    const match = CLOCK.exec(text);
    const day = match?.[1];
    const likeFirst = i === 0 || Boolean(day) === midnights.size > 0;
    if (day && !midnights.has(day)) midnights.set(day, midnightOf(day, dateOrder));
    seconds[i] =
      match && likeFirst ? secondsOfDay(match) + (day ? (midnights.get(day) as number) : 0) : Number.NaN;
    if (Number.isNaN(seconds[i])) throw refuse(i, `${quote(text)} is not a valid date or time.`);
  });
  return { seconds, dated: midnights.size > 0 };
}

function secondsOfDay(match: RegExpExecArray): number {
  const [, day, hours, minutes, seconds = "0", half, sign, zoneHours = "0", zoneMinutes = "0"] = match;
  if (hours === undefined) return 0;
  const second = Number(seconds.replace(",", "."));
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  if ((day && (Number(hours) > 24 || Number(minutes) > 59)) || second >= 61) return Number.NaN;
  const zone = (sign === "-" ? -60 : 60) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return hour * 3600 + Number(minutes) * 60 + second - zone;
}

/** Whether the day or the month is first. If the dates do not tell, the options or the model's plan must. */
export function inferDateOrder(
  texts: readonly string[],
  { dateOrder, schema }: ReadOptions,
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
  // Within a single day the order changes no interval.
  if (trained || texts.every((text) => text.startsWith(day) || !looksLikeClock(text))) return trained;
  throw new OptionError(
    "dateOrder",
    `must be dmy or mdy: dates such as ${quote(day)} could have the day or the month first.`,
  );
}

/** NaN for a day that the calendar does not have. */
function midnightOf(text: string, order: ReadPlan["dateOrder"]): number {
  const parts = text.split(/[-/., ]+/);
  const monthFirst = /^[a-z]/i.test(text) || (order === "mdy" && !/[a-z]/i.test(text));
  // Year, month, day.
  if (!/^\d{4}/.test(text)) parts.unshift(...(monthFirst ? parts.splice(-1) : parts.splice(1).reverse()));
  const [year, month, day = "1"] = parts;
  const number = MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1 || month;
  // Two-digit years fall in 1970 to 2069.
  const century = year.length > 2 ? "" : year < "70" ? "20" : "19";
  const iso = `${century}${year}-${`${number}`.padStart(2, "0")}-${day.padStart(2, "0")}T00:00Z`;
  return parseISO(iso).getTime() / 1000;
}
