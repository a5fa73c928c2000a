// The unit and the time of a recording without a header, which only their values can show.
import type { Field } from "../table/field.js";
import type { Table } from "../table/table.js";
import type { Roles } from "./roles.js";

/** Takes a leading unit and cycle, or else a leading time, for a detector or for remaining life. */
export function takeUnnamedKeys(roles: Roles): void {
  const { table, options, open } = roles;
  if (options.task !== "novelty" && !options.remainingLife) return;
  const [first, second] = table.fields;
  const isFree = (field: Field, given: Field[]): boolean =>
    given.length > 0 ? given[0] === field : open.includes(field);
  if (
    table.fields.length > 2 &&
    isFree(first, roles.ids) &&
    isFree(second, roles.times) &&
    countsCycles(table, first, second)
  ) {
    if (roles.ids.length === 0) roles.ids = [first];
    if (roles.times.length === 0) roles.times = [second];
  } else if (
    second &&
    roles.times.length === 0 &&
    open.includes(first) &&
    risesEvenly(table.numbers(first))
  ) {
    roles.times = [first];
  }
  roles.reserve([...roles.ids, ...roles.times]);
}

/** Whether `cycle` goes up by one from each row of a unit to its next. Units are named by text or whole numbers. */
function countsCycles(table: Table, unit: Field, cycle: Field): boolean {
  if (table.tally(unit).fractions > 0) return false;
  const cycles = table.numbers(cycle);
  const latest = new Map<string | null, number>();
  const counts = table.labels(unit).every((id, row) => {
    const before = latest.get(id) ?? cycles[row] - 1;
    latest.set(id, cycles[row]);
    return id !== null && Number.isInteger(cycles[row]) && cycles[row] === before + 1;
  });
  return counts && latest.size <= table.size / 2;
}

/** Whether values only rise, and mostly by one step, which no sensor does. */
function risesEvenly(values: Float64Array): boolean {
  const steps = values
    .subarray(1)
    .map((value, row) => value - values[row])
    .sort();
  return steps.every((step) => step > 0) && steps[steps.length >> 1] < 1.01 * steps[steps.length >> 3];
}
