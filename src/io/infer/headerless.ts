import { SHORTEST_CURVE } from "../../data/channels.js";
import { findNamed } from "../../data/names.js";
import type { Schema } from "../../data/schema.js";
import { looksLikeClasses, targetNames } from "../../data/targets.js";
import type { Field } from "../table/field.js";
import type { ColumnRun } from "../table/runs.js";
import { isIdentifier } from "./ids.js";
import { kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";
import { takeTarget } from "./target.js";

/** In a file without a header: takes the label, and returns the other numbers as one curve if they are one. */
export function headerlessRuns(roles: Roles): ColumnRun[] {
  const { table, options } = roles;
  const { schema } = options;
  if (options.target === undefined) {
    // A schema's "column 1" is the label only if this file has labels at all.
    for (const field of roles.targets.splice(0)) roles.free.add(field);
    const fields = table.fields.filter((field) => roles.free.has(field));
    const label =
      fields.length > 1 && (schema ? trainedLabel(roles, fields, schema) : guessLabel(roles, fields));
    if (label) takeTarget(roles, label);
  }
  const rest = table.fields.filter((field) => roles.free.has(field) && !roles.kinds.has(field));
  const readings = rest.filter((field, k) => (k > 0 && k < rest.length - 1) || !holdsText(roles, field));
  const fewest = roles.targets.some(({ index }) => index > 0) ? SHORTEST_CURVE : 2;
  const isCurve = schema
    ? schema.channels.length > 0
    : readings.length >= fewest && !readings.some((field) => holdsText(roles, field));
  if (!isCurve || readings.length === 0 || options.layout === "table") return [];
  return [{ name: "curve", unnamed: true, fields: readings, numbers: Array.from(readings.keys()) }];
}

function holdsText(roles: Roles, field: Field): boolean {
  return kindOf(roles, field) === "category" && roles.table.tally(field).words > 0;
}

/** The label is first, unless it is plainly last. */
function guessLabel(roles: Roles, fields: Field[]): Field {
  const { table } = roles;
  const [first, last] = [fields[0], fields[fields.length - 1]];
  const numbersRows = (): boolean => isIdentifier(roles, first);
  if (holdsText(roles, last) && (!holdsText(roles, first) || numbersRows())) return last;
  const holdsClasses = (field: Field): boolean => {
    const values = table.numbers(field);
    return !values.some(Number.isNaN) && new Set(values).size > 1 && looksLikeClasses(values);
  };
  if (!holdsClasses(last)) return first;
  if (table.tally(first).fractions > 0) return last;
  // Among whole numbers, a last column of classes must stand out from its neighbour too.
  const varies = (field: Field): boolean =>
    !holdsText(roles, field) && table.distinct(field) > 2 * table.distinct(last) && !holdsClasses(field);
  return varies(first) && varies(fields[fields.length - 2]) ? last : first;
}

/** The label is where it was in training, if the file has one. */
function trainedLabel(roles: Roles, fields: Field[], { target, channels }: Schema): Field | undefined {
  const { table } = roles;
  const name = target ? targetNames(target)[0] : "";
  if (channels.length === 0) return findNamed(fields, name);
  const [label, neighbour] = /^column (?!1$)\d+$/.test(name) ? fields.toReversed() : fields;
  const points = channels[0].grid?.length ?? 0;
  if (holdsText(roles, label) || fields.length === points + 1) return label;
  if (target?.kind !== "classes" || table.tally(label).fractions > 0) return undefined;
  const amongFractions = table.size > 2 && table.tally(neighbour).fractions > table.size / 2;
  return fields.length !== points || amongFractions ? label : undefined;
}
