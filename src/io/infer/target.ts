import { InputError, OptionError, option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { findNamed } from "../../data/names.js";
import { looksLikeClasses, mayBeClasses, readingTask, type TaskOption } from "../../data/targets.js";
import type { CurvePlan } from "../plan.js";
import { type Field, labelAt } from "../table/field.js";
import { type Partition, variationOf } from "../table/partition.js";
import type { Rows } from "../table/table.js";
import { namesLifeLeft, namesTarget } from "../vocabulary.js";
import { checkSpellings, holdsClock, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";

const MOST_LONE_CLASSES = 100;

export function takeTarget(roles: Roles, field: Field): void {
  roles.reserve([field]);
  roles.targets.push(field);
}

/** Takes the column that the format or its name marks as the target, if none is chosen yet. */
export function takeNamedTarget(roles: Roles): void {
  const { table, options, open } = roles;
  const { schema } = options;
  if (options.remainingLife || schema?.windowing?.remainingLife) {
    takeLifeColumns(roles);
    return;
  }
  if (options.target !== undefined || roles.targets.length > 0 || schema?.target?.kind === "curve") return;
  const declared = open.find(({ name }) => name === table.declared.target);
  // To a detector, a column of that name that holds readings is one more sensor.
  const suits = (field: Field): boolean =>
    roles.detects
      ? !schema && taskOf(roles, field) === "classify"
      : mayBeClasses(options) || kindOf(roles, field) !== "category";
  const named = open.filter((field) => namesTarget(field.name) && suits(field));
  // A model trained on arrays or on a file without a header may not know its target by the name used here.
  const mayGuess = !schema?.reading || schema.channels.some(({ positional }) => positional);
  if (declared) takeTarget(roles, declared);
  else if (named.length === 1 && mayGuess) takeTarget(roles, named[0]);
}

/** A column of remaining life is the truth in a later file. Where life is derived, it and any label would give that away. */
function takeLifeColumns(roles: Roles): void {
  const { options, open } = roles;
  const own = open.filter(({ name }) => namesLifeLeft(name));
  if (options.remainingLife) {
    const labels = open.filter((field) => namesTarget(field.name) && taskOf(roles, field) === "classify");
    for (const field of [...roles.targets.splice(0), ...own, ...labels])
      roles.give(field, "unused", "the remaining life is derived");
  } else if (options.target === undefined && roles.targets.length === 0 && own.length === 1)
    takeTarget(roles, own[0]);
}

/**
 * Takes the target if just one of `fields` could be it. Beside curves any column could. In a table,
 * only a last column that is the only one of text, or is called y.
 */
export function takeOnlyTarget(roles: Roles, fields: Field[], besideCurves: boolean): void {
  if (!roles.wantsTarget || roles.plan.target) return;
  const usable = fields.filter((field) => !roles.table.isEmpty(field) && !holdsClock(field));
  const last = usable.at(-1);
  if (!last) return;
  const texts = usable.filter((field) => kindOf(roles, field) === "category");
  const plain = besideCurves
    ? usable.length === 1
    : usable.length > 1 && texts.length === 1 && texts[0] === last;
  if (plain || (usable.length > 1 && /^y$/i.test(last.name))) takeTarget(roles, last);
}

/** Makes `curves` the inputs, less one that the user, the schema or its own name makes the target. */
export function takeCurves(roles: Roles, curves: CurvePlan[]): void {
  const { plan, options } = roles;
  const { target, schema, task } = options;
  let name = roles.targetChannels.at(0);
  if (target === undefined && schema?.target?.kind === "curve") name = schema.target.channel.name;
  else if (roles.wantsTarget && curves.length > 1) name = "target";
  const curve = name === undefined || plan.target ? undefined : findNamed(curves, name);
  if (curve && task === "classify") {
    throw new OptionError("task", `cannot be classify: the target ${quote(curve.name)} is a curve.`);
  }
  if (curve) plan.target = { kind: "curve", curve };
  plan.curves = curves.filter((other) => other !== curve);
}

/** Decides whether the target columns hold classes or numbers. `rowsOf` picks a column's row for each case. */
export function planTarget(roles: Roles, rowsOf?: (field: Field) => Rows): void {
  const { table, targets: fields, options, plan } = roles;
  const [first, second] = fields;
  if (!first || plan.target) return;
  for (const field of fields) roles.give(field, "target");
  if (second && options.task === "classify") {
    throw new OptionError("task", "classify takes one target column; several targets must be numbers.");
  }
  const rows = rowsOf?.(first);
  const kind = !second && taskOf(roles, first, rows) === "classify" ? "classes" : "numbers";
  plan.target = { kind, columns: fields.map(({ index }) => index) };
  if (second || readingTask(options) || options.schema || table.declared.task) return;
  const remedy = option("task", "classify");
  if (kind === "classes") checkSpellings(table, first, remedy, rows);
  else table.checkNumbers(first, `Correct it, or give ${remedy} if the target is classes.`);
}

export function taskOf(roles: Roles, field: Field, rows?: Rows): TaskOption {
  const { table, options } = roles;
  const trained = options.schema?.target;
  const told = readingTask(options);
  if (told) return told;
  if (trained) return trained.kind === "classes" ? "classify" : "regress";
  if (field.name === table.declared.target && table.declared.task) return table.declared.task;
  if (field.categorical) return "classify";
  const { numbers, fractions, words } = table.tally(field);
  const values = table.numbers(field, rows);
  if (words >= numbers || looksLikeClasses(values)) return "classify";
  if (fractions > 0) return "regress";
  if (field.texts.some((text) => /^0\d+$/.test(text))) return "classify";
  const distinct = new Set(values).size;
  // A word among many numbers is a mistake, to be reported; among two or three it is one more class.
  if (words > 0) return distinct <= 3 || kindOf(roles, field) === "category" ? "classify" : "regress";
  // In a file without a header the label is a class by convention, however many or rare they are.
  const labelled = table.headerless && table.fields.length > 2;
  return labelled && (distinct <= Math.max(10, values.length / 2) || numbersClasses(values, distinct))
    ? "classify"
    : "regress";
}

/** Whether whole numbers count from 0 or 1 and skip none, as they do where each class has one case. */
function numbersClasses(values: Float64Array, distinct: number): boolean {
  const first = values.includes(0) ? 0 : 1;
  return distinct <= MOST_LONE_CLASSES && values.every((value) => value >= first && value < first + distinct);
}

/** Names the first id whose rows disagree on the target `field`. */
export function twoTargetsError(
  { table, ids }: Roles,
  field: Field,
  cases: Partition,
  remedy: string,
): InputError {
  const { firstChange, rows } = variationOf(field, cases);
  const first = rows[cases.of[firstChange]];
  const id = ids.map((one) => labelAt(one, first)).join("/");
  const told = (row: number): string => `${quote(`${labelAt(field, row)}`)} (${table.placeOf(row)})`;
  return new InputError(
    `${table.name}: the id ${quote(id)} has two values of ${quote(field.name)}, ${told(first)} and ` +
      `${told(firstChange)}. ${remedy}`,
  );
}
