import { InputError, OptionError, option } from "../common/errors.js";
import { quote } from "../common/text.js";
import type { Dataset, Recording } from "../data/dataset.js";
import { checkLimits } from "../data/limits.js";
import { findNamed } from "../data/names.js";
import type { Schema } from "../data/schema.js";
import { checkWindowOptions } from "../data/windows/plan.js";
import { windowsOf } from "../data/windows/recordings.js";
import { asksForWindows } from "../data/windows/windowing.js";
import { applyPlan } from "./apply/apply.js";
import type { FileRecording } from "./apply/long.js";
import { conform, conformRecording, rereaders } from "./conform.js";
import { recordingWithoutFills, withoutFills } from "./fills.js";
import { type Folder, joinFiles, readFileCase, readFolder } from "./folder.js";
import type { Input } from "./formats/input.js";
import { inferPlan } from "./infer/infer.js";
import { isOneCase } from "./infer/one-case.js";
import type { ReadOptions } from "./options.js";
import { reportReading } from "./progress.js";
import { recordingOf } from "./recordings.js";
import { openTable, savingOf } from "./saving.js";
import { isDatedInput } from "./table/dates.js";
import type { Table } from "./table/table.js";
import { joinRowLabels, joinTargets, readTargetTable } from "./target-file.js";

/** With a second file, these options are that file's. */
const NO_TARGET = {
  target: false,
  task: undefined,
  group: undefined,
  numeric: undefined,
  categorical: undefined,
} as const;

/** Reads a file or folder, with its targets from a second file if one is given. */
export async function readData(
  data: Input | Folder,
  targets: Input | undefined,
  given: ReadOptions,
): Promise<Dataset | Recording> {
  const options = withImplied(given, "files" in data);
  const own = targets ? { ...options, ...NO_TARGET } : options;
  await reportReading(options, 0);
  const table = "files" in data ? undefined : await openTable(data, own);
  const read = table ? readFile(table, own, Boolean(targets)) : await readFolder(data as Folder, own);
  const complete = async (cases: Dataset | Recording): Promise<Dataset | Recording> => {
    if (targets && options.remainingLife)
      throw new OptionError(
        "remainingLife",
        `says that every unit failed at its last row, so leave out ${option("targets")}.`,
      );
    if (targets && table && "units" in cases && options.schema && !options.schema.target)
      return finish(await joinRowLabels(cases as FileRecording, table, targets, options), undefined, options);
    if (targets && "units" in cases && !options.schema?.windowing?.remainingLife)
      throw new OptionError("targets", "cannot be given for a long recording, which holds its own.");
    const second =
      targets && (await readTargetTable("units" in cases ? cases.units : cases, targets, options));
    const result = finish(cases, second, options);
    if (table && !options.schema && !("units" in result))
      rereaders.set(result, rereader(table, second, options));
    return result;
  };
  const result = await complete(read).catch((error) => {
    // A first column that only rises may be an axis or number the rows. The targets tell which.
    const guessed = "source" in read && read.source?.reading.layout === "columns" && !options.layout;
    if (!table || !targets || !guessed || options.schema || !(error instanceof InputError)) throw error;
    const byRows = async (): Promise<Dataset | Recording> => complete(readFile(table, own, false));
    return byRows().catch(() => Promise.reject(error));
  });
  await reportReading(options, 1);
  return result;
}

/** Reads the same tables by a model's plan. It keeps nothing else alive, such as the file's bytes. */
function rereader(table: Table, second: Table | undefined, given: ReadOptions): (schema: Schema) => Dataset {
  return (schema) => {
    const options = withImplied({ ...given, schema }, false);
    const read = readFile(table, second ? { ...options, ...NO_TARGET } : options, Boolean(second));
    return casesOf(finish(read, second, options));
  };
}

/** Joins any targets, and then matches the cases to the schema or cuts them into windows. */
function finish(
  read: Dataset | Recording,
  targets: Table | undefined,
  options: ReadOptions,
): Dataset | Recording {
  const { schema } = options;
  if ("units" in read) {
    const recording = recordingWithoutFills(
      targets ? { ...read, units: joinTargets(read.units, targets, options) } : read,
      schema,
    );
    if (schema?.windowing) return conformRecording(recording, schema, Boolean(options.remainingLife));
    return asksForWindows(options) ? windowsOf(recording, options) : recording;
  }
  const dataset = withoutFills(checkLimits(targets ? joinTargets(read, targets, options) : read), schema);
  if (schema && options.remainingLife) return conformRecording(recordingOf(dataset), schema, true);
  if (schema) return conform(dataset, schema);
  return asksForWindows(options) ? windowsOf(recordingOf(dataset), options) : dataset;
}

/** A window or a horizon implies the layout "recording". A model's input stays one, even if it is named as the target. */
function withImplied(options: ReadOptions, isFolder: boolean): ReadOptions {
  const { layout, target, schema } = options;
  checkWindowOptions(options);
  const inputs = schema ? [...schema.channels, ...schema.columns] : [];
  const input = [target || []]
    .flat()
    .find((name) => findNamed(inputs, name) ?? findNamed(inputs, `column ${name}`));
  if (input !== undefined && !schema?.target) {
    throw new OptionError(
      "target",
      `names ${quote(input)}, which the detector takes as an input. Train it with ${option("target", input)}, so that it cannot see its labels.`,
    );
  }
  return {
    ...options,
    target: input === undefined ? target : undefined,
    layout: layout ?? (asksForWindows(options) && !isFolder ? "recording" : undefined),
  };
}

/** The cases of a file. A recording has none until it is cut into windows. */
export function casesOf(read: Dataset | Recording): Dataset {
  if (!("units" in read)) return read;
  throw new OptionError(
    "window",
    `is needed, because ${read.units.source?.name} is a long recording: say how many rows make one case, or give ${option("horizon")} to forecast. ` +
      `If it is not, give ${option("layout")}: table or wide if each row is a case, long if each id is, columns if each column is.`,
  );
}

function readFile(table: Table, options: ReadOptions, targetsApart: boolean): Dataset | Recording {
  const { name } = table;
  if (options.schema && isOneCase(table, options.schema)) {
    const unlabelled = { ...options, target: false as const };
    return joinFiles(name, [readFileCase(table, name, unlabelled)], unlabelled);
  }
  const { plan, source, long } = inferPlan(table, options, targetsApart);
  const read = applyPlan(table, plan, long);
  const dateOrder =
    source.reading.dateOrder ?? plan.inputs.filter(isDatedInput).find((one) => one.dateOrder)?.dateOrder;
  // The table's notes grow again if it is read a second time.
  const own = {
    ...source,
    reading: { ...source.reading, dateOrder, ...savingOf(table, options) },
    notes: [...source.notes],
  };
  return "units" in read ? { ...read, units: { ...read.units, source: own } } : { ...read, source: own };
}
