import type { Dataset } from "../data/dataset.js";
import { casesOf } from "../io/read.js";
import { type FileOptions, readPath } from "./data-files.js";

export type { FileOptions };

/** Reads the cases in a file, in a folder of one file for each case, or on standard input ("-"). */
export async function readDataset(path: string, options: FileOptions = {}): Promise<Dataset> {
  return casesOf(await readPath(path, options));
}
