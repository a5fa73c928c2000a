import { positions } from "../../data/channels.js";
import type { ReadPlan } from "../../data/source.js";
import type { ReadOptions } from "../options.js";
import { readClock } from "../table/clock.js";
import { type Field, labelAt } from "../table/field.js";
import type { Table } from "../table/table.js";
import { namesDate } from "../vocabulary.js";
import { holdsClock } from "./inputs.js";
import { gatherRows, type Partition } from "./timeline.js";

export interface Times {
  /** One for each row. */
  values: Float64Array;
  /** The values are seconds on a clock, and since 1970 if `dated`. */
  clock: boolean;
  dated: boolean;
  dateOrder?: ReadPlan["dateOrder"];
}

const DAY_SECONDS = 86_400;
/** The day that spreadsheets number 25569 is 1 January 1970. */
const SPREADSHEET_1970 = 25_569;

/** The time of every row, from one column, from a date and a time of day, or without any from its position. */
export async function readTimes(table: Table, fields: Field[], options: ReadOptions): Promise<Times> {
  const [field] = fields;
  if (!field) return { values: positions(table.size), clock: false, dated: false };
  const missing = (row: number, where: Field): Error => table.errorAt(row, where, "the time is missing.");
  if (fields.length === 1 && !holdsClock(field)) {
    table.checkNumbers(field, "A time must be a number, or a date such as 2024-01-31 09:30.");
    const values = table.numbers(field);
    const gap = values.findIndex(Number.isNaN);
    if (gap >= 0) throw missing(gap, field);
    if (!namesDate(field.name) || !within(values, 19_000_101, 21_000_101))
      return fromNumbers(values, field.name);
  }
  const textOf = (row: number, one: Field): string => {
    const text = labelAt(one, row);
    if (text === null) throw missing(row, one);
    return text.length === 8 ? text.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3") : text;
  };
  const texts = Array.from({ length: table.size }, (_, row) =>
    fields.length > 1 ? `${textOf(row, field)} ${textOf(row, fields[1])}` : textOf(row, field),
  );
  const { seconds, ...rest } = await readClock(texts, options, (row, problem) =>
    table.errorAt(row, field, problem),
  );
  return { values: seconds, clock: true, ...rest };
}

function within(values: Float64Array, from: number, to: number): boolean {
  return values.every((value) => value >= from && value < to);
}

/** Unix time in any usual unit and a spreadsheet's day numbers are dates. Other numbers are just an axis. */
function fromNumbers(values: Float64Array, name: string): Times {
  const perSecond = [1, 1e3, 1e6, 1e9].find((scale) => within(values, 1e9 * scale, 4e9 * scale));
  if (perSecond) return { values: values.map((value) => value / perSecond), clock: true, dated: true };
  if (!namesDate(name) || !within(values, 30_000, 60_000)) return { values, clock: false, dated: false };
  const seconds = values.map((days) => Math.round((days - SPREADSHEET_1970) * DAY_SECONDS * 1000) / 1000);
  return { values: seconds, clock: true, dated: true };
}

/** Times of day that only rise, but for falls of over half a day, have run past midnight: adds those days. */
export function passMidnights(seconds: Float64Array, cases: Partition): void {
  const { rows, starts } = gatherRows(cases.of, cases.firstRows.length);
  for (let i = 0; i < cases.firstRows.length; i++) {
    const own = rows.subarray(starts[i], starts[i + 1]);
    const steps = Float64Array.from(own, (row, k) => (k === 0 ? 0 : seconds[row] - seconds[own[k - 1]]));
    if (steps.some((step) => step < 0 && step >= -DAY_SECONDS / 2)) continue;
    let days = 0;
    for (let k = 0; k < own.length; k++) {
      if (steps[k] < 0) days++;
      seconds[own[k]] += days * DAY_SECONDS;
    }
  }
}
