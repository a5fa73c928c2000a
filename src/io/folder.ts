import { InputError, OptionError, option } from "../common/errors.js";
import { counted, listNames, quote } from "../common/text.js";
import {
  bareLengths,
  defaultChannelName,
  elapsed,
  followEachOther,
  packChannel,
  type RawCurve,
  timeRange,
} from "../data/channels.js";
import { type Channel, curveAt, type Dataset, type Target } from "../data/dataset.js";
import { checkLimit } from "../data/limits.js";
import { findNamed } from "../data/names.js";
import { isNumber } from "../data/numbers.js";
import type { DataSource, Role } from "../data/source.js";
import { readingTask, withTask } from "../data/targets.js";
import { applyPlan } from "./apply/apply.js";
import type { Input } from "./formats/input.js";
import { inferOneCase } from "./infer/one-case.js";
import type { ReadOptions } from "./options.js";
import { reportReading } from "./progress.js";
import { openTable, savingOf } from "./saving.js";
import { numberAt } from "./table/field.js";
import type { Table } from "./table/table.js";
import { namesTarget } from "./vocabulary.js";

export interface Folder {
  name: string;
  files: {
    /** From the folder, with forward slashes. */
    path: string;
    /** Calls `use` while the file is open. */
    open<T>(use: (input: Input) => Promise<T>): Promise<T>;
  }[];
}

/** What one file holds. */
interface FileCase extends Pick<DataSource, "roles" | "reading"> {
  path: string;
  channels: Channel[];
}

/** One case for each file. Its label is the name of the subfolder that it is in. */
export async function readFolder({ name, files }: Folder, options: ReadOptions): Promise<Dataset> {
  if (files.length === 0) throw new InputError(`The folder ${name} holds no data files.`);
  if (options.group)
    throw new OptionError("group", `must name a column of a ${option("targets")} file, for a folder.`);
  checkLimit("cases", files.length, name);
  const cases: FileCase[] = [];
  const each = { ...options, onProgress: undefined };
  for (const { path, open } of files) {
    if (cases.length > 0) await reportReading(options, cases.length / files.length);
    cases.push(readFileCase(await open((input) => openTable(input, each)), path, options));
  }
  return joinFiles(name, cases, options);
}

/** A file that is a single case: a row for each time, or an array whose longer side is time. */
export function readFileCase(table: Table, path: string, options: ReadOptions): FileCase {
  if (table.curves.length > 0 || (table.headerless && table.size === 1)) {
    const channels = table.size === 1 && table.curves.length > 0 ? table.curves : channelsOfArray(table);
    const roles = channels.map(({ name }): Role => ({ name, role: "curve" }));
    return { path, channels, roles, reading: { layout: "folder", ...savingOf(table, options) } };
  }
  const { plan, source, long } = inferOneCase(table, options);
  const { channels } = applyPlan(table, plan, long) as Dataset;
  return { path, channels, roles: source.roles, reading: { ...source.reading, ...savingOf(table, options) } };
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

export function joinFiles(name: string, cases: FileCase[], options: ReadOptions): Dataset {
  const [first] = cases;
  const ranges = cases.map(({ channels }) => timeRange(channels[0]));
  const starts = ranges.map(({ start }) => start);
  const ends = ranges.map(({ end }) => end);
  const consecutive = !options.timeOrigin && !options.schema && followEachOther(starts, ends);
  const curves = first.channels.map((_, c) => joinChannel(name, cases, c, consecutive ? starts : undefined));
  const target = targetOf(name, cases, curves, options);
  const targetChannel = target?.kind === "curve" ? target.channel : undefined;
  const roles = first.roles.map(
    (role): Role => (role.name === targetChannel?.name ? { ...role, role: "target" } : role),
  );
  if (target?.kind === "classes")
    roles.push({ name: target.name, role: "target", detail: "the subfolder's name" });
  const dataset: Dataset = {
    size: cases.length,
    channels: curves.filter((channel) => channel !== targetChannel),
    columns: [],
    target,
    ids: { name: "file", values: cases.map(({ path }) => path) },
    source: {
      name,
      format: `folder of ${counted(cases.length, "file")}`,
      reading: { ...first.reading, timeOrigin: consecutive ? "case" : first.reading.timeOrigin },
      roles,
      notes: [],
    },
  };
  return withTask(dataset, readingTask(options));
}

/** Channel `c` of the first file, from every file. */
function joinChannel(name: string, cases: FileCase[], c: number, origins?: number[]): Channel {
  const { channels } = cases[0];
  const { name: channelName, unnamed, clock, positional } = channels[c];
  const holdings = (i: number): string =>
    `${cases[i].path} has ${listNames(cases[i].channels)}${cases[i].channels[0].positional ? " and no time" : ""}`;
  const curves = cases.map(({ channels: own }, i): RawCurve => {
    const match = unnamed ? own[c] : findNamed(own, channelName);
    if (!match || own.length !== channels.length || match.positional !== positional) {
      throw new InputError(
        `The files of ${name} must have the same columns, but ${holdings(0)} and ${holdings(i)}.`,
      );
    }
    const { times, values } = curveAt(positional ? { ...match, length: bareLengths(match) } : match, 0);
    if (positional) return { values };
    return { times: origins ? times.map((time) => elapsed(time, origins[i])) : times, values };
  });
  return { ...packChannel(channelName, curves, (i) => cases[i].path), unnamed, clock };
}

function targetOf(
  name: string,
  cases: FileCase[],
  curves: Channel[],
  { target, schema }: ReadOptions,
): Target | undefined {
  if (target === false) return undefined;
  const trained = schema?.target;
  const wanted = target?.toString() ?? (trained?.kind === "curve" ? trained.channel.name : undefined);
  const channel = wanted === undefined ? undefined : findNamed(curves, wanted);
  if (channel) return { kind: "curve", channel };
  if (target && !namesTarget(`${target}`)) {
    throw new OptionError(
      "target",
      `names ${quote(`${target}`)}, but the files of ${name} have only ${listNames(curves)}. ` +
        `Labels come from the subfolders' names, or from ${option("targets")}.`,
    );
  }
  const values = cases.map(({ path }) => (path.includes("/") ? path.split("/")[0].normalize() : null));
  const isLabel = (label: string | null): boolean =>
    label !== null && (trained?.kind !== "numbers" || isNumber(label));
  return values.some(isLabel) ? { kind: "classes", name: "label", values } : undefined;
}
