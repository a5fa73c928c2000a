import * as v from "valibot";
import { toExtent } from "./windowing.js";

const extentOption = v.optional(
  v.custom<number | string>(
    (given) => toExtent(given) !== undefined,
    "a number of rows, or a duration such as 90s, 15min, 6h or 7d",
  ),
);

/** Checks `WindowOptions`, as entries of a larger set of options. */
export const windowEntries = { window: extentOption, step: extentOption, horizon: extentOption };
