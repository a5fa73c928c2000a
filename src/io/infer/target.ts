import { OptionError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { Channel, Target } from "../../data/dataset.js";
import { findNamed } from "../../data/names.js";
import { isMissingNumber } from "../../data/numbers.js";
import { looksLikeClasses, type Task } from "../../data/targets.js";
import type { Field } from "../table/field.js";
import type { Rows } from "../table/table.js";
import { namesTarget } from "../vocabulary.js";
import { holdsClock, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";
import { checkSpellings } from "./spellings.js";

export function takeTarget(roles: Roles, field: Field): void {
  roles.reserve([field]);
  roles.targets.push(field);
}

/** Takes the column that the format or its name marks as the target, if none is chosen yet. */
export function takeNamedTarget(roles: Roles): void {
  const { table, options, open } = roles;
  const { schema } = options;
  if (options.target !== undefined || roles.targets.length > 0 || schema?.target?.kind === "curve") return;
  const declared = open.find(({ name }) => name === table.declared.target);
  const suits = (field: Field): boolean =>
    options.horizon === undefined || kindOf(roles, field) !== "category";
  const named = open.filter((field) => namesTarget(field.name) && suits(field));
  // A model is scored against another column than its own only if it may have learned from another format.
  const mayGuess = !schema?.reading || schema.channels.some(({ positional }) => positional);
  if (declared) takeTarget(roles, declared);
  else if (named.length === 1 && mayGuess) takeTarget(roles, named[0]);
}

/**
 * Takes the target if just one of `fields` could be it. Beside curves any column could. In a table,
 * only a last column that is the only one of text, or is called y.
 */
export function takeOnlyTarget(roles: Roles, fields: Field[], besideCurves: boolean): void {
  if (!roles.wantsTarget) return;
  const usable = fields.filter((field) => !roles.table.isEmpty(field) && !holdsClock(field));
  const last = usable.at(-1);
  if (!last) return;
  const texts = usable.filter((field) => kindOf(roles, field) === "category");
  const plain = besideCurves
    ? usable.length === 1
    : usable.length > 1 && texts.length === 1 && texts[0] === last;
  if (plain || (usable.length > 1 && /^y$/i.test(last.name))) takeTarget(roles, last);
}

/** The channel that the user, the schema or its own name makes the target. */
export function findTargetChannel(roles: Roles, channels: Channel[]): Channel | undefined {
  const { target, schema, task } = roles.options;
  let name = roles.targetChannel;
  if (target === undefined && schema?.target?.kind === "curve") name = schema.target.channel.name;
  else if (roles.wantsTarget && channels.length > 1) name = "target";
  const channel = name === undefined ? undefined : findNamed(channels, name);
  if (channel && task === "classify") {
    throw new OptionError("task", `cannot be classify: the target ${quote(channel.name)} is a curve.`);
  }
  return channel;
}

/** The values of the target columns. `rowsOf` picks a column's row for each case. */
export function readTarget(roles: Roles, rowsOf?: (field: Field) => Rows): Target | undefined {
  const { table, targets: fields, options } = roles;
  if (fields.length === 0) return undefined;
  for (const field of fields) roles.give(field, "target");
  if (fields.length > 1 && options.task === "classify") {
    throw new OptionError("task", "classify takes one target column; several targets must be numbers.");
  }
  const rows = rowsOf?.(fields[0]);
  const guessed = fields.length === 1 && !options.task && !options.schema && !table.declared.task;
  if (fields.length === 1 && taskOf(roles, fields[0], rows) === "classify") {
    if (guessed) checkSpellings(table, fields[0], "--task classify", rows);
    return readClasses(roles, fields[0], rows);
  }
  const values = new Float64Array((rows?.length ?? table.size) * fields.length);
  for (const [c, field] of fields.entries()) {
    table.checkNumbers(
      field,
      guessed ? "Correct it, or give --task classify if the target is classes." : undefined,
    );
    const numbers = table.numbers(field, rowsOf?.(field));
    for (let i = 0; i < numbers.length; i++) values[i * fields.length + c] = numbers[i];
  }
  return { kind: "numbers", names: fields.map(({ name }) => name), values };
}

function readClasses({ table }: Roles, field: Field, rows: Rows): Target {
  const labels = table.labels(field, rows);
  const { numbers, words } = table.tally(field);
  // Among numbered classes a dash is a gap, though "none" may still be a class.
  const isGap = (label: string | null): boolean =>
    label === null || (isMissingNumber(label) && !/^none$/i.test(label));
  const values = numbers > 0 && words === 0 ? labels.map((label) => (isGap(label) ? null : label)) : labels;
  return { kind: "classes", name: field.name, values };
}

export function taskOf(roles: Roles, field: Field, rows?: Rows): Task {
  const { table, options } = roles;
  const trained = options.schema?.target;
  if (options.task) return options.task;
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
  if (words > 0) return distinct <= 3 ? "classify" : "regress";
  // In a file without a header the label is a class by convention, however many or rare they are.
  const labelled = table.headerless && table.fields.length > 2;
  return labelled && distinct <= Math.max(10, values.length / 2) ? "classify" : "regress";
}
