import { InputError, OptionError } from "../common/errors.js";
import { conform } from "./conform.js";
import type { Dataset } from "./dataset.js";
import { readTable } from "./formats/formats.js";
import type { Input } from "./formats/input.js";
import { chooseLayout } from "./layouts/choose.js";
import { readColumns } from "./layouts/columns.js";
import { type FolderFile, readFolder } from "./layouts/folder.js";
import { isRecording, LongFile, readLong } from "./layouts/long.js";
import { type Recording, readRecording } from "./layouts/recording.js";
import { Roles } from "./layouts/roles.js";
import { takeNamedTarget } from "./layouts/target.js";
import { joinTargets } from "./layouts/target-file.js";
import { readWide } from "./layouts/wide.js";
import { checkLimits } from "./limits.js";
import type { ReadOptions } from "./options.js";

export interface Folder {
  name: string;
  files: FolderFile[];
}

/** Reads a file or folder, with its targets from a second file if one is given. */
export async function readData(
  data: Input | Folder,
  targets: Input | undefined,
  options: ReadOptions,
): Promise<Dataset | Recording> {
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
    "files" in data
      ? await readFolder(data.name, data.files, own)
      : await readFile(data, own, targets !== undefined);
  if ("units" in read) {
    if (targets)
      throw new OptionError("targets", "cannot be given for a long recording, which holds its own.");
    return read;
  }
  const dataset = checkLimits(targets ? await withTargets(read, targets, options) : read);
  return options.schema ? conform(dataset, options.schema) : dataset;
}

/** The cases of a file. A recording has none until it is cut into windows. */
export function casesOf(read: Dataset | Recording): Dataset {
  if (!("units" in read)) return read;
  throw new OptionError(
    "window",
    `is needed, because ${read.units.source?.name} is a long recording: say how many rows make one case. ` +
      "If each row is a case of its own, give --layout table; if each column is, give --targets.",
  );
}

async function readFile(
  input: Input,
  options: ReadOptions,
  targetsApart: boolean,
): Promise<Dataset | Recording> {
  const roles = new Roles(await readTable(input, options), options);
  takeNamedTarget(roles);
  const { layout, stacked } = chooseLayout(roles);
  if (layout === "table" || layout === "wide") return readWide(roles);
  if (layout === "columns" || (targetsApart && roles.ids.length === 0 && !options.layout))
    return readColumns(roles);
  const file = await LongFile.of(roles, stacked);
  return layout === "recording" || isRecording(file) ? readRecording(file) : readLong(file);
}

async function withTargets(
  dataset: Dataset,
  targets: Input,
  { encoding, ...options }: ReadOptions,
): Promise<Dataset> {
  const read = (header?: number): ReturnType<typeof readTable> =>
    readTable(targets, { encoding, header, layout: "table", target: options.target, task: options.task });
  let table = await read();
  // A list of words has no telling header: its first row is data if that completes the cases.
  const ids = new Set(
    dataset.ids?.values.flatMap((id) => [id, id.replace(/^.*\/|\.\w+$/g, ""), id.replace(/^.*\//, "")]),
  );
  if (
    !table.headerless &&
    (table.fields.some(({ name }) => ids.has(name)) ||
      (table.fields.length === 1 && table.size === dataset.size - 1))
  ) {
    table = await read(0);
  }
  if (table.curves.length > 0)
    throw new InputError(`${targets.name} must be a table of targets, but holds curves.`);
  return joinTargets(dataset, table, options);
}
