import { InputError, OptionError } from "../../common/errors.js";
import { counted, listNames, quote } from "../../common/text.js";
import { elapsed, followEachOther, packChannel, type RawCurve, timeRange } from "../../data/channels.js";
import { type Channel, curveAt, type Dataset, type Target } from "../../data/dataset.js";
import { checkLimit } from "../../data/limits.js";
import { findNamed } from "../../data/names.js";
import { isNumber } from "../../data/numbers.js";
import type { Role } from "../../data/source.js";
import { withTask } from "../../data/targets.js";
import { readTable } from "../formats/formats.js";
import type { Input } from "../formats/input.js";
import type { ReadOptions } from "../options.js";
import { namesTarget } from "../vocabulary.js";
import { type OneCase, readOneCase } from "./one-case.js";

export interface Folder {
  name: string;
  files: {
    /** From the folder, with forward slashes. */
    path: string;
    /** Calls `use` while the file is open. */
    open<T>(use: (input: Input) => Promise<T>): Promise<T>;
  }[];
}

/** One case for each file. Its label is the name of the subfolder that it is in. */
export async function readFolder(folder: Folder, options: ReadOptions): Promise<Dataset> {
  const { name, files } = folder;
  if (files.length === 0) throw new InputError(`The folder ${name} holds no data files.`);
  if (options.group) throw new OptionError("group", "must name a column of a --targets file, for a folder.");
  checkLimit("cases", files.length, name);
  const cases: OneCase[] = [];
  for (const file of files)
    cases.push(await readOneCase(await file.open((input) => readTable(input, options)), options));

  const [first] = cases;
  const ranges = cases.map(({ channels }) => timeRange(channels[0]));
  const starts = ranges.map(({ start }) => start);
  const inTurn =
    !options.timeOrigin &&
    !options.schema &&
    followEachOther(
      starts,
      ranges.map(({ end }) => end),
    );
  const curves = first.channels.map((_, c) => joinChannel(folder, cases, c, inTurn ? starts : undefined));
  const target = targetOf(folder, curves, options);
  const targetChannel = target?.kind === "curve" ? target.channel : undefined;
  const roles = first.roles.map(
    (role): Role => (role.name === targetChannel?.name ? { ...role, role: "target" } : role),
  );
  if (target?.kind === "classes")
    roles.push({ name: target.name, role: "target", detail: "the subfolder's name" });
  const dataset: Dataset = {
    size: files.length,
    channels: curves.filter((channel) => channel !== targetChannel),
    columns: [],
    target,
    ids: { name: "file", values: files.map(({ path }) => path) },
    source: {
      name,
      format: `folder of ${counted(files.length, "file")}`,
      reading: { ...first.reading, timeOrigin: inTurn ? "case" : first.reading.timeOrigin },
      roles,
      notes: [],
    },
  };
  return withTask(dataset, options.task);
}

/** Channel `c` of the first file, from every file. */
function joinChannel({ name, files }: Folder, cases: OneCase[], c: number, origins?: number[]): Channel {
  const { channels } = cases[0];
  const { name: channelName, unnamed, clock, positional } = channels[c];
  const holdings = (i: number): string =>
    `${files[i].path} has ${listNames(cases[i].channels)}${cases[i].channels[0].positional ? " and no time" : ""}`;
  const curves = cases.map(({ channels: own }, i): RawCurve => {
    const match = unnamed ? own[c] : findNamed(own, channelName);
    if (!match || own.length !== channels.length || match.positional !== positional) {
      throw new InputError(
        `The files of ${name} must have the same columns, but ${holdings(0)} and ${holdings(i)}.`,
      );
    }
    const { times, values } = curveAt(match, 0);
    if (positional) return { values };
    return { times: origins ? times.map((time) => elapsed(time, origins[i])) : times, values };
  });
  return { ...packChannel(channelName, curves, (i) => files[i].path), unnamed, clock };
}

function targetOf(
  { name, files }: Folder,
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
        "Labels come from the subfolders' names, or from --targets.",
    );
  }
  const values = files.map(({ path }) => (path.includes("/") ? path.split("/")[0].normalize() : null));
  const isLabel = (label: string | null): boolean =>
    label !== null && (trained?.kind !== "numbers" || isNumber(label));
  return values.some(isLabel) ? { kind: "classes", name: "label", values } : undefined;
}
