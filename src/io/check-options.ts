import * as v from "valibot";
import { callback, finite, oneOf, parseOptions, wholeNumber } from "../common/options.js";
import type { Progress } from "../common/progress.js";
import { schemaFormat } from "../data/schema-format.js";
import { LAYOUTS } from "../data/source.js";
import { TASKS } from "../data/targets.js";
import { windowEntries } from "../data/windows/plan.js";
import { FORMATS } from "./formats/formats.js";
import type { ReadOptions } from "./options.js";

const text = v.optional(v.string("a string"));
const names = v.union([v.string(), v.array(v.string())], "a column name or an array of them");
const spelling = v.union([v.string(), finite]);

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
  format: v.optional(oneOf(FORMATS.map(({ name }) => name))),
  header: v.optional(wholeNumber(0)),
  delimiter: v.optional(v.pipe(v.string("a string"), v.regex(/^[^"\r\n]+$/, "a character such as ; or tab"))),
  decimal: v.optional(v.picklist([".", ","], '"." or ","')),
  missing: v.optional(
    v.union([spelling, v.array(spelling), v.literal(false)], "a text, a number, an array of them or false"),
  ),
  encoding: text,
  sheet: text,
  ...windowEntries,
  schema: v.optional(schemaFormat),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
  onProgress: v.optional(callback<(progress: Progress) => void>()),
});

export function checkReadOptions(options: unknown): ReadOptions {
  return parseOptions(readOptions, options);
}
