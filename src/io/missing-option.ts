import type { ReadPlan } from "../data/source.js";
import type { ReadOptions } from "./options.js";

/** The spellings of a missing value that the options name, together with a model's. */
export function missingOf({ missing, schema }: ReadOptions, trained = schema?.reading): ReadPlan["missing"] {
  if (missing === undefined || missing === false) return missing ?? trained?.missing;
  const named = [missing].flat().flatMap((spelling) => `${spelling}`.split(","));
  return [...new Set([...(trained?.missing || []), ...named.map((spelling) => spelling.trim())])];
}
