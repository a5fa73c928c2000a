import { OptionError } from "../common/errors.js";
import { SHORTEST_CURVE } from "../data/channels.js";
import type { Dataset } from "../data/dataset.js";
import { checkLimits } from "../data/limits.js";
import type { Recording } from "../data/recording.js";
import type { Schema } from "../data/schema.js";
import { checkWindowOptions } from "../data/windows/plan.js";
import { conform, conformRecording } from "./conform.js";
import { readTable } from "./formats/formats.js";
import type { Input } from "./formats/input.js";
import { chooseLayout } from "./infer/choose.js";
import { readColumns } from "./infer/columns.js";
import { type Folder, readFolder } from "./infer/folder.js";
import { isRecording, readLong } from "./infer/long.js";
import { LongFile } from "./infer/long-file.js";
import { readRecording } from "./infer/recording.js";
import { Roles } from "./infer/roles.js";
import { takeNamedTarget } from "./infer/target.js";
import { joinTargets } from "./infer/target-file.js";
import { readWide } from "./infer/wide.js";
import type { ReadOptions } from "./options.js";
import { recordingOf, windowsOf } from "./recordings.js";
import type { Table } from "./table/table.js";

/** Reads a file or folder, with its targets from a second file if one is given. */
export async function readData(
  data: Input | Folder,
  targets: Input | undefined,
  given: ReadOptions,
): Promise<Dataset | Recording> {
  const options = forLayouts(given, "files" in data);
  // With a second file, the options about the target and what stands beside it are that file's.
  const own = targets
    ? {
        ...options,
        target: false as const,
        task: undefined,
        group: undefined,
        numeric: undefined,
        categorical: undefined,
      }
    : options;
  const read =
    "files" in data ? await readFolder(data, own) : await readFile(data, own, targets !== undefined);
  if ("units" in read) {
    if (targets)
      throw new OptionError("targets", "cannot be given for a long recording, which holds its own.");
    if (options.schema?.windowing) return conformRecording(read, options.schema);
    return options.window === undefined ? read : windowsOf(read, options);
  }
  const dataset = checkLimits(targets ? await joinTargets(read, targets, options) : read);
  if (options.schema) return conform(dataset, options.schema);
  return options.window === undefined ? dataset : windowsOf(recordingOf(dataset), options);
}

/** A window makes a file a recording, a horizon makes its target numbers, and novelty says nothing of it. */
function forLayouts(options: ReadOptions, isFolder: boolean): ReadOptions {
  const { window, horizon, layout, task } = options;
  checkWindowOptions(options);
  const forecasts = horizon !== undefined;
  return {
    ...options,
    layout: layout ?? (window === undefined || isFolder ? undefined : "recording"),
    task: task === "novelty" ? undefined : (task ?? (forecasts ? "regress" : undefined)),
  };
}

/** The cases of a file. A recording has none until it is cut into windows. */
export function casesOf(read: Dataset | Recording): Dataset {
  if (!("units" in read)) return read;
  throw new OptionError(
    "window",
    `is needed, because ${read.units.source?.name} is a long recording: say how many rows make one case. ` +
      "If it is not, give --layout: table or wide if each row is a case, long if each id is, columns if each column is.",
  );
}

async function readFile(
  input: Input,
  options: ReadOptions,
  targetsApart: boolean,
): Promise<Dataset | Recording> {
  const table = await readTable(input, options);
  const { schema } = options;
  if (schema && isOneCase(table, schema)) {
    const file = { path: input.name, open: <T>(use: (input: Input) => Promise<T>): Promise<T> => use(input) };
    return readFolder({ name: input.name, files: [file] }, { ...options, target: false });
  }
  const roles = new Roles(table, options);
  takeNamedTarget(roles);
  const { layout, stacked } = chooseLayout(roles, targetsApart);
  if (layout === "table" || layout === "wide") return readWide(roles);
  if (layout === "columns") return readColumns(roles);
  const file = await LongFile.of(roles, stacked);
  return layout === "recording" || isRecording(file) ? readRecording(file) : readLong(file);
}

/** A model of curves alone may be given one as an instrument writes it: no header, and a row for each reading. */
function isOneCase(
  { headerless, fields, curves, size }: Table,
  { channels, columns, windowing, reading }: Schema,
): boolean {
  if (!headerless || fields.length > channels.length + 1) return false;
  if (reading?.layout === "folder") return true;
  return (
    channels.length > 0 &&
    columns.length === 0 &&
    !windowing &&
    curves.length === 0 &&
    size >= SHORTEST_CURVE &&
    (channels[0].grid?.length ?? SHORTEST_CURVE) > fields.length
  );
}
