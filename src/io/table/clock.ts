import { OptionError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { ReadPlan } from "../../data/source.js";
import type { ReadOptions } from "../options.js";

const TIME = String.raw`(\d{1,3}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?\s?(?:z|utc|gmt|([+-])(\d\d):?(\d\d)?)?`;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
const DAY = [
  String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?`,
  String.raw`\d{4}-[01]\d`,
  String.raw`\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)`,
  String.raw`\d\d?\.?[- ]${MONTH}[- ](?:\d{4}|\d\d)`,
  String.raw`${MONTH} (?:\d\d?,? )?\d{4}`,
].join("|");
/** A day, a time of day, or both. The calendar library reads the day; the rest is arithmetic. */
const CLOCK = new RegExp(String.raw`^(?:(${DAY})(?:$|[t_]|,?\s+))?(?:${TIME})?$`, "i");
const DAY_OR_MONTH_FIRST = /^(\d\d?)([-/.])(\d\d?)[-/.](\d+)$/;

export function looksLikeClock(text: string): boolean {
  return text !== "" && CLOCK.test(text);
}

export interface Clock {
  /** Since 1970, or since midnight where there are no dates. Times without a zone count as UTC. */
  seconds: Float64Array;
  dated: boolean;
  /** Present if the dates put the day or the month first. */
  dateOrder?: ReadPlan["dateOrder"];
}

/**
 * Reads dates and times of day. Where the dates do not tell whether the day or the month is first,
 * the options must, or the training file's order holds. `refuse` makes the error for one text.
 */
export async function readClock(
  texts: readonly string[],
  options: Pick<ReadOptions, "dateOrder" | "schema">,
  refuse: (index: number, problem: string) => Error,
): Promise<Clock> {
  const seconds = new Float64Array(texts.length);
  const dayOf = new Int32Array(texts.length).fill(-1);
  const days = new Map<string, number>();
  const invalid = (i: number): Error => refuse(i, `${quote(texts[i])} is not a valid date or time.`);
  texts.forEach((text, i) => {
    const match = CLOCK.exec(text);
    seconds[i] = match ? secondsOfDay(match) : Number.NaN;
    if (!match || Number.isNaN(seconds[i]) || (i > 0 && !match[1] !== dayOf[0] < 0)) throw invalid(i);
    if (!match[1]) return;
    if (!days.has(match[1])) days.set(match[1], days.size);
    dayOf[i] = days.get(match[1]) as number;
  });
  if (days.size === 0) return { seconds, dated: false };
  const names = [...days.keys()];
  const dateOrder = orderOf(names, options.dateOrder, options.schema?.reading?.dateOrder);
  const midnights = await midnightsOf(names, dateOrder);
  for (let i = 0; i < seconds.length; i++) {
    seconds[i] += midnights[dayOf[i]];
    if (Number.isNaN(seconds[i])) throw invalid(i);
  }
  return { seconds, dated: true, dateOrder };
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

function orderOf(
  days: string[],
  order: ReadPlan["dateOrder"],
  usual: ReadPlan["dateOrder"],
): ReadPlan["dateOrder"] {
  const matches = days.map((day) => DAY_OR_MONTH_FIRST.exec(day)).filter((match) => match !== null);
  if (matches.length === 0) return undefined;
  if (order) return order;
  if (matches.some(([, first, separator]) => Number(first) > 12 || separator === ".")) return "dmy";
  if (matches.some(([, , , second]) => Number(second) > 12)) return "mdy";
  // Within a single day the order changes no interval.
  if (usual || days.length === 1) return usual;
  throw new OptionError(
    "dateOrder",
    `must be dmy or mdy: dates such as ${quote(matches[0][0])} could have the day or the month first.`,
  );
}

async function midnightsOf(days: string[], order: ReadPlan["dateOrder"]): Promise<number[]> {
  const [{ parse }, { utc }] = await Promise.all([import("date-fns/parse"), import("@date-fns/utc/utc")]);
  // Two-digit years fall in the century around this date: 1970 to 2069.
  const reference = Date.UTC(2020, 0);
  return days.map((day) => {
    const parts = day.replace(/([a-z]{3})[a-z]+/i, "$1").split(/[-/., ]+/);
    const year = parts[parts.length - 1].length === 2 ? "yy" : "y";
    let pattern = order === "mdy" ? `M d ${year}` : `d M ${year}`;
    if (/^\d{4}/.test(day)) pattern = parts.length === 2 ? "y M" : "y M d";
    else if (/^[a-z]/i.test(day)) pattern = parts.length === 2 ? "MMM y" : "MMM d y";
    else if (/[a-z]/i.test(day)) pattern = `d MMM ${year}`;
    return parse(parts.join(" "), pattern, reference, { in: utc }).getTime() / 1000;
  });
}
