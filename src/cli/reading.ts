import { type Command, Option } from "commander";
import { printable } from "../common/printable.js";
import type { Dataset } from "../data/dataset.js";
import { describeDataset, summaryInWords } from "../data/describe.js";
import { FORMATS } from "../io/formats/formats.js";
import type { FileOptions } from "../node/data-files.js";
import { toNumber } from "./arguments.js";

/** Names may hold commas, so the reader splits them, once it knows the columns. */
function toNames(text: string, earlier: string[] | false = []): string[] {
  return [...(earlier || []), text];
}

/** Flags that say what each column is. A model stores these roles. */
const ROLE_FLAGS = [
  new Option("--target <columns>", "what to predict: a column, several, or a curve").argParser(toNames),
  new Option(
    "--remaining-life [cap]",
    "every unit ran until it failed: the target is the time that it has left, up to a cap",
  ).argParser(toNumber),
  new Option(
    "--task <task>",
    "classify, regress, forecast, or novelty for a fault detector trained on healthy data",
  ),
  new Option("--window <length>", "cut a long recording into cases: rows, or a duration such as 6h"),
  new Option("--step <length>", "how far each window lies after the last (default: 1 row)"),
  new Option("--horizon <length>", "forecast the target this far ahead: rows, or a duration such as 7d"),
  new Option(
    "--season <rows>",
    "the length of a cycle, several such as 24,168, or 1 for none (default: found)",
  ).argParser((text, earlier: number[] = []) => [...earlier, ...text.split(",").map(toNumber)]),
  new Option(
    "--known <columns>",
    "inputs whose next values are known (default: those filled in past the target)",
  ).argParser(toNames),
  new Option("--no-known", "no input is known in advance"),
  new Option("--absent <meaning>", "zero or gap: what a period without a row means in a series of counts"),
  new Option(
    "--sum [period]",
    "add up the rows that share a time, or an hour, day, week, month, quarter or year",
  ),
  new Option("--ignore <columns>", "columns or curves to leave out").argParser(toNames),
  new Option("--group <column>", "cases with the same value stay on one side of every split"),
  new Option("--numeric <columns>", "take these as plain inputs that hold numbers").argParser(toNames),
  new Option("--categorical <columns>", "take these as plain inputs that hold categories").argParser(toNames),
];

/** Flags that say how one file is laid out. */
const FILE_FLAGS = [
  new Option("--id <columns>", "the column that names each case").argParser(toNames),
  new Option("--time <column>", "the column that holds the times or the axis"),
  new Option("--no-target", "the file holds no target"),
  new Option("--targets <file>", "a second file that holds the targets"),
  new Option("--layout <layout>", "table, wide, long, columns or recording"),
  new Option("--channel <column>", "in a long file, the column that names each reading's channel"),
  new Option("--value <column>", "in a long file, the column that holds those readings"),
  new Option("--time-origin <origin>", "case (times count from each case's start) or shared"),
];

/** Flags that say how it was saved. */
const SAVING_FLAGS = [
  new Option("--format <format>", FORMATS.map(({ name }) => name).join(", ")),
  new Option("--header <line>", "the line of the column names, or 0 for none").argParser(toNumber),
  new Option("--delimiter <character>", "what separates cells, such as ; or tab"),
  new Option("--decimal <mark>", "the decimal mark: . or ,"),
  new Option("--missing <values>", "more ways to write a missing value, such as -999,unavailable").argParser(
    toNames,
  ),
  new Option("--no-missing", "every number is a reading, even one that looks like a fill value"),
  new Option("--date-order <order>", "dmy or mdy, for dates such as 01/02/2024"),
  new Option("--encoding <name>", "the text encoding, such as windows-1252 (default: UTF-8)"),
  new Option("--sheet <name>", "the sheet of a workbook"),
];

/** Adds the flags for reading data. A command that applies a model takes the roles from the model. */
export function addReadingFlags(command: Command, use: "training" | "applying"): Command {
  const flags = [
    ...(use === "training" ? ROLE_FLAGS : ROLE_FLAGS.slice(0, 2)),
    ...FILE_FLAGS,
    ...SAVING_FLAGS,
  ];
  for (const flag of flags) command.addOption(flag.helpGroup("Reading the data:"));
  return command;
}

function pick(values: object, flags: Option[]): FileOptions {
  const names = new Set(flags.map((flag) => flag.attributeName()));
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.has(name)));
}

/** The reading options among a command's flags. */
export function readingOptions(values: object): FileOptions {
  return pick(values, [...ROLE_FLAGS, ...FILE_FLAGS, ...SAVING_FLAGS]);
}

/** The reading options that also hold for a test file, whose roles come from the model's schema. */
export function sharedOptions(values: object): FileOptions {
  return pick(values, [
    ...SAVING_FLAGS,
    ...FILE_FLAGS.filter(({ long }) => long === "--targets" || long === "--layout"),
  ]);
}

/** Says on standard error what was read, in a line or two and any notes. */
export function printReading(dataset: Dataset): void {
  for (const line of summaryInWords(describeDataset(dataset))) process.stderr.write(`${printable(line)}\n`);
}
