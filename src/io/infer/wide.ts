import { InputError, option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { sinceStart } from "../../data/channels.js";
import type { CurvePlan } from "../plan.js";
import { inferDateOrder, readClock } from "../table/clock.js";
import { type Field, keyAt } from "../table/field.js";
import { partition, variationOf } from "../table/partition.js";
import type { ColumnRun } from "../table/runs.js";
import { namesCase, namesId, namesKindOfThing } from "../vocabulary.js";
import { headerlessRuns } from "./headerless.js";
import { isIdentifier, namesSamples, setAside } from "./ids.js";
import { kindOf, takeInputs } from "./inputs.js";
import type { Roles } from "./roles.js";
import { planTarget, takeCurves, takeOnlyTarget, twoTargetsError } from "./target.js";

/** Names that tell cases apart in a long file, but in a table say what a case is of. */
const KIND_OF_THING = /^(item|station|device|name)/i;
const FEWEST_ROWS_EACH = 4;

/** One case for each row: a table, with or without curves among its columns. */
export function planWide(roles: Roles): "table" | "wide" {
  const { table, plan } = roles;
  const runs = table.headerless ? headerlessRuns(roles) : roles.runs();
  const found = [
    ...table.curves.map(({ name }) => ({ name, columns: [] })),
    ...runs.map((run) => curveOf(roles, run)),
  ];
  const kept = roles.resolve(found);
  takeCurves(roles, kept);
  for (const [k, curve] of found.entries()) {
    const role = plan.curves.includes(curve) ? "curve" : kept.includes(curve) ? "target" : "unused";
    roles.giveCurve(curve.name, role, runs[k - table.curves.length]?.fields);
  }
  for (const field of roles.times) roles.give(field, "unused", "each row is a case");
  const hasCurves = plan.curves.length > 0;

  setAside(roles, findIdentifiers(roles, hasCurves));
  for (const field of roles.ids) roles.give(field, "id");
  takeOnlyTarget(roles, roles.open, hasCurves);
  checkOneTargetEach(roles);
  planTarget(roles);
  takeInputs(roles, [...roles.free]);
  return kept.length > 0 ? "wide" : "table";
}

/** An id whose rows mostly differ in their target is a subject with several cases. In a few ids it is a mistake. */
function checkOneTargetEach(roles: Roles): void {
  const { table, options, ids, targets } = roles;
  const meant = options.id !== undefined || ids.some(({ name }) => namesId(name) && !/name/i.test(name));
  if (
    !meant ||
    options.schema ||
    (roles.detects && roles.plan.sequence) ||
    ids.length !== 1 ||
    table.distinct(ids[0]) === table.size
  )
    return;
  const cases = partition(table, ids);
  for (const field of targets) {
    const found = variationOf(field, cases);
    const named = found.changing > 0 && keyAt(ids[0], found.firstChange) !== null;
    if (!named || found.changing > cases.firstRows.length / 2) continue;
    const remedy = `If its rows are separate cases, give ${option("group", ids[0].name)}.`;
    throw twoTargetsError(roles, field, cases, remedy);
  }
}

function findIdentifiers(roles: Roles, hasCurves: boolean): Field[] {
  const found = roles.open.filter(
    (field) =>
      (isIdentifier(roles, field) || namesSamples(roles, field, hasCurves)) &&
      (hasCurves || !holdsManyCategories(roles, field)),
  );
  // A count that is the only input, as x may be in "x,y", is meant as one.
  const alone = !hasCurves && found.length + (roles.wantsTarget ? 1 : 0) >= roles.free.size;
  return alone
    ? found.filter((field) => namesId(field.name) || field.unnamed || kindOf(roles, field) === "category")
    : found;
}

/**
 * Whether text such as a shop's or a product's name repeats enough to learn from. If the target is the same in all
 * rows of each, they are subjects measured several times, and must not give it away.
 */
function holdsManyCategories(roles: Roles, field: Field): boolean {
  const { table, targets } = roles;
  if (field.unnamed || /unique/i.test(field.name) || kindOf(roles, field) !== "category") return false;
  if (
    (namesId(field.name) || namesCase(field.name)) &&
    !namesKindOfThing(field.name) &&
    !KIND_OF_THING.test(field.name)
  )
    return false;
  const cases = partition(table, [field]);
  if (table.size < FEWEST_ROWS_EACH * cases.firstRows.length) return false;
  const target = targets[0] ?? table.fields[table.fields.length - 1];
  return variationOf(target, cases).changing > cases.firstRows.length / 10;
}

function curveOf({ table, options }: Roles, { name, unnamed, fields, numbers }: ColumnRun): CurvePlan {
  const names = fields.map((field) => field.name);
  const refuse = (k: number, problem: string): Error =>
    new InputError(`${table.name}, the name of column ${fields[k].index + 1}: ${problem}`);
  const times = numbers ?? sinceStart(readClock(names, inferDateOrder(names, options), refuse).seconds);
  const order = Array.from(times.keys()).sort((a, b) => times[a] - times[b]);
  const axis = order.map((k) => times[k]);
  const twin = axis.findIndex((time, k) => time === axis[k + 1]);
  if (twin >= 0) {
    const pair = `${quote(names[order[twin]])} and ${quote(names[order[twin + 1]])}`;
    throw new InputError(`${table.name}: the columns ${pair} are the same point of a curve.`);
  }
  const columns = order.map((k) => fields[k].index);
  return { name, unnamed: unnamed || undefined, columns, axis, clock: !numbers || undefined };
}
