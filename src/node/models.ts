import { fromModelFile } from "../model/file.js";
import { Model } from "../model/model.js";
import type { TaskName } from "../tasks/tasks.js";
import { readBytes, writeAtomically } from "./files.js";

/** Opens a model file. */
export async function readModel<Name extends TaskName = TaskName>(
  path: string,
  task?: Name,
): Promise<Model<Name>> {
  return new Model(fromModelFile(new TextDecoder().decode(await readBytes(path)), `"${path}"`, task));
}

/** Saves a model. A failure or a kill at any moment leaves an earlier file of that name whole. */
export function writeModel(path: string, model: Model): void {
  writeAtomically(path, `${JSON.stringify(model)}\n`);
}
