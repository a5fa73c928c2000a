import type { DataSource } from "../../data/source.js";
import type { LongTable } from "../apply/long-table.js";
import type { ReadOptions } from "../options.js";
import type { TablePlan } from "../plan.js";
import type { Table } from "../table/table.js";
import { planColumns } from "./columns.js";
import { chooseLayout } from "./layout.js";
import { planLong, takeKeys } from "./long.js";
import { Roles } from "./roles.js";
import { takeNamedTarget } from "./target.js";
import { planWide } from "./wide.js";

export interface Inference {
  plan: TablePlan;
  /** The plan as users see it, and the part of it that a model stores. */
  source: DataSource;
  /** The rows by case, if inference has needed them. */
  long?: LongTable;
}

/**
 * Makes the plan for a table. The options come first, then the plan in `options.schema`, and only what both
 * leave open is guessed. `targetsApart` says that a second file has the targets.
 */
export function inferPlan(table: Table, options: ReadOptions, targetsApart = false): Inference {
  const roles = new Roles(table, options);
  const { plan } = roles;
  takeNamedTarget(roles);
  const { layout, stacked } = chooseLayout(roles, targetsApart);
  if (layout === "table" || layout === "wide") return { plan, source: roles.finish(planWide(roles)) };
  if (layout === "columns") return { plan, source: roles.finish(planColumns(roles)) };
  const long = takeKeys(roles, stacked);
  return { plan, source: roles.finish(planLong(roles, long, layout)), long };
}
