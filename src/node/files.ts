import { accessSync, constants, type Stats, statSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { InputError, messageOf } from "../common/errors.js";

/** A file system failure as one sentence that names the path. */
export function fileError(verb: "read" | "write", path: string, error: unknown): InputError {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return new InputError(`Cannot ${verb} "${path}": ${reason ?? messageOf(error)}.`, { cause: error });
}

export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/** Writes through a temporary file, so that a kill at any moment leaves the earlier file whole. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  // A device or pipe, such as /dev/stdout, must be written to and never replaced.
  const write = statusOf(path)?.isFile() === false ? writeFileSync : writeFileAtomic.sync;
  try {
    write(path, Buffer.from(content));
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/**
 * Refuses, before any work is done, an output that cannot be written or that is the same file as an
 * input or another output, through whatever links or spelling.
 */
export function checkOutputs(outputs: (string | undefined)[], inputs: (string | undefined)[]): void {
  const taken = inputs.filter((path) => path !== undefined);
  for (const output of outputs) {
    if (output === undefined) continue;
    if (output === "-") throw new InputError('An output needs the name of a file, not "-".');
    const clash = taken.find((path) => sameFile(path, output));
    if (clash !== undefined) {
      throw new InputError(`Writing "${output}" would overwrite "${clash}"; choose another name.`);
    }
    if (statusOf(output)?.isDirectory()) throw new InputError(`Cannot write "${output}": it is a folder.`);
    try {
      accessSync(statusOf(output) ? output : dirname(resolve(output)), constants.W_OK);
    } catch (error) {
      throw fileError("write", output, error);
    }
    taken.push(output);
  }
}

function sameFile(a: string, b: string): boolean {
  if (resolve(a) === resolve(b)) return true;
  const [first, second] = [statusOf(a), statusOf(b)];
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
