import { brief, counted, listOf } from "../../common/text.js";
import type { Calendar } from "./calendar.js";
import { DAY, HOUR, toDate, WEEK, WEEKDAY_NAMES } from "./dates.js";

const UNITS = { week: WEEK, day: DAY, hour: HOUR, minute: 60, second: 1, millisecond: 0.001 };
const MONTHS: Record<number, string> = { 1: "months", 3: "quarters", 6: "half-years", 12: "years" };

/** Such as "working days" or "months, on the last day". `clock` says that steps are seconds. */
export function calendarInWords(calendar: Calendar, clock: boolean): string {
  if (calendar.kind === "irregular") return "irregular times";
  const { size } = calendar;
  if (calendar.kind === "steps") return clock ? stepsInWords(size) : `steps of ${brief(size)}`;
  if (calendar.kind === "months") {
    const day = calendar.day === 1 ? "first" : calendar.day;
    return `${MONTHS[size] ?? `steps of ${size} months`}, on ${typeof day === "number" ? `day ${day}` : `the ${day} day`}`;
  }
  const open = [...new Set(calendar.slots.map((slot) => Math.floor(slot / DAY)))];
  const named =
    open.length === 7
      ? "every day"
      : listOf(
          open.map((day) => WEEKDAY_NAMES[day]),
          7,
        );
  const days = open.join("") === "01234" ? "working days" : named;
  if (size >= DAY) return days;
  const hours = calendar.slots.map((slot) => slot % DAY).sort((a, b) => a - b);
  const [from, to] = [hours[0], hours[hours.length - 1]].map((time) =>
    toDate(time).toISOString().slice(11, 16),
  );
  return `opening hours, ${from} to ${to} in ${stepsInWords(size)}, ${days}`;
}

function stepsInWords(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, length]) => Number.isInteger(seconds / length)) ?? [];
  if (!unit || !size) return `steps of ${brief(seconds)} seconds`;
  return seconds === size ? `${unit}s` : `steps of ${counted(seconds / size, unit)}`;
}
