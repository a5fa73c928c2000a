import { option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { checkLimit } from "../../data/limits.js";
import { findAllNamed, findNamed } from "../../data/names.js";
import { asksForWindows } from "../../data/windows/windowing.js";
import type { LongTable } from "../apply/long-table.js";
import type { CurvePlan } from "../plan.js";
import type { Field } from "../table/field.js";
import { partition, variationOf } from "../table/partition.js";
import { namesId, namesRowNumber } from "../vocabulary.js";
import { isIdentifier } from "./ids.js";
import { checkSpellings, holdsClock, kindOf } from "./inputs.js";
import type { Roles } from "./roles.js";

/** A file of this many cases or fewer may lack one of a model's channels by chance. */
const FEW_CASES = 3;

/** A long table's channels: those named in a column, and the columns of numbers that change within a case. */
export function findChannels(roles: Roles, long: LongTable): CurvePlan[] {
  const fields = channelFields(roles, long);
  const texts = textFields(roles, long, fields);
  const all = [...new Set([...fields, ...texts])];
  checkLimit("channels", all.length, roles.table.name);
  for (const field of all) roles.give(field, "curve");
  const curves = all.map((field) => ({
    ...columnCurve(field),
    ...(texts.includes(field) && { text: true }),
  }));
  return roles.resolve([...stackedCurves(roles, long), ...curves]);
}

/** The columns of text that a forecast takes as known in advance, or may find to be. `channels` has a model's own. */
function textFields(roles: Roles, long: LongTable, channels: Field[]): Field[] {
  const { table, options } = roles;
  const { schema, horizon, known } = options;
  if (schema) return channels.filter(({ name }) => findNamed(schema.windowing?.levels ?? [], name));
  if (horizon === undefined || known === false) return [];
  const texts = [...roles.free].filter((field) => kindOf(roles, field) === "category");
  if (known !== undefined) return findAllNamed(texts, known).found;
  return texts.filter(
    (field) =>
      long.variation(field).changing > 0 &&
      !holdsClock(field) &&
      table.distinct(field) <= table.size / 2 &&
      !roles.kinds.has(field),
  );
}

export function columnCurve({ name, index }: Field): CurvePlan {
  return { name, columns: [index] };
}

/** The free columns that hold measurements. */
export function measuresOf(roles: Roles): Field[] {
  const { table, options } = roles;
  const known = findAllNamed(table.fields, options.known || []).found;
  const numbersRows = (field: Field): boolean =>
    !table.headerless &&
    !known.includes(field) &&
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
  // A constant column is a channel too in the recording of a single unit, and for a detector, which must see it move.
  if ((long.size === 1 || roles.detects) && asksForWindows(options)) return measures;
  const planned = findAllNamed(measures, options.known || []).found;
  const changing = measures.filter((field) => long.variation(field).changing > 0 || planned.includes(field));
  const hasSeries =
    changing.length > 0 || plan.stacked || (options.horizon !== undefined && roles.targets.length > 0);
  return hasSeries ? changing : measures;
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
