// Writes a time as a file wrote its own. io/table/clock.ts learns the spelling as it reads them.
import { getDayOfYear } from "date-fns/getDayOfYear";
import { getISOWeek } from "date-fns/getISOWeek";
import { getISOWeekYear } from "date-fns/getISOWeekYear";
import { DAY, HOUR, localNoon, MONTH_NAMES, modulo, toDate, WEEKDAY_NAMES, weekdayOf } from "./dates.js";

/** One number or name in a time. `like` is how the file wrote it, which gives its padding or its case. */
export interface Part {
  field: string;
  like: string;
}

export type Spelling =
  /** `zones` has the text for each offset from UTC. An `elapsed` time has no date, and does not wrap at midnight. */
  | { parts: (string | Part)[]; zones?: Map<number, string>; elapsed?: boolean }
  /** A count of units since an epoch, such as Unix time. `epoch` is the count at the start of 1970. */
  | { unitsPerSecond: number; epoch: number };

/** The seconds in each field of an elapsed time, longest first. */
export const FIELD_SECONDS: Record<string, number> = {
  days: DAY,
  hour: HOUR,
  minute: 60,
  second: 1,
  milliseconds: 0.001,
};

/** `offset` is that of the zone, in seconds. */
export function spell(time: number, spelling: Spelling, offset = 0): string | number {
  if ("epoch" in spelling) return Number((spelling.epoch + time * spelling.unitsPerSecond).toPrecision(15));
  const { parts, zones, elapsed } = spelling;
  const fields = new Map(
    parts.flatMap((part) => (typeof part === "string" ? [] : [[part.field, part.like]])),
  );
  const scale = 10 ** Math.min(6, fields.get("fraction")?.length ?? 6);
  const ticks = Math.round((time + offset) * scale);
  const whole = Math.floor(ticks / scale);
  const values = elapsed ? durationFields(ticks / scale, fields) : dateFields(whole, fields);
  const fraction = `${scale + modulo(ticks, scale)}`.slice(1);
  const write = ({ field, like }: Part): string => {
    if (field === "zone") return zones?.get(offset) ?? like;
    if (field === "fraction") return fraction.padEnd(like.length, "0");
    if (field === "lastDay")
      return toDate(whole + 6 * DAY)
        .toISOString()
        .slice(0, 10);
    const value = values[field];
    if (typeof value === "number")
      return `${/^(year|nextYear)$/.test(field) && like.length === 2 ? value % 100 : value}`.padStart(
        like.length,
        "0",
      );
    const name = like.length > 3 ? value : value.slice(0, 3);
    if (like === like.toLowerCase()) return name.toLowerCase();
    return like === like.toUpperCase() ? name.toUpperCase() : name;
  };
  return parts.map((part) => (typeof part === "string" ? part : write(part))).join("");
}

function dateFields(time: number, fields: Map<string, string>): Record<string, number | string> {
  const date = toDate(time);
  const [month, weekday, hour] = [date.getUTCMonth() + 1, weekdayOf(time), date.getUTCHours()];
  return {
    year: fields.has("week") ? getISOWeekYear(localNoon(time)) : date.getUTCFullYear(),
    nextYear: date.getUTCFullYear() + 1,
    half: Math.ceil(month / 6),
    quarter: Math.ceil(month / 3),
    month,
    monthName: MONTH_NAMES[month - 1],
    week: getISOWeek(localNoon(time)),
    weekday: weekday + 1,
    weekdayName: WEEKDAY_NAMES[weekday],
    day: date.getUTCDate(),
    dayOfYear: getDayOfYear(localNoon(time)),
    hour: fields.has("meridiem") ? hour % 12 || 12 : hour,
    meridiem: hour < 12 ? "am" : "pm",
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
  };
}

/** The longest field takes all that it can hold, and the shortest the rest. */
function durationFields(time: number, fields: Map<string, string>): Record<string, number> {
  const present = Object.entries(FIELD_SECONDS).filter(([field]) => fields.has(field));
  let rest = time;
  return Object.fromEntries(
    present.map(([field, size], k) => {
      const exact = Number((rest / size).toFixed(6));
      const count = k < present.length - 1 || fields.has("fraction") ? Math.floor(exact) : exact;
      rest -= count * size;
      return [field, count];
    }),
  );
}
