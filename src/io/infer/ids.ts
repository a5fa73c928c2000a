import type { Column } from "../../data/dataset.js";
import { readColumn } from "../apply/values.js";
import type { Field } from "../table/field.js";
import type { Rows } from "../table/table.js";
import {
  namesCase,
  namesId,
  namesKindOfThing,
  namesMeasure,
  namesRowNumber,
  namesVariable,
} from "../vocabulary.js";
import { holdsClock, holdsUnits, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";
import { taskOf } from "./target.js";

/** A sample is taken to be measured at most this many times. */
const MOST_SCANS = 10;
/** With fewer cases than this, a column's values may all differ by chance. */
const FEWEST_TO_JUDGE = 6;

/** Whether a column names or numbers the cases at `rows`. */
export function isIdentifier(roles: Roles, field: Field, rows?: Rows): boolean {
  const { table } = roles;
  if (field.categorical || holdsClock(field) || holdsUnits(field) || table.isEmpty(field)) return false;
  // pandas and R write their row names under an empty name.
  if (field.unnamed && table.unit === "record") return false;
  if (field.unnamed && field.index === 0 && !table.headerless) return table.tally(field).fractions === 0;
  const target = roles.targets[0] ?? table.fields[table.fields.length - 1];
  if (namesVariable(field.name) && taskOf(roles, target) === "regress") return false;
  return identifiesCases(readColumn(table, field, kindOf(roles, field), rows), field.index === 0);
}

/** Whether a column names samples that were each measured a few times. Beside curves, any text may. */
export function namesSamples(roles: Roles, field: Field, besideCurves: boolean): boolean {
  const { table } = roles;
  const named = namesCase(field.name);
  if (named ? table.tally(field).fractions > 0 : !besideCurves || kindOf(roles, field) === "number")
    return false;
  if (holdsClock(field) || holdsUnits(field)) return false;
  // Up to twelve different names, such as the months, are likelier to be categories.
  return table.distinct(field) >= Math.max(named ? 6 : 13, table.size / MOST_SCANS);
}

/**
 * Takes `fields`, which name or number the cases at `rows`, out of the inputs. One is echoed as the
 * id if there is none yet, and the first other one that repeats groups the cases.
 */
export function setAside(roles: Roles, fields: Field[], rows?: Rows): void {
  const { table } = roles;
  const size = rows?.length ?? table.size;
  const distinct = (field: Field): number => table.distinct(field, rows);
  if (!rows && roles.ids.length === 0) {
    const telling = fields.filter((field) => size === 1 || distinct(field) > 1);
    const named = telling.filter((field) => !field.unnamed);
    const id =
      named.find((field) => namesId(field.name)) ??
      named.find((field) => kindOf(roles, field) === "category");
    roles.ids = (id ? [id] : [...named, ...telling]).slice(0, 1);
  }
  for (const field of fields.filter((one) => !roles.ids.includes(one))) {
    const count = distinct(field);
    if (!roles.group && count > 1 && count < size) roles.group = field;
    if (roles.group === field) roles.give(field, "group");
    else roles.give(field, "unused", "names or numbers the cases");
  }
  roles.reserve(roles.ids);
}

/**
 * Whether a column names or numbers the cases. Such a column tells a model the class whenever the
 * file is sorted by class, and nothing about new cases. `first` says that it leads its table.
 */
function identifiesCases(column: Column, first: boolean): boolean {
  const { name, values } = column;
  const size = values.length;
  if (column.kind === "number" && column.values.some((value) => Math.floor(value) < value)) return false;
  const distinct = (): number => new Set<unknown>(values).size;
  if (namesKindOfThing(name)) return distinct() >= Math.min(FEWEST_TO_JUDGE, size / 4);
  if (namesId(name)) return true;
  if (namesRowNumber(name)) return distinct() === size;
  if (size < FEWEST_TO_JUDGE) return false;
  if (column.kind === "number")
    return !namesMeasure(name) && countsRows(column.values, first || namesCase(name));
  const present = column.values.filter((value) => value !== null);
  return present.length > size / 2 && new Set(present).size > 0.9 * present.length;
}

/** A count from 0 or 1, in any order. Where an id is expected, also one from anywhere, or with rows removed. */
function countsRows(values: Float64Array, expected: boolean): boolean {
  let [least, most, ascending] = [values[0], values[0], true];
  for (let i = 1; i < values.length; i++) {
    least = Math.min(least, values[i]);
    most = Math.max(most, values[i]);
    ascending &&= values[i] > values[i - 1];
  }
  if (!expected && least !== 0 && least !== 1) return false;
  if (most - least + 1 === values.length) return ascending || new Set(values).size === values.length;
  return expected && ascending && values.some((value, i) => value - values[i - 1] === 1);
}
