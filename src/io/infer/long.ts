import { option } from "../../common/errors.js";
import { followEachOther } from "../../data/channels.js";
import { findAllNamed, findNamed } from "../../data/names.js";
import { LongTable } from "../apply/long-table.js";
import type { Field } from "../table/field.js";
import type { Rows } from "../table/table.js";
import { namesCycle, namesId, namesMachine, namesRemainingLife } from "../vocabulary.js";
import { columnCurve, findChannels } from "./channels.js";
import { isIdentifier, setAside } from "./ids.js";
import { kindOf, takeInputs } from "./inputs.js";
import type { Stacked } from "./keys.js";
import type { Roles } from "./roles.js";
import { planTarget, takeCurves, takeOnlyTarget, taskOf, twoTargetsError } from "./target.js";
import { takeTime } from "./times.js";

/** One id with more rows than this is a recording, not a lone case. */
const LONGEST_LONE_CASE = 20;

/** Gives the id, time and channel columns their roles, and indexes the rows by them. */
export function takeKeys(roles: Roles, stacked?: Stacked): LongTable {
  const { table, plan, ids } = roles;
  for (const field of ids) roles.give(field, "id");
  takeTime(roles, roles.times);
  if (stacked) {
    roles.give(stacked.channel, "channel");
    roles.give(stacked.value, "curve");
    plan.stacked = { channel: stacked.channel.index, value: stacked.value.index };
  }
  return new LongTable(table, { ...plan, id: ids.map(({ index }) => index) });
}

/** Clock times count from each case's start, and so do numbers if no two cases overlap. */
export function timeOriginOf({ options }: Roles, long: LongTable): "case" | "shared" {
  const { positional, clock } = long.times;
  const told = options.timeOrigin ?? options.schema?.reading?.timeOrigin;
  if (positional) return "case";
  if (told || clock) return told ?? "case";
  return !options.schema && followEachOther(long.starts, long.extremeTimes(-1)) ? "case" : "shared";
}

/** Several rows for each id, which is a case or the unit of a recording. */
export function planLong(roles: Roles, long: LongTable, chosen: "long" | "recording"): "long" | "recording" {
  const { plan } = roles;
  const rowsOf = (field: Field): Rows => long.variation(field).rows;
  const layout = chosen === "recording" || isRecording(roles, long) ? "recording" : "long";
  if (layout === "recording") {
    plan.timeOrigin = long.times.dated || long.times.positional ? "case" : "shared";
    plan.sum = Boolean(roles.options.schema?.windowing?.sum ?? roles.options.sum) || undefined;
    takeCurves(roles, findChannels(roles, long));
    const forecast = findAllNamed(
      plan.curves,
      roles.options.schema?.windowing?.targets ?? roles.targetChannels,
    ).found;
    if (forecast.length > 0) plan.otherTargets = forecast.map(({ name }) => name);
    planTarget(roles);
    if (roles.options.remainingLife && !roles.options.schema)
      for (const field of roles.open.filter((one) => roles.table.distinct(one) === 1))
        roles.give(field, "unused", "never changes");
    setAsideNonInputs(roles, long);
  } else {
    plan.timeOrigin = timeOriginOf(roles, long);
    takeTargetCurve(roles, long);
    takeCurves(roles, findChannels(roles, long));
    setAsideNonInputs(roles, long);
    takeOnlyTarget(roles, roles.open, true);
    planTarget(roles, rowsOf);
  }
  takeInputs(roles, [...roles.free], rowsOf);
  return layout;
}

/**
 * Whether a target that changes within cases makes the file a recording. If not, it is a curve to
 * predict, or a mistake in a few ids, which is refused.
 */
function isRecording(roles: Roles, long: LongTable): boolean {
  const { table, options, ids, times, targets } = roles;
  const field = targets.find((one) => long.variation(one).changing > 0);
  if (!field || options.schema?.target?.kind === "curve") return false;
  const { changing } = long.variation(field);
  const inMost = changing > long.size / 2;
  let mayBeCurve = !options.schema && targets.length === 1 && options.task !== "classify";
  if (!options.layout && !options.schema) {
    if (ids.some(({ name }) => namesMachine(name)) || times.some(({ name }) => namesCycle(name))) return true;
    if (namesRemainingLife(field.name) || (long.size === 1 && table.size > LONGEST_LONE_CASE)) return true;
    mayBeCurve &&= !long.times.clock && taskOf(roles, field) !== "classify";
    if (!mayBeCurve && inMost && changing > 2) return true;
  }
  if (mayBeCurve && inMost && long.size > 1 && kindOf(roles, field) === "number") return false;
  const remedy = `A case has one target; if this is a long recording, give ${option("window")}.`;
  throw twoTargetsError(roles, field, long.cases, remedy);
}

function takeTargetCurve(roles: Roles, long: LongTable): void {
  const trained = roles.options.schema?.target;
  const field =
    trained?.kind === "curve"
      ? (roles.targets[0] ?? findNamed([...roles.free], trained.channel.name))
      : roles.targets.find((one) => long.variation(one).changing > 0);
  if (!field) return;
  roles.give(field, "target", "a curve");
  roles.plan.target = { kind: "curve", curve: columnCurve(field) };
}

/** Sets aside the free columns that change within a case, or that name the cases. */
function setAsideNonInputs(roles: Roles, long: LongTable): void {
  const { table, options } = roles;
  for (const field of options.schema ? [] : roles.free) {
    const { changing, firstChange } = long.variation(field);
    if (changing === 0) continue;
    if (roles.kinds.has(field))
      throw table.errorAt(firstChange, field, "a category must not change within a case.");
    roles.give(field, "unused", "changes within a case, and is no measurement");
  }
  const { firstRows } = long.cases;
  const identifiers = roles.open.filter((field) => isIdentifier(roles, field, firstRows));
  setAside(roles, identifiers, firstRows);
  // Where a subject and a trial make the id, the trials of one subject belong together.
  if (roles.ids.length > 1 && namesId(roles.ids[0].name)) roles.group ??= roles.ids[0];
}
