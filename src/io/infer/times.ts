import type { TimePlan } from "../plan.js";
import { inferDateOrder } from "../table/clock.js";
import type { Field } from "../table/field.js";
import { namesDate } from "../vocabulary.js";
import { holdsClock } from "./inputs.js";
import type { Roles } from "./roles.js";

/** Makes `fields` the time. Numbers are dates if they lie in the range of 20240131, Unix time or day numbers. */
export function takeTime(roles: Roles, fields: Field[]): void {
  const [field] = fields;
  if (!field) return;
  for (const one of fields) roles.give(one, "time");
  const spelling =
    fields.length > 1 || holdsClock(field) ? "text" : spellingOf(roles.table.numbers(field), field.name);
  const dateOrder = spelling === "text" ? inferDateOrder(field.texts, roles.options) : undefined;
  roles.plan.time = { columns: fields.map(({ index }) => index), spelling, dateOrder };
}

function spellingOf(values: Float64Array, name: string): TimePlan["spelling"] {
  const within = (from: number, to: number): boolean => values.every((value) => value >= from && value < to);
  if (namesDate(name) && within(19_000_101, 21_000_101)) return "text";
  const ticksPerSecond = [1, 1e3, 1e6, 1e9].find((scale) => within(1e9 * scale, 4e9 * scale));
  if (ticksPerSecond) return { ticksPerSecond };
  return namesDate(name) && within(30_000, 60_000) ? "spreadsheet" : "number";
}
