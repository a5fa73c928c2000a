import type { DataSource } from "../../data/source.js";
import type { LongTable } from "../apply/long-table.js";
import type { ReadOptions } from "../options.js";
import type { TablePlan } from "../plan.js";
import type { Table } from "../table/table.js";
import { namesRowNumber } from "../vocabulary.js";
import { takeConventionalColumns } from "./convention.js";
import { isIdentifier } from "./ids.js";
import { timeCandidates } from "./keys.js";
import { chooseLayout } from "./layout.js";
import { planLong, takeKeys } from "./long.js";
import { Roles } from "./roles.js";
import { takeSequence } from "./sequence.js";
import { takeNamedTarget } from "./target.js";
import { takeTime } from "./times.js";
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
  takeConventionalColumns(roles);
  takeNamedTarget(roles);
  const { layout, stacked } = chooseLayout(roles, targetsApart);
  if (layout === "table" || layout === "wide") {
    takeSequence(roles);
    return { plan, source: roles.finish(planWide(roles)) };
  }
  if (layout === "columns") return { plan, source: roles.finish(planColumns(roles)) };
  const long = takeKeys(roles, stacked);
  return { plan, source: roles.finish(planLong(roles, long, layout)), long };
}

/** The axis down one column, and one case down each of the others. */
function planColumns(roles: Roles): "columns" {
  const { table } = roles;
  roles.resolve([]);
  takeTime(roles, timeCandidates(roles)[0] ?? [...roles.free].slice(0, 1));
  for (const field of roles.free) {
    const { numbers, words } = table.tally(field);
    if (numbers === 0 && words > 0) roles.give(field, "unused", "text");
    else if (namesRowNumber(field.name) && isIdentifier(roles, field))
      roles.give(field, "unused", "numbers the rows");
  }
  const fields = [...roles.free].filter((field) => !field.unnamed || table.headerless);
  roles.giveCurve("curve", "curve", fields);
  roles.plan.curves = [{ name: "curve", unnamed: true, columns: fields.map(({ index }) => index) }];
  return "columns";
}
