import { OptionError } from "../../common/errors.js";
import type { Target } from "../dataset.js";
import { isMissingNumber } from "../numbers.js";
import type { Field, Rows } from "../table/table.js";
import { looksLikeClasses, type Task } from "../targets.js";
import { namesTarget } from "../vocabulary.js";
import { checkSpellings, holdsClock, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";

/** Takes the column that the format or its name marks as the target, if none is chosen yet. */
export function takeNamedTarget(roles: Roles): void {
  const { table, options } = roles;
  if (options.target !== undefined || roles.targets.length > 0) return;
  if (
    options.schema &&
    options.schema.target?.kind !== "classes" &&
    options.schema.target?.kind !== "numbers"
  )
    return;
  const { open } = roles;
  const declared = open.filter(({ name }) => name === table.declared.target);
  // A model that learned from a named column is not scored against another.
  if (declared.length === 0 && options.schema?.reading?.layout === "table") return;
  let named = declared.length > 0 ? declared : open.filter(({ name }) => namesTarget(name));
  if (named.length === 0 && !open.some(({ name }) => /^[xz]$/i.test(name)))
    named = open.filter(({ name }) => /^y$/i.test(name));
  if (named.length === 1) takeTarget(roles, named[0]);
}

/** Takes the target if just one of `fields` could be it. Beside curves any column could; in a table, only a last one of text. */
export function takeOnlyTarget(roles: Roles, fields: Field[], besideCurves: boolean): void {
  if (!roles.wantsTarget) return;
  const usable = fields.filter((field) => !roles.table.isEmpty(field) && !holdsClock(field));
  const candidates = besideCurves ? usable : usable.filter((field) => kindOf(roles, field) === "category");
  if (candidates.length === 1 && (besideCurves || (usable.length > 1 && candidates[0] === usable.at(-1)))) {
    takeTarget(roles, candidates[0]);
  }
}

export function takeTarget(roles: Roles, field: Field): void {
  roles.free.delete(field);
  roles.targets.push(field);
}

/** The target columns' values. `rowsOf` picks a column's row for each case. */
export function readTarget(roles: Roles, rowsOf?: (field: Field) => Rows): Target | undefined {
  const { table, targets: fields, options } = roles;
  if (fields.length === 0) return undefined;
  for (const field of fields) roles.give(field, "target");
  if (fields.length > 1 && options.task === "classify") {
    throw new OptionError("task", "classify takes one target column; several targets must be numbers.");
  }
  const [first] = fields;
  const rows = rowsOf?.(first);
  if (fields.length === 1 && taskOf(roles, first, rows) === "classify") {
    if (!options.task && !options.schema && !table.declared.task)
      checkSpellings(table, first, "--task classify", rows);
    const labels = table.labels(first, rows);
    const { numbers, words } = table.tally(first);
    // Among numbered classes a dash is a gap, though "none" may still be a class.
    const isGap = (label: string): boolean => isMissingNumber(label) && label.toLowerCase() !== "none";
    const values =
      numbers > 0 && words === 0
        ? labels.map((label) => (label === null || isGap(label) ? null : label))
        : labels;
    return { kind: "classes", name: first.name, values };
  }
  const values = new Float64Array((rows?.length ?? table.size) * fields.length);
  fields.forEach((field, c) => {
    const open = fields.length === 1 && !options.task && !options.schema;
    table.checkNumbers(
      field,
      open ? "Correct it, or give --task classify if the target holds classes." : undefined,
    );
    table.numbers(field, rowsOf?.(field)).forEach((value, i) => {
      values[i * fields.length + c] = value;
    });
  });
  return { kind: "numbers", names: fields.map(({ name }) => name), values };
}

export function taskOf(roles: Roles, field: Field, rows?: Rows): Task {
  const { table, options } = roles;
  const trained = options.schema?.target;
  if (options.task) return options.task;
  if (trained) return trained.kind === "classes" ? "classify" : "regress";
  if (roles.kinds.has(field)) return roles.kinds.get(field) === "category" ? "classify" : "regress";
  if (field.name === table.declared.target && table.declared.task) return table.declared.task;
  const { numbers, fractions, words } = table.tally(field);
  const values = table.numbers(field, rows);
  if (words >= numbers || looksLikeClasses(values)) return "classify";
  if (fractions > 0) return "regress";
  if (field.texts.some((text) => text !== undefined && /^0\d+$/.test(text))) return "classify";
  const distinct = new Set(values).size;
  if (words > 0) return distinct <= 3 ? "classify" : "regress";
  // The first column of a file without a header is a class by convention, even a rare one.
  return table.headerless && table.fields.length > 2 && distinct <= Math.max(10, values.length / 2)
    ? "classify"
    : "regress";
}
