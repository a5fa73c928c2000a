import * as v from "valibot";
import { oneOf, parseOptions, wholeNumber } from "../common/options.js";
import type { DecimalMark } from "../data/numbers.js";
import type { Schema } from "../data/schema.js";
import { schemaFormat } from "../data/schema-format.js";
import { LAYOUTS, type Layout } from "../data/source.js";
import { TASKS, type Task } from "../data/targets.js";
import { windowEntries } from "../data/windows/options.js";
import type { WindowOptions } from "../data/windows/windowing.js";

const FORMATS = ["csv", "ts", "arff", "npy", "xlsx", "json"] as const;
export type Format = (typeof FORMATS)[number];

/** One column or several: an array, or names joined by commas. A curve's name stands for all its columns. */
export type Names = string | readonly string[];

/** Each option overrides one guess. docs/data.md describes the guesses. */
export interface ReadOptions extends WindowOptions {
  /** What to predict. `false` says that the file holds no target. */
  target?: Names | false;
  task?: Task;
  id?: Names;
  /** The column of times, or a column of dates and one of times of day. */
  time?: Names;
  group?: string;
  ignore?: Names;
  numeric?: Names;
  categorical?: Names;
  layout?: Layout;
  /** In a long file with one reading per row: the columns that hold the channel's name and its reading. */
  channel?: string;
  value?: string;
  /** Whether times count from each case's own start or lie on one shared axis. */
  timeOrigin?: "case" | "shared";
  dateOrder?: "dmy" | "mdy";
  format?: Format;
  /** The line that holds the column names, or 0 if there is none. */
  header?: number;
  delimiter?: string;
  decimal?: DecimalMark;
  /** For text without a byte-order mark. The default is UTF-8. */
  encoding?: string;
  sheet?: string;
  /** A model's schema. Columns then get the roles and kinds that they had in training. */
  schema?: Schema;
}

const text = v.optional(v.string("a string"));
const names = v.union([v.string(), v.array(v.string())], "a column name or an array of them");

const readOptions = v.strictObject({
  target: v.optional(v.union([names, v.literal(false)], "a column name, an array of them or false")),
  task: v.optional(oneOf(TASKS)),
  id: v.optional(names),
  time: v.optional(names),
  group: text,
  ignore: v.optional(names),
  numeric: v.optional(names),
  categorical: v.optional(names),
  layout: v.optional(oneOf(LAYOUTS)),
  channel: text,
  value: text,
  timeOrigin: v.optional(oneOf(["case", "shared"])),
  dateOrder: v.optional(oneOf(["dmy", "mdy"])),
  format: v.optional(oneOf(FORMATS)),
  header: v.optional(wholeNumber(0)),
  delimiter: v.optional(v.pipe(v.string("a string"), v.regex(/^[^"\r\n]+$/, "a character such as ; or tab"))),
  decimal: v.optional(v.picklist([".", ","], '"." or ","')),
  encoding: text,
  sheet: text,
  ...windowEntries,
  schema: v.optional(schemaFormat),
});

export function checkReadOptions(options: unknown): ReadOptions {
  return parseOptions(readOptions, options);
}
