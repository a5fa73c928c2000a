/** How a file was saved: what the user says of it, and what a model remembers for later files. */

import { OptionError } from "../common/errors.js";
import { MissingValues } from "../data/missing.js";
import type { ReadPlan } from "../data/source.js";
import { EncodingError } from "./formats/encoding-error.js";
import { readTable } from "./formats/formats.js";
import type { Input } from "./formats/input.js";
import { missingOf } from "./missing-option.js";
import type { ReadOptions } from "./options.js";
import { clearGaps } from "./table/gaps.js";
import type { Table } from "./table/table.js";

/** Reads a file into a table whose missing cells are empty. */
export async function openTable(
  input: Input,
  options: ReadOptions,
  trained = options.schema?.reading,
): Promise<Table> {
  const table = await readAsTrained(input, options, trained);
  clearGaps(table, new MissingValues(missingOf(options, trained)), options);
  return table;
}

/** The training file's sheet counts if this file has it, and its encoding if this file is not UTF-8. */
async function readAsTrained(input: Input, options: ReadOptions, trained?: ReadPlan): Promise<Table> {
  try {
    return await readTable(input, { ...options, sheet: options.sheet ?? trained?.sheet });
  } catch (error) {
    if (error instanceof EncodingError && trained?.encoding && !options.encoding)
      return readTable(input, { ...options, encoding: trained.encoding });
    if (error instanceof OptionError && error.option === "sheet" && trained?.sheet && !options.sheet)
      return readTable(input, options);
    throw error;
  }
}

/** What a model is to remember of how `table` was read. */
export function savingOf(table: Table, options: ReadOptions): Partial<ReadPlan> {
  const { encoding, header, decimal, sheet } = options;
  const delimiter = (options.delimiter ?? decimal) ? table.delimiter : undefined;
  const saving = { encoding, header, delimiter, decimal, sheet, missing: missingOf(options) };
  return Object.fromEntries(Object.entries(saving).filter(([, value]) => value !== undefined));
}
