import { InputError } from "../../common/errors.js";
import { defaultChannelName, packChannel, type Readings } from "../channels.js";
import { type Channel, curveAt, type Dataset, type Reading, type Role } from "../dataset.js";
import { readTable } from "../formats/formats.js";
import type { Input } from "../formats/input.js";
import { checkLimit } from "../limits.js";
import { counted, findNamed, listNames, quote } from "../names.js";
import type { ReadOptions } from "../options.js";
import type { Table } from "../table/table.js";
import { withTask } from "../targets.js";
import { namesId, namesTarget } from "../vocabulary.js";
import { timeCandidates } from "./choose.js";
import { kindOf } from "./inputs.js";
import { LongFile } from "./long.js";
import { Roles } from "./roles.js";
import { unpadded } from "./timeline.js";

export interface FolderFile {
  /** From the folder, with forward slashes. */
  path: string;
  /** Calls `use` while the file is open. */
  open<T>(use: (input: Input) => Promise<T>): Promise<T>;
}

interface FolderCase {
  channels: Channel[];
  roles: Role[];
  reading: Reading;
}

/** One case for each file. Its label is the name of the folder that it is in. */
export async function readFolder(name: string, files: FolderFile[], options: ReadOptions): Promise<Dataset> {
  if (files.length === 0) throw new InputError(`The folder ${name} holds no data files.`);
  checkLimit("cases", files.length, name);
  const cases: FolderCase[] = [];
  for (const file of files)
    cases.push(await readCase(await file.open((input) => readTable(input, options)), options));
  const [first] = cases;
  const channels = first.channels.map((channel, c): Channel => {
    const curves = cases.map(({ channels: own }, i): Readings => {
      const match = channel.unnamed ? own[c] : findNamed(own, channel.name);
      if (!match || own.length !== first.channels.length || match.positional !== channel.positional) {
        const told = (k: number): string =>
          `${files[k].path} has ${listNames(cases[k].channels)}${cases[k].channels[0].positional ? " and no time" : ""}`;
        throw new InputError(
          `The files of ${name} must have the same columns, but ${told(0)} and ${told(i)}.`,
        );
      }
      const { times, values } = curveAt(match, 0);
      return { times: match.positional ? undefined : times, values };
    });
    return {
      ...packChannel(channel.name, curves, (i) => files[i].path),
      unnamed: channel.unnamed,
      clock: channel.clock,
    };
  });
  const labels = files.map(({ path }) => path.split("/").at(-2)?.normalize() ?? null);
  const labelled = options.target !== false && labels.some((label) => label !== null);
  const dataset: Dataset = {
    size: files.length,
    channels,
    columns: [],
    target: labelled ? { kind: "classes", name: "label", values: labels } : undefined,
    ids: { name: "file", values: files.map(({ path }) => path) },
    source: {
      name,
      format: `folder of ${counted(files.length, "file")}`,
      reading: { ...first.reading, layout: "folder" },
      roles: [
        ...first.roles,
        ...(labelled ? [{ name: "label", role: "target" as const, detail: "the subfolder's name" }] : []),
      ],
      notes: [],
    },
  };
  return withTask(dataset, options.task);
}

async function readCase(table: Table, options: ReadOptions): Promise<FolderCase> {
  if (table.curves.length > 0 || (table.size === 1 && table.headerless)) return readArray(table);
  const { time, ignore, timeOrigin, dateOrder, schema } = options;
  const roles = new Roles(table, { time, ignore, timeOrigin, dateOrder, schema, target: false, id: [] });
  roles.checkResolved();
  if (roles.times.length === 0) roles.times.push(...(timeCandidates(roles)[0] ?? []));
  if (roles.times.length === 0 && table.headerless && table.fields.length > 1 && isSteadyAxis(table, schema))
    roles.times.push(table.fields[0]);
  const file = await LongFile.of(roles);
  const origin = file.timeOrigin();
  const timeline = file.timeline(origin === "case" ? file.starts : undefined);
  const isMeasure = roles.table.fields.filter(
    (field) =>
      roles.free.has(field) &&
      !namesId(field.name) &&
      !namesTarget(field.name) &&
      (!field.unnamed || table.headerless),
  );
  const fields = isMeasure.filter(
    (field) => kindOf(roles, field) === "number" || table.tally(field).words === 0,
  );
  if (fields.length === 0) throw new InputError(`${table.name} has no column of numbers to read as a curve.`);
  const channels = fields.map((field, c) => {
    table.checkNumbers(field);
    roles.give(field, "curve");
    const name = table.headerless ? defaultChannelName(c, fields.length) : field.name;
    return {
      ...unpadded(file.onAxis(timeline.channel(name, field))),
      unnamed: table.headerless || undefined,
    };
  });
  return { channels, ...roles.source(file.reading("folder", origin)) };
}

/** Instruments often write an axis and readings with no header. The axis then rises or falls all the way. */
function isSteadyAxis(table: Table, schema: ReadOptions["schema"]): boolean {
  if (schema) return schema.channels.length === table.fields.length - 1;
  const axis = table.numbers(table.fields[0]);
  const direction = Math.sign(axis[1] - axis[0]);
  return direction !== 0 && axis.every((time, k) => k === 0 || Math.sign(time - axis[k - 1]) === direction);
}

/** A file of one row of numbers, or of an array: its longer side is time. */
function readArray(table: Table): FolderCase {
  if (table.curves.length > 1 && table.size > 1)
    throw new InputError(`${table.name} holds several cases, but each file of a folder is one.`);
  for (const field of table.curves.length > 0 ? [] : table.fields)
    table.checkNumbers(field, `The file ${quote(table.name)} must be one curve.`);
  let rows = table.curves.flatMap((curve) =>
    Array.from({ length: table.size }, (_, i) => curveAt(curve, i).values),
  );
  if (rows.length === 0) rows = [table.cells];
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const series =
    rows.length > width
      ? Array.from({ length: width }, (_, c) => Float64Array.from(rows, (row) => row[c] ?? Number.NaN))
      : rows;
  const channels =
    table.size === 1 && table.curves.length > 0
      ? table.curves
      : series.map((values, c) => ({
          ...packChannel(defaultChannelName(c, series.length), [{ values }], String),
          unnamed: true,
        }));
  return {
    channels,
    roles: channels.map(({ name }) => ({ name, role: "curve" })),
    reading: { layout: "folder" },
  };
}
