import * as v from "valibot";
import { callback, numberWhere, parseOptions } from "../common/options.js";
import { isList } from "../io/memory-curves.js";
import { rowEntries } from "../io/stream/check-options.js";
import type { EvaluateOptions } from "../tasks/task.js";
import type { BatchOptions, StreamOptions } from "./options.js";

export const levelSchema: v.GenericSchema<number, number> = numberWhere(
  (n) => n > 0 && n < 1,
  "between 0 and 1",
);

const level = v.optional(levelSchema);
const times = v.optional(
  v.custom<ArrayLike<number>>(
    (list) => isList(list) && list.length > 0 && Array.from(list).every(Number.isFinite),
    "a list of finite numbers",
  ),
);
const quantiles = v.optional(
  v.pipe(
    v.array(levelSchema, "a list of numbers between 0 and 1"),
    v.check((list) => new Set(list).size === list.length, "a list without repeats"),
  ),
);
const onWarning = v.optional(callback<(message: string) => void>());
const latest = v.optional(v.boolean("true or false"));
const label = v.nullable(v.union([v.string(), v.number(), v.boolean()], "a label"));
const healthy = v.optional(v.pipe(v.array(label, "a list of labels"), v.minLength(1, "a list of labels")));

const OPTIONS = {
  predict: v.strictObject({ times, latest, onWarning }),
  predictInDetail: v.strictObject({ times, level, quantiles, latest, onWarning }),
  forecast: v.strictObject({ level, quantiles, onWarning }),
  stream: v.strictObject({ times, level, quantiles, onWarning, ...rowEntries }),
  evaluate: v.strictObject({ level, healthy, onWarning }),
  weightFunctions: v.strictObject({ times }),
};

/** The options of one of a model's methods. A call without any pays nothing for the check. */
export function checkOptions(
  method: keyof typeof OPTIONS,
  options: unknown,
): BatchOptions & StreamOptions & EvaluateOptions {
  return options === undefined ? {} : parseOptions(OPTIONS[method], options);
}
