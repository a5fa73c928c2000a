import * as v from "valibot";
import { finite, oneOf } from "../../common/options.js";

export const text = v.optional(v.string("a string"));
export const names = v.union([v.string(), v.array(v.string())], "a column name or an array of them");
const spelling = v.union([v.string(), finite]);

/** Checks `RowOptions`, as entries of a larger set of options. */
export const rowEntries = {
  id: v.optional(names),
  time: v.optional(names),
  channel: text,
  value: text,
  dateOrder: v.optional(oneOf(["dmy", "mdy"])),
  decimal: v.optional(v.picklist([".", ","], '"." or ","')),
  missing: v.optional(
    v.union([spelling, v.array(spelling), v.literal(false)], "a text, a number, an array of them or false"),
  ),
};
