import { findNamed } from "../../data/names.js";
import { partition } from "../table/partition.js";
import type { Roles } from "./roles.js";
import { takeTarget } from "./target.js";

/** In a forecast, unique_id, ds and y are the id, time and target, as in Nixtla's and Prophet's files. */
export function takeConventionalColumns(roles: Roles): void {
  const { table, options, open } = roles;
  if (options.horizon === undefined || options.schema || !findNamed(table.fields, "ds")) return;
  const [id, time, target] = ["unique_id", "ds", "y"].map((name) => findNamed(open, name));
  if (target && options.target === undefined && roles.targets.length === 0) takeTarget(roles, target);
  const ids = roles.ids.length === 0 && id ? [id] : roles.ids;
  // Where rows still repeat, another column has a part in the id or the time, or names a channel.
  if (!time || roles.times.length > 0 || partition(table, [...ids, time]).firstRows.length < table.size)
    return;
  [roles.ids, roles.times, roles.keysSettled] = [ids, [time], true];
  roles.reserve([...ids, time]);
}
