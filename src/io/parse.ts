import { InputError } from "../common/errors.js";
import type { Dataset } from "../data/dataset.js";
import { checkReadOptions } from "./check-options.js";
import { type Input, inputOf } from "./formats/input.js";
import type { ReadOptions } from "./options.js";

/** The bytes of a file, or its text. */
export type FileContent = Uint8Array | ArrayBuffer | string;

export interface ParseOptions extends ReadOptions {
  /** The file's name. Its extension tells the format, and messages use it. */
  name?: string;
  /** A second file that holds the targets. */
  targets?: { name?: string; content: FileContent };
}

/** Reads the content of a data file, in Node or in a browser. */
export async function parseDataset(content: FileContent, options: ParseOptions = {}): Promise<Dataset> {
  const { name = "the file", targets, ...rest } = options;
  const checked = checkReadOptions(rest);
  const { casesOf, readData } = await import("./read.js");
  const second = targets && toInput(targets.name ?? "the targets file", targets.content);
  return casesOf(await readData(toInput(name, content), second, checked));
}

function toInput(name: string, content: FileContent): Input {
  // The byte-order mark outranks any encoding that was named for the other file.
  if (typeof content === "string")
    return inputOf(name, new TextEncoder().encode(content.replace(/^\ufeff?/, "\ufeff")));
  if (ArrayBuffer.isView(content))
    return inputOf(name, new Uint8Array(content.buffer, content.byteOffset, content.byteLength));
  if (content instanceof ArrayBuffer) return inputOf(name, new Uint8Array(content));
  throw new InputError("The content of a file must be a Uint8Array, an ArrayBuffer or a string.");
}
