import { option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { checkLimit } from "../../data/limits.js";
import { findNamed } from "../../data/names.js";
import type { LongTable } from "../apply/long-table.js";
import type { CurvePlan } from "../plan.js";
import type { Field } from "../table/field.js";
import { partition, variationOf } from "../table/partition.js";
import { namesId, namesRowNumber } from "../vocabulary.js";
import { isIdentifier } from "./ids.js";
import { checkSpellings, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";

/** A file of this many cases or fewer may lack one of a model's channels by chance. */
const FEW_CASES = 3;

/** A long table's channels: those named in a column, and the columns of numbers that change within a case. */
export function findChannels(roles: Roles, long: LongTable): CurvePlan[] {
  const fields = channelFields(roles, long);
  checkLimit("channels", fields.length, roles.table.name);
  for (const field of fields) roles.give(field, "curve");
  return roles.resolve([...stackedCurves(roles, long), ...fields.map(columnCurve)]);
}

export function columnCurve({ name, index }: Field): CurvePlan {
  return { name, columns: [index] };
}

/** The free columns that hold measurements. */
export function measuresOf(roles: Roles): Field[] {
  const { table, options } = roles;
  const numbersRows = (field: Field): boolean =>
    !table.headerless &&
    (field.unnamed ||
      namesId(field.name) ||
      namesRowNumber(field.name) ||
      (field.index === 0 && roles.ids.length > 0)) &&
    isIdentifier(roles, field);
  return [...roles.free].filter((field) => {
    if (kindOf(roles, field) !== "number") return false;
    return roles.kinds.has(field) ? !options.schema : !numbersRows(field);
  });
}

function channelFields(roles: Roles, long: LongTable): Field[] {
  const { table, options, plan } = roles;
  const trained = options.schema?.channels ?? [];
  const known = [...roles.free].filter((field) => findNamed(trained, field.name));
  if (trained.length > 0 && (known.length > 0 || plan.stacked || !trained.some(({ unnamed }) => unnamed)))
    return known;
  // A number that only tells one id's stacked channels apart, such as that of its table, is no measurement.
  const series = plan.stacked && partition(table, [...roles.ids, table.fields[plan.stacked.channel]]);
  const labelsSeries = (field: Field): boolean =>
    series !== undefined && series.firstRows.length < table.size && variationOf(field, series).changing === 0;
  const measures = measuresOf(roles).filter((field) => !table.isEmpty(field) && !labelsSeries(field));
  // In the recording of a single unit, a constant column is a channel too.
  if (long.size === 1 && options.window !== undefined) return measures;
  const changing = measures.filter((field) => long.variation(field).changing > 0);
  return changing.length > 0 || plan.stacked ? changing : measures;
}

function stackedCurves({ table, options, plan }: Roles, long: LongTable): CurvePlan[] {
  if (!plan.stacked) return [];
  const field = table.fields[plan.stacked.channel];
  if (options.channel === undefined) checkSpellings(table, field, option("channel", field.name));
  const present = Array.from(long.channelRows.keys(), (name) => ({ name }));
  present.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const trained = options.schema?.reading?.channel ? options.schema.channels : [];
  const lacking = trained.filter(({ name }) => !findNamed(present, name) && !findNamed(table.fields, name));
  const empty = lacking.length <= trained.length / 2 && long.size <= FEW_CASES ? lacking : [];
  for (const { name } of empty) table.notes.push(`No case has readings of ${quote(name)}.`);
  return [...present, ...empty].map(({ name }) => ({ name, columns: [] }));
}
