import { option } from "../../common/errors.js";
import { DAY, midnightOf, toDate } from "../../data/calendar/dates.js";
import { positions } from "../../data/channels.js";
import { take } from "../../data/dataset.js";
import { range } from "../../math/matrix.js";
import type { TimePart, TimePlan } from "../plan.js";
import { type Clock, pivotOf, readClock } from "../table/clock.js";
import { type Field, labelAt } from "../table/field.js";
import { gatherRows, type Partition, partition } from "../table/partition.js";
import type { Table } from "../table/table.js";
import { DIGIT_FORMS, monthNumber, SPREADSHEET_DAY, TIME_FORMS, withZeros } from "../table/time-forms.js";

export interface Times extends Pick<Clock, "offsets" | "spelling" | "durations"> {
  /** One for each row. */
  values: Float64Array;
  /** The values are seconds on a clock, and since 1970 if `dated`. */
  clock?: boolean;
  dated?: boolean;
  /** The values are only the rows' positions. */
  positional?: boolean;
}

/** The day that spreadsheets number 25569 is 1 January 1970. */
const SPREADSHEET_1970 = 25_569;

export function readTimes(table: Table, plan: TimePlan | undefined): Times {
  if (!plan) return { values: positions(table.size), positional: true };
  const { spelling, dateOrder, parts } = plan;
  const fields = table.fieldsAt(plan.columns);
  const [field] = fields;
  const missing = (row: number, where: Field): Error => table.errorAt(row, where, "the time is missing.");
  if (spelling === "text" || (typeof spelling === "object" && "digits" in spelling)) {
    const cellAt = (row: number, one: Field): string => {
      const text = labelAt(one, row);
      if (text === null) throw missing(row, one);
      return text;
    };
    // Many series share their dates, and each date is read once.
    const { of, firstRows } =
      parts || !field.codes || field.texts.length < table.size / 2
        ? partition(table, fields)
        : eachAlone(table.size);
    const forms = spelling === "text" ? [...TIME_FORMS, DIGIT_FORMS.day] : [DIGIT_FORMS[spelling.digits]];
    const texts = Array.from(firstRows, (row) =>
      parts
        ? joinParts(
            parts,
            fields.map((one) => cellAt(row, one)),
          )
        : withZeros(cellAt(row, field), forms[0]),
    );
    const refuse = (k: number, problem: string): Error => table.errorAt(firstRows[k], field, problem);
    const { seconds, offsets, ...written } = readClock(
      texts,
      dateOrder,
      refuse,
      forms,
      pivotOf(texts, forms),
    );
    return { values: take(seconds, of), offsets: offsets && take(offsets, of), clock: true, ...written };
  }
  table.checkNumbers(
    field,
    "A time must be a number, or a date such as 2024-01-31 09:30. " +
      `If the rows are in order already, give ${option("ignore", field.name)}.`,
  );
  const values = table.numbers(field);
  const gap = values.findIndex(Number.isNaN);
  if (gap >= 0) throw missing(gap, field);
  if (spelling === "number") return { values };
  const seconds =
    spelling === "spreadsheet"
      ? values.map((days) => Math.round((days - SPREADSHEET_1970) * DAY * 1000) / 1000)
      : values.map((ticks) => ticks / spelling.ticksPerSecond);
  const written =
    spelling === "spreadsheet"
      ? { unitsPerSecond: 1 / DAY, epoch: SPREADSHEET_1970 }
      : { unitsPerSecond: spelling.ticksPerSecond, epoch: 0 };
  return { values: seconds, clock: true, dated: true, spelling: written };
}

function eachAlone(size: number): Partition {
  return { of: range(0, size), firstRows: range(0, size) };
}

/** One text for a time that is spread over several cells: as ISO 8601 has it, or with its date as written. */
function joinParts(parts: TimePart[], cells: string[]): string {
  const cell = (part: TimePart): string | undefined => cells[parts.indexOf(part)];
  const two = (part: TimePart): string | undefined => {
    const text = cell(part)?.replace(/^[mqw](?=\d)/i, "");
    return (part === "month" && text && monthNumber(text) ? `${monthNumber(text)}` : text)?.padStart(2, "0");
  };
  const [year, quarter, week, dayOfYear] = [cell("year"), two("quarter"), two("week"), cell("dayOfYear")];
  let date = cell("date")
    ?.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")
    .replace(SPREADSHEET_DAY, (day) =>
      toDate((Number(day) - SPREADSHEET_1970) * DAY)
        .toJSON()
        .slice(0, 10),
    );
  if (quarter) date = `${year}-Q${quarter.replace(/^0/, "")}`;
  else if (week) date = `${year}-W${week}`;
  else if (dayOfYear) {
    const iso = toDate(midnightOf(12 * (Number(year) - 1970), Number(dayOfYear))).toJSON();
    date = iso?.startsWith(`${year}-`) ? iso.slice(0, 10) : `day ${dayOfYear} of ${year}`;
  }
  date ??= [year, two("month"), two("day")].filter(Boolean).join("-");
  const clock = two("hour") && [two("hour"), two("minute") ?? "00", two("second")].filter(Boolean).join(":");
  return [date, cell("clock")?.replace(/^(\d+)\.(\d\d)\./, "$1:$2:") ?? clock].filter(Boolean).join(" ");
}

/** Times of day that only rise, but for falls of over half a day, have run past midnight: adds those days. */
export function passMidnights(seconds: Float64Array, cases: Partition): void {
  const { rows, starts } = gatherRows(cases);
  for (let i = 0; i < cases.firstRows.length; i++) {
    const own = rows.subarray(starts[i], starts[i + 1]);
    const steps = Float64Array.from(own, (row, k) => (k === 0 ? 0 : seconds[row] - seconds[own[k - 1]]));
    if (steps.some((step) => step < 0 && step >= -DAY / 2)) continue;
    let days = 0;
    for (let k = 0; k < own.length; k++) {
      if (steps[k] < 0) days++;
      seconds[own[k]] += days * DAY;
    }
  }
}
