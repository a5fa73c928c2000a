import { randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { InputError, messageOf } from "../common/errors.js";
import { isClosedPipe, writeAll } from "./descriptors.js";

/** A folder of open files by number, and the process that has them open, where its name says. */
const DESCRIPTOR_FOLDER = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd$/;

/** Where a write to some path lands. */
interface Destination {
  /** With every link followed. The file need not exist. */
  path: string;
  /** A device, a pipe or an open file such as /dev/stdout, which is added to and never replaced. */
  isStream: boolean;
  /** Set if this process has it open already. */
  descriptor?: number;
}

/** Errors of `spawn` and of streams have only a code in their message. */
const REASONS: Record<string, string> = {
  ENOENT: "no such file or directory",
  EACCES: "permission denied",
  E2BIG: "argument list too long",
  EIO: "i/o error",
};

/** Why a system call failed, in the system's words. Deno and Bun lack `util.getSystemErrorMap`. */
export function reasonOf(error: unknown): string {
  const message = messageOf(error);
  const { code = "" } = error as NodeJS.ErrnoException;
  return /^E[A-Z0-9]+: ([^,]+)/.exec(message)?.[1] ?? REASONS[code] ?? message;
}

/** A file system failure as one sentence that names the path. */
export function fileError(verb: "read" | "write", path: string, error: unknown): InputError {
  return new InputError(`Cannot ${verb} "${path}": ${reasonOf(error)}.`, { cause: error });
}

export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/**
 * Writes all of `content`, or throws. A failure or a kill at any moment leaves an earlier file whole.
 * A stream, such as /dev/stdout, is added to.
 */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  writingTo(path, (destination) => (destination.isStream ? append : replace)(destination, content));
}

/** Adds all of `content` to the end of a file or a stream, or throws. */
export function appendTo(path: string, content: string | Uint8Array): void {
  writingTo(path, (destination) => append(destination, content));
}

/** Whether an output is a device, a pipe or an open file such as /dev/stdout. */
export function isStream(path: string): boolean {
  return writingTo(path, (destination) => destination.isStream);
}

export function isStandardOutput(path: string): boolean {
  return writingTo(path, (destination) => destination.descriptor === 1);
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
    writingTo(output, checkWritable);
    taken.push(output);
  }
}

function writingTo<T>(path: string, work: (destination: Destination) => T): T {
  try {
    return work(destinationOf(path));
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** Follows links one by one: `realpath` fails on a dangling link, and passes through an open file's number. */
export function destinationOf(path: string): Destination {
  // This throws on a loop of links. A final slash asks for a folder, so one must be there.
  const status = statSync(path, { throwIfNoEntry: path.endsWith(sep) });
  const folder = realpathSync.native(dirname(path));
  const real = join(folder, basename(path));
  const open = DESCRIPTOR_FOLDER.exec(folder);
  if (open) {
    const isOurs = status !== undefined && Number(open[1] ?? process.pid) === process.pid;
    return { path: real, isStream: true, descriptor: isOurs ? Number(basename(path)) : undefined };
  }
  if (!lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink()) {
    return { path: real, isStream: status?.isFile() === false };
  }
  const target = readlinkSync(real);
  // `join` would cancel a ".." against the name before it, which may be a link.
  return destinationOf(isAbsolute(target) ? target : folder + sep + target);
}

function checkWritable({ path, isStream, descriptor }: Destination): void {
  if (descriptor !== undefined) return;
  if (isStream || statusOf(path)) accessSync(path, constants.W_OK);
  if (!isStream) accessSync(dirname(path), constants.W_OK);
}

function append({ path, descriptor }: Destination, content: string | Uint8Array): void {
  // Opened again, a redirected file would have a second position, and later output would overwrite this.
  const file = descriptor ?? openSync(path, "a");
  try {
    writeAll(file, content);
  } catch (error) {
    // The reader of standard output or error may leave early, and the other outputs are still wanted.
    if (!isClosedPipe(error) || (descriptor !== 1 && descriptor !== 2)) throw error;
  } finally {
    if (descriptor === undefined) closeSync(file);
  }
}

function replace({ path }: Destination, content: string | Uint8Array): void {
  const earlier = statusOf(path);
  const temporary = join(dirname(path), `.curveswarm-${randomUUID()}.tmp`);
  const file = openSync(temporary, "wx", earlier?.mode);
  try {
    try {
      if (earlier) copyPermissions(earlier, file);
      writeAll(file, content);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function copyPermissions({ uid, gid, mode }: Stats, file: number): void {
  const steps = [
    () => fchownSync(file, -1, gid),
    () => fchownSync(file, uid, -1),
    () => fchmodSync(file, mode),
  ];
  for (const step of steps) {
    try {
      step();
    } catch {
      // Only root may give a file away, and some file systems have neither owners nor modes.
    }
  }
}

function sameFile(a: string, b: string): boolean {
  const [first, second] = [statusOf(a), statusOf(b)];
  if (first) return first.dev === second?.dev && first.ino === second.ino;
  try {
    return destinationOf(a).path === destinationOf(b).path;
  } catch {
    return resolve(a) === resolve(b);
  }
}

export function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
