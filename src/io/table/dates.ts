/** Dates as a plain input, which is read as seconds since 1970. */

import { option } from "../../common/errors.js";
import { isMissingNumber } from "../../data/numbers.js";
import type { ReadPlan } from "../../data/source.js";
import type { ReadOptions } from "../options.js";
import { fractionOf } from "./cells.js";
import { inferDateOrder, looksLikeClock, readClock } from "./clock.js";
import type { Field } from "./field.js";
import type { Rows, Table } from "./table.js";

export interface DatedInput extends Pick<ReadPlan, "dateOrder"> {
  column: number;
  kind: "number";
  dated: true;
}

export function isDatedInput(input: object): input is DatedInput {
  return "dated" in input;
}

/** A date, with or without a time of day. */
export function looksLikeDate(text: string): boolean {
  return looksLikeClock(text) && !/^-?(\d+:|\d+ days?\b|P)/i.test(text);
}

export function planDates(table: Table, field: Field, options: ReadOptions): DatedInput | undefined {
  if (fractionOf(field.texts.slice(0, 200), looksLikeDate) <= 0.5 || table.tally(field).numbers > 0)
    return undefined;
  return {
    column: field.index,
    kind: "number",
    dated: true,
    dateOrder: inferDateOrder(field.texts, options),
  };
}

export function readDates(table: Table, { column, dateOrder }: DatedInput, rows?: Rows): Float64Array {
  const field = table.fields[column];
  const texts = [...table.counts(field).keys()].filter((text) => !isMissingNumber(text));
  const remedy = `Correct it, name it with ${option("missing")}, or give ${option("ignore", field.name)}.`;
  const { seconds } = readClock(texts, dateOrder, (k, problem) =>
    table.errorAt(table.labels(field).indexOf(texts[k]), field, `${problem} ${remedy}`),
  );
  const secondsOf = new Map<string | null, number>(texts.map((text, k) => [text, seconds[k]]));
  return Float64Array.from(table.labels(field, rows), (text) => secondsOf.get(text) ?? Number.NaN);
}
