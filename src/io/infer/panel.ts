import type { Field } from "../table/field.js";
import { partition } from "../table/partition.js";
import { namesMeasure } from "../vocabulary.js";
import { holdsClock } from "./inputs.js";
import type { Roles } from "./roles.js";

/** An id is looked for among this many columns, from the left. */
const MOST_COLUMNS = 8;
/** Series must on average have rows at this fraction of all the times, and at least this many rows. */
const LEAST_FILLED = 0.25;
const FEWEST_ROWS = 4;

/**
 * Two or more columns of any name, such as a store and an item, that with the time tell a recording's rows apart.
 * All rows are judged, since the first ones may be those of a single store.
 */
export function findPanelIds(
  roles: Roles,
  time: Field[],
  stacked?: Record<"channel" | "value", Field>,
): { ids: Field[]; time: Field[] } | undefined {
  const { table } = roles;
  const moments = stacked ? [...time, stacked.channel] : time;
  const columns = roles.open.filter(
    (field) =>
      !moments.includes(field) &&
      field !== stacked?.value &&
      !namesMeasure(field.name) &&
      !holdsClock(field) &&
      table.tally(field).fractions === 0,
  );
  if (roles.ids.length > 0 || columns.length < 2) return undefined;
  const count = (fields: Field[]): number => partition(table, fields).firstRows.length;
  const times = count(moments);
  if (times > table.size / 2) return undefined;
  const most = Math.min(table.size / times / LEAST_FILLED, table.size / FEWEST_ROWS);

  // Columns join from the left while they tell more rows apart, and then any that the others make needless leave.
  let [ids, apart]: [Field[], number] = [[], times];
  for (const field of columns.slice(0, MOST_COLUMNS)) {
    if (apart === table.size || count([...ids, field]) > most) continue;
    const more = count([...ids, field, ...moments]);
    if (more > apart) [ids, apart] = [[...ids, field], more];
  }
  if (apart < table.size) return undefined;
  for (const field of ids) {
    const rest = ids.filter((other) => other !== field);
    if (rest.length > 0 && count([...rest, ...moments]) === table.size) ids = rest;
  }
  return ids.length > 1 ? { ids, time } : undefined;
}
