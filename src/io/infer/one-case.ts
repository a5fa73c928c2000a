import { InputError, OptionError } from "../../common/errors.js";
import { defaultChannelName, packChannel } from "../../data/channels.js";
import { type Channel, curveAt } from "../../data/dataset.js";
import type { ReadPlan, Role } from "../../data/source.js";
import type { ReadOptions } from "../options.js";
import { numberAt } from "../table/field.js";
import { isMonotonic } from "../table/is-header.js";
import type { Table } from "../table/table.js";
import { namesTarget } from "../vocabulary.js";
import { timeCandidates } from "./keys.js";
import { LongFile } from "./long-file.js";
import { measuresOf } from "./long-inputs.js";
import { Roles } from "./roles.js";
import { unpadded } from "./timeline.js";

export interface OneCase {
  channels: Channel[];
  roles: Role[];
  reading: ReadPlan;
}

/** A file that is a single case: a row for each time, or an array whose longer side is time. */
export async function readOneCase(table: Table, options: ReadOptions): Promise<OneCase> {
  if (table.curves.length > 0 || (table.headerless && table.size === 1)) {
    const channels = table.size === 1 && table.curves.length > 0 ? table.curves : channelsOfArray(table);
    return {
      channels,
      roles: channels.map(({ name }) => ({ name, role: "curve" })),
      reading: { layout: "folder" },
    };
  }
  const { time, ignore, timeOrigin, dateOrder, schema } = options;
  const roles = new Roles(table, { time, ignore, timeOrigin, dateOrder, schema, target: false, id: [] });
  roles.resolve([]);
  roles.times = timeCandidates(roles)[0] ?? (hasBareAxis(table, options) ? [table.fields[0]] : []);
  if (roles.times.length === 0) checkNotDecimalCommas(table, options);
  const file = await LongFile.of(roles);
  const origin = file.timeOrigin();
  const isLabel = (name: string): boolean => namesTarget(name) && name !== options.target?.toString();
  const fields = measuresOf(roles).filter(
    (field) => !isLabel(field.name) || file.steadiness(field).changing > 0,
  );
  if (fields.length === 0) throw new InputError(`${table.name} has no column of numbers to read as a curve.`);
  const channels = fields.map((field, c): Channel => {
    roles.give(field, "curve");
    const channel = unpadded(file.channel(field, origin));
    return table.headerless
      ? { ...channel, name: defaultChannelName(c, fields.length), unnamed: true }
      : channel;
  });
  return { channels, ...roles.source(file.reading("folder", origin)) };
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

function channelsOfArray(table: Table): Channel[] {
  const { curves, size, fields } = table;
  if (curves.length > 1)
    throw new InputError(`${table.name} holds several cases, but each file of a folder is one.`);
  if (curves.length === 0) for (const field of fields) table.checkNumbers(field);
  const rows = Array.from({ length: size }, (_, i) =>
    curves.length > 0
      ? curveAt(curves[0], i).values
      : Float64Array.from(fields, (field) => numberAt(field, i)),
  );
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const column = (c: number): Float64Array => Float64Array.from(rows, (row) => row[c] ?? Number.NaN);
  const series = size > width ? Array.from({ length: width }, (_, c) => column(c)) : rows;
  return series.map((values, c) => ({
    ...packChannel(defaultChannelName(c, series.length), [{ values }], () => table.name),
    unnamed: true,
  }));
}
