import { positions } from "../../data/channels.js";
import type { TimePlan } from "../plan.js";
import { readClock } from "../table/clock.js";
import { type Field, labelAt } from "../table/field.js";
import { gatherRows, type Partition } from "../table/partition.js";
import type { Table } from "../table/table.js";

export interface Times {
  /** One for each row. */
  values: Float64Array;
  /** The values are seconds on a clock, and since 1970 if `dated`. */
  clock?: boolean;
  dated?: boolean;
  /** The values are only the rows' positions. */
  positional?: boolean;
}

const DAY_SECONDS = 86_400;
/** The day that spreadsheets number 25569 is 1 January 1970. */
const SPREADSHEET_1970 = 25_569;

export function readTimes(table: Table, plan: TimePlan | undefined): Times {
  if (!plan) return { values: positions(table.size), positional: true };
  const { spelling, dateOrder } = plan;
  const [field, second] = table.fieldsAt(plan.columns);
  const missing = (row: number, where: Field): Error => table.errorAt(row, where, "the time is missing.");
  if (spelling === "text") {
    const textOf = (row: number, one: Field): string => {
      const text = labelAt(one, row);
      if (text === null) throw missing(row, one);
      return text.length === 8 ? text.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3") : text;
    };
    const texts = Array.from({ length: table.size }, (_, row) =>
      second ? `${textOf(row, field)} ${textOf(row, second)}` : textOf(row, field),
    );
    const { seconds, dated } = readClock(texts, dateOrder, (row, problem) =>
      table.errorAt(row, field, problem),
    );
    return { values: seconds, clock: true, dated };
  }
  table.checkNumbers(field, "A time must be a number, or a date such as 2024-01-31 09:30.");
  const values = table.numbers(field);
  const gap = values.findIndex(Number.isNaN);
  if (gap >= 0) throw missing(gap, field);
  if (spelling === "number") return { values };
  const seconds =
    spelling === "spreadsheet"
      ? values.map((days) => Math.round((days - SPREADSHEET_1970) * DAY_SECONDS * 1000) / 1000)
      : values.map((ticks) => ticks / spelling.ticksPerSecond);
  return { values: seconds, clock: true, dated: true };
}

/** Times of day that only rise, but for falls of over half a day, have run past midnight: adds those days. */
export function passMidnights(seconds: Float64Array, cases: Partition): void {
  const { rows, starts } = gatherRows(cases);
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
