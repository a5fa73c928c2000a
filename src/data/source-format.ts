import * as v from "valibot";
import { finite, wholeNumber } from "../common/options.js";
import { LAYOUTS, type ReadPlan } from "./source.js";

const name = v.optional(v.string());
const names = v.optional(v.array(v.string()));

/** Checks a `ReadPlan` that comes from a file. */
export const readPlanFormat: v.GenericSchema<ReadPlan> = v.object({
  layout: v.picklist([...LAYOUTS, "folder"]),
  id: names,
  group: name,
  ignore: names,
  time: name,
  channel: name,
  value: name,
  timeOrigin: v.optional(v.picklist(["case", "shared"])),
  dateOrder: v.optional(v.picklist(["dmy", "mdy"])),
  encoding: name,
  header: v.optional(wholeNumber(0)),
  delimiter: v.optional(v.pipe(v.string(), v.nonEmpty())),
  decimal: v.optional(v.picklist([".", ","])),
  sheet: name,
  missing: v.optional(v.union([v.array(v.string()), v.literal(false)])),
  fills: v.optional(v.array(v.object({ name: v.string(), values: v.array(finite) }))),
});
