import { closeSync, createReadStream, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, OptionError } from "../common/errors.js";
import type { Dataset, Recording } from "../data/dataset.js";
import { checkLimit } from "../data/limits.js";
import { checkReadOptions } from "../io/check-options.js";
import type { Folder } from "../io/folder.js";
import { isReadInFolders } from "../io/formats/formats.js";
import type { Input } from "../io/formats/input.js";
import type { ReadOptions } from "../io/options.js";
import { readData } from "../io/read.js";
import { fileError } from "./files.js";

export interface FileOptions extends ReadOptions {
  /** The path of a second file that holds the targets. */
  targets?: string;
}

const NOT_DATA = /^(\.|~\$|__MACOSX$|(readme|licen[cs]e|notes?|notice)(\.|$))/i;

/** Reads a file, a folder, or standard input as "-". A long recording comes back uncut. */
export async function readPath(path: string, options: FileOptions = {}): Promise<Dataset | Recording> {
  if (typeof path !== "string") throw new InputError("The path of the data must be a string.");
  const { targets, ...rest } = options;
  const checked = checkReadOptions(rest);
  if (targets !== undefined && typeof targets !== "string")
    throw new OptionError("targets", "must be the path of a file.");
  const read = (data: Input | Folder): Promise<Dataset | Recording> =>
    targets === undefined
      ? readData(data, undefined, checked)
      : withInput(targets, (second) => readData(data, second, checked));
  if (!isFolder(path)) return withInput(path, read);
  const files = filesIn(path).filter(
    (file) => targets === undefined || resolve(path, file) !== resolve(targets),
  );
  return read({
    name: path,
    files: files.map((file) => ({ path: file, open: (use) => withInput(join(path, file), use) })),
  });
}

/** Every file that reading `path` opens, so that none of them is chosen as an output. */
export function inputPaths(path: string, { targets }: Pick<FileOptions, "targets"> = {}): string[] {
  const files = isFolder(path) ? filesIn(path).map((file) => join(path, file)) : [path];
  return [...files, ...(targets === undefined ? [] : [targets])].map((file) =>
    file === "-" ? "/dev/stdin" : file,
  );
}

function isFolder(path: string): boolean {
  return path !== "-" && attempt(path, () => statSync(path)).isDirectory();
}

function attempt<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/** The data files below a folder, as paths from it, in natural order. */
function filesIn(folder: string): string[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return attempt(folder, () => readdirSync(folder))
    .filter((name) => !NOT_DATA.test(name))
    .sort(compare)
    .flatMap((name) => {
      if (isFolder(join(folder, name))) return filesIn(join(folder, name)).map((file) => `${name}/${file}`);
      return isReadInFolders(name) ? [name] : [];
    });
}

async function withInput<T>(path: string, use: (input: Input) => Promise<T>): Promise<T> {
  if (path === "-") return use(await drain("standard input", process.stdin));
  const descriptor = attempt(path, () => openSync(path, "r"));
  try {
    const status = fstatSync(descriptor);
    // A pipe can be read only once, and does not know its size.
    if (!status.isFile())
      return await use(await drain(path, createReadStream(path, { fd: descriptor, autoClose: false })));
    const read = (start: number, end: number): Uint8Array => {
      const bytes = new Uint8Array(Math.min(end, status.size) - start);
      return bytes.subarray(
        0,
        attempt(path, () => readSync(descriptor, bytes, 0, bytes.length, start)),
      );
    };
    return await use({ name: path, size: status.size, read });
  } finally {
    closeSync(descriptor);
  }
}

/** Keeps a stream in the pieces that it came in, since joining them would double the memory. */
async function drain(name: string, stream: AsyncIterable<Uint8Array>): Promise<Input> {
  const pieces: { bytes: Uint8Array; at: number }[] = [];
  let size = 0;
  try {
    for await (const bytes of stream) {
      pieces.push({ bytes, at: size });
      size += bytes.length;
      checkLimit("delimitedBytes", size, name);
    }
  } catch (error) {
    throw error instanceof InputError ? error : fileError("read", name, error);
  }
  const read = (start: number, end: number): Uint8Array =>
    Buffer.concat(
      pieces
        .filter(({ bytes, at }) => at < end && at + bytes.length > start)
        .map(({ bytes, at }) => bytes.subarray(Math.max(0, start - at), end - at)),
    );
  return { name, size, read };
}
