import { closeSync, createReadStream, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, OptionError } from "../common/errors.js";
import type { Dataset, Recording } from "../data/dataset.js";
import { checkLimit } from "../data/limits.js";
import { countValues } from "../data/names.js";
import { checkReadOptions } from "../io/check-options.js";
import type { Folder } from "../io/folder.js";
import { refuseForeign } from "../io/formats/foreign.js";
import { extensionOf, isReadInFolders } from "../io/formats/formats.js";
import { type Input, inputOfStream } from "../io/formats/input.js";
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
  const files = dataFilesIn(path, targets);
  if (files.length > 0)
    refuseForeign(`The folder ${path} holds no data files: ${files[0]}`, "", extensionOf(files[0]));
  return read({
    name: path,
    files: files.map((file) => ({ path: file, open: (use) => withInput(join(path, file), use) })),
  });
}

/** Every file that reading `path` opens, so that none of them is chosen as an output. */
export function inputPaths(path: string, { targets }: Pick<FileOptions, "targets"> = {}): string[] {
  const files = isFolder(path) ? dataFilesIn(path, targets).map((file) => join(path, file)) : [path];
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

/** The files of a known type. Instruments have extensions of their own, so without any it is the commonest type. */
function dataFilesIn(folder: string, targets: string | undefined): string[] {
  const files = filesIn(folder).filter(
    (file) => targets === undefined || resolve(folder, file) !== resolve(targets),
  );
  if (files.some(isReadInFolders)) return files.filter(isReadInFolders);
  // Some number their files in the extension, as in scan.001 and scan.002.
  const typeOf = (file: string): string => extensionOf(file).replace(/^\d+$/, "");
  const [[commonest] = []] = [...countValues(files.map(typeOf))].sort((a, b) => b[1] - a[1]);
  return files.filter((file) => typeOf(file) === commonest);
}

/** The files below a folder, as paths from it, in natural order. */
function filesIn(folder: string): string[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return attempt(folder, () => readdirSync(folder))
    .filter((name) => !NOT_DATA.test(name))
    .sort(compare)
    .flatMap((name) => {
      if (isFolder(join(folder, name))) return filesIn(join(folder, name)).map((file) => `${name}/${file}`);
      return [name];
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
      const bytes = new Uint8Array(Math.max(0, Math.min(end, status.size) - start));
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

async function drain(name: string, stream: AsyncIterable<Uint8Array>): Promise<Input> {
  try {
    return await inputOfStream(name, stream, (size) => checkLimit("delimitedBytes", size, name));
  } catch (error) {
    throw error instanceof InputError ? error : fileError("read", name, error);
  }
}
