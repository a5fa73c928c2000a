import { InputError, OptionError } from "../../common/errors.js";
import { defaultChannelName, SHORTEST_CURVE } from "../../data/channels.js";
import type { Schema } from "../../data/schema.js";
import type { ReadOptions } from "../options.js";
import type { Field } from "../table/field.js";
import { isMonotonic } from "../table/is-header.js";
import type { Table } from "../table/table.js";
import { namesPeriod, namesTarget } from "../vocabulary.js";
import { columnCurve, measuresOf } from "./channels.js";
import type { Inference } from "./infer.js";
import { holdsClock } from "./inputs.js";
import { timeCandidates } from "./keys.js";
import { takeKeys, timeOriginOf } from "./long.js";
import { Roles } from "./roles.js";

/** What instruments call an axis that leads a file. */
const AXIS = /^(wave|wl|λ|pixel|energy|shift|2[ _-]?(theta|θ)|two[ _-]?theta)/i;

/** A model of curves alone may be given one as an instrument writes it: no header, and a row for each reading. */
export function isOneCase({ headerless, fields, curves, size }: Table, schema: Schema): boolean {
  const { channels, columns, windowing, reading } = schema;
  if (!headerless || fields.length > channels.length + 1) return false;
  if (reading?.layout === "folder") return true;
  if (channels.length === 0 || columns.length > 0 || windowing || curves.length > 0) return false;
  return size >= SHORTEST_CURVE && (channels[0].grid?.length ?? SHORTEST_CURVE) > fields.length;
}

/** The plan for a table that is a single case, with a row for each time. */
export function inferOneCase(table: Table, options: ReadOptions): Inference {
  const { time, ignore, timeOrigin, dateOrder, schema } = options;
  const roles = new Roles(table, { time, ignore, timeOrigin, dateOrder, schema, target: false, id: [] });
  const { plan } = roles;
  roles.resolve([]);
  roles.times = findAxis(roles);
  if (roles.times.length === 0) checkNotDecimalCommas(table, options);
  const long = takeKeys(roles);
  const isLabel = (name: string): boolean => namesTarget(name) && name !== options.target?.toString();
  const fields = measuresOf(roles).filter(
    (field) => !isLabel(field.name) || long.variation(field).changing > 0,
  );
  if (fields.length === 0) throw new InputError(`${table.name} has no column of numbers to read as a curve.`);
  for (const field of fields) roles.give(field, "curve");
  plan.timeOrigin = timeOriginOf(roles, long);
  plan.curves = fields
    .map(columnCurve)
    .map((curve, c) =>
      table.headerless ? { ...curve, name: defaultChannelName(c, fields.length), unnamed: true } : curve,
    );
  return { plan, source: roles.finish("folder"), long };
}

/** A name such as "sample" or "index" may belong to the axis or to the readings. Only an axis never turns back. */
function findAxis(roles: Roles): Field[] {
  const { table, options, times } = roles;
  const candidates = timeCandidates(roles);
  const [first] = table.fields;
  const runsOneWay = (field: Field): boolean => isMonotonic(table.numbers(field));
  const [likeliest] = candidates;
  const mayLead =
    !options.schema && roles.open.includes(first) && table.fields.length > 1 && runsOneWay(first);
  if (!likeliest) return hasBareAxis(table, options) || (mayLead && AXIS.test(first.name)) ? [first] : [];
  const doubtful = times.length === 0 && namesPeriod(likeliest[0].name) && !holdsClock(likeliest[0]);
  if (!doubtful || runsOneWay(likeliest[0])) return likeliest;
  return candidates.find(([field]) => runsOneWay(field)) ?? (mayLead ? [first] : likeliest);
}

/** Instruments often write an axis and readings with no header. The axis then rises or falls all the way. */
function hasBareAxis(table: Table, { schema }: ReadOptions): boolean {
  if (!table.headerless || table.fields.length < 2) return false;
  return schema
    ? schema.channels.length === table.fields.length - 1
    : isMonotonic(table.numbers(table.fields[0]));
}

/** Lines such as "3,25" are two channels of whole numbers, or one with a decimal comma. */
function checkNotDecimalCommas(table: Table, { decimal, delimiter, schema }: ReadOptions): void {
  const { fields, headerless, format, name } = table;
  if (decimal || delimiter || schema?.channels.length === 2) return;
  if (!headerless || fields.length !== 2 || !format.startsWith("comma")) return;
  if (fields.some((field) => table.tally(field).fractions > 0) || table.numbers(fields[1]).some((n) => n < 0))
    return;
  throw new OptionError("decimal", `must be "." or ",": the lines of ${name} could be one number or two.`);
}
