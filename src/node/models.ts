import { fromModelFile } from "../model/file.js";
import { Model } from "../model/model.js";
import { readBytes, writeAtomically } from "./files.js";

/** Opens a model file. */
export async function readModel(path: string): Promise<Model> {
  return new Model(fromModelFile(new TextDecoder().decode(await readBytes(path)), `"${path}"`));
}

/** Saves a model. A failure or a kill at any moment leaves an earlier file of that name whole. */
export function writeModel(path: string, model: Model): void {
  writeAtomically(path, `${JSON.stringify(model)}\n`);
}
