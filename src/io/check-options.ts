import * as v from "valibot";
import { callback, oneOf, parseOptions, wholeNumber } from "../common/options.js";
import type { Progress } from "../common/progress.js";
import { schemaFormat } from "../data/schema-format.js";
import { LAYOUTS } from "../data/source.js";
import { TASKS } from "../data/targets.js";
import { windowEntries } from "../data/windows/plan.js";
import { FORMATS } from "./formats/formats.js";
import type { ReadOptions } from "./options.js";
import { names, rowEntries, text } from "./stream/check-options.js";

const readOptions = v.strictObject({
  target: v.optional(v.union([names, v.literal(false)], "a column name, an array of them or false")),
  task: v.optional(oneOf(TASKS)),
  group: text,
  ignore: v.optional(names),
  numeric: v.optional(names),
  categorical: v.optional(names),
  layout: v.optional(oneOf(LAYOUTS)),
  timeOrigin: v.optional(oneOf(["case", "shared"])),
  format: v.optional(oneOf(FORMATS.map(({ name }) => name))),
  header: v.optional(wholeNumber(0)),
  delimiter: v.optional(v.pipe(v.string("a string"), v.regex(/^[^"\r\n]+$/, "a character such as ; or tab"))),
  ...rowEntries,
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
