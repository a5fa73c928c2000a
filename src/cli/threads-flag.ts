import { Option } from "commander";
import * as v from "valibot";
import { parseOptions, wholeNumber } from "../common/options.js";
import type { ThreadOptions } from "../model/options.js";

import { toNumber } from "./arguments.js";

/** For the commands that apply a model. */
export function threadsFlag(): Option {
  return new Option(
    "--threads <count>",
    "the most threads to use (default: one for each core, up to 8)",
  ).argParser(toNumber);
}

export function threadOptions({ threads }: { threads?: number }): ThreadOptions {
  return parseOptions(v.object({ threads: v.optional(wholeNumber(1, 1024)) }), { threads });
}
