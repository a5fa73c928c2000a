import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import * as v from "valibot";
import { InputError, messageOf, OptionError } from "../common/errors.js";
import { parseOptions } from "../common/options.js";
import { spaceSchema } from "../optimize/option-schemas.js";
import { SearchSpace, type Space } from "../optimize/space.js";
import { readBytes } from "./files.js";

/** Reads and checks a JSON file of named parameters. */
export async function readSpace(path: string): Promise<Space> {
  const json = parseJson(legacyHookDecode(await readBytes(path)), path);
  try {
    const { space } = parseOptions(v.object({ space: spaceSchema }), { space: json });
    new SearchSpace({ space });
    return space;
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    const field = error.option.slice("space.".length);
    throw new InputError(`In "${path}", ${field ? `"${field}"` : "the space"} ${error.problem}`);
  }
}

function parseJson(text: string, path: string): unknown {
  if (text.includes("\uFFFD")) throw new InputError(`"${path}" is not UTF-8 text. Save it as UTF-8.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const problem = messageOf(error)
      .replace(/at position (\d+).*/, (_, at) => `on line ${text.slice(0, Number(at)).split("\n").length}`)
      .replace(/\s+/g, " ");
    throw new InputError(
      `"${path}" is not JSON: ${problem}. A space file reads { "rate": { "min": 0.01, "max": 1 } }.`,
    );
  }
}
