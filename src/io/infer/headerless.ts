import { option } from "../../common/errors.js";
import { SHORTEST_CURVE } from "../../data/channels.js";
import { findNamed } from "../../data/names.js";
import type { Schema } from "../../data/schema.js";
import { looksLikeClasses, targetNames } from "../../data/targets.js";
import type { Field } from "../table/field.js";
import type { ColumnRun } from "../table/runs.js";
import { isIdentifier } from "./ids.js";
import { holdsClock, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";
import { holdsCurves } from "./sensors.js";
import { takeTarget } from "./target.js";
import { takeUnnamedKeys } from "./unnamed-keys.js";

/** In a file without a header: takes the label, and returns the other numbers as one curve if they are one. */
export function headerlessRuns(roles: Roles): ColumnRun[] {
  const { table, options } = roles;
  const { schema } = options;
  const detects = options.task === "novelty" && !schema;
  if (detects && !takeCurveLabel(roles)) return takeSensors(roles);
  if (options.target === undefined && !detects) {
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

/** For a detector: whether the rows are curves. Only those may have a label, which is then plainly no reading. */
function takeCurveLabel(roles: Roles): boolean {
  const { table, options, open } = roles;
  if (open.length === 0 || options.layout === "table") return false;
  const label =
    options.target === undefined && open.length > SHORTEST_CURVE ? guessLabel(roles, open) : undefined;
  const readings = open.filter((field) => field !== label && !holdsText(roles, field));
  const isLabel = (field: Field): boolean =>
    !holdsClock(field) &&
    (holdsText(roles, field) ||
      (looksLikeClasses(table.numbers(field)) && table.tally(readings[readings.length >> 1]).fractions > 0));
  if (options.layout !== "wide" && !holdsCurves(table, readings)) return false;
  if (label && readings.length > 0 && isLabel(label)) takeTarget(roles, label);
  return true;
}

/** Each column is a sensor, and each row a case, in the order of time. */
function takeSensors(roles: Roles): ColumnRun[] {
  const { table, options, plan } = roles;
  takeUnnamedKeys(roles);
  plan.sequence = { id: roles.ids.map(({ index }) => index) };
  if (!options.layout && roles.open.length >= SHORTEST_CURVE)
    table.notes.push(`Took each column for a sensor; ${option("layout", "wide")} reads each row as a curve.`);
  return [];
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
