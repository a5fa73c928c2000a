import type { Reading } from "../dataset.js";
import type { ReadOptions } from "../options.js";
import { type Clock, readClock } from "../table/clock.js";
import type { Field, Table } from "../table/table.js";
import { namesDate } from "../vocabulary.js";
import { holdsClock } from "./inputs.js";

export interface Times {
  /** One for each row. */
  values: Float64Array;
  /** The values are seconds on a clock, and since 1970 if `dated`. */
  clock: boolean;
  dated: boolean;
  dateOrder?: Reading["dateOrder"];
}

const DAY_SECONDS = 86_400;
/** The day that spreadsheets number 25569 is 1 January 1970. */
const SPREADSHEET_1970 = 25_569;

/** The time of every row, from one column, from a date and a time of day, or without any from its position. */
export async function readTimes(table: Table, fields: Field[], options: ReadOptions): Promise<Times> {
  if (fields.length === 0)
    return { values: new Float64Array(table.size).map((_, row) => row), clock: false, dated: false };
  for (const field of fields) {
    for (let row = 0; row < table.size; row++) {
      if (table.keyAt(row, field) === null) throw table.errorAt(row, field, "the time is missing.");
    }
  }
  const [field] = fields;
  const fromText = async (): Promise<Times> => {
    const parts = fields.map((one) => table.labels(one) as string[]);
    const texts = parts[0].map((text, row) =>
      parts.length > 1 ? `${text} ${parts[1][row].replace(/^1899-12-3\dT?/, "")}`.trim() : text,
    );
    const spelt = holdsClock(field)
      ? texts
      : texts.map((text) => text.replace(/^(\d{4})(\d\d)(\d\d)/, "$1-$2-$3"));
    const order = { order: options.dateOrder, usual: options.schema?.reading?.dateOrder };
    return fromClock(await readClock(spelt, order, (row, problem) => table.errorAt(row, field, problem)));
  };
  if (fields.length > 1 || holdsClock(field)) return fromText();
  table.checkNumbers(field, "A time must be a number, or a date such as 2024-01-31 09:30.");
  const values = table.numbers(field);
  const dash = values.findIndex(Number.isNaN);
  if (dash >= 0) throw table.errorAt(dash, field, "the time is missing.");
  const within = (from: number, to: number): boolean => values.every((value) => value >= from && value < to);
  const dated = (seconds: (value: number) => number): Times => ({
    values: values.map(seconds),
    clock: true,
    dated: true,
  });
  const perSecond = [1, 1e3, 1e6, 1e9].find((scale) => within(1e9 * scale, 4e9 * scale));
  if (perSecond) return dated((value) => value / perSecond);
  if (namesDate(field.name) && /date|datum/i.test(field.name) && within(19_000_101, 21_000_101))
    return fromText();
  if (namesDate(field.name) && within(30_000, 60_000)) {
    return dated((days) => Math.round((days - SPREADSHEET_1970) * DAY_SECONDS * 1000) / 1000);
  }
  return { values, clock: false, dated: false };
}

function fromClock({ seconds, dated, dateOrder }: Clock): Times {
  return { values: seconds, clock: true, dated, dateOrder };
}
