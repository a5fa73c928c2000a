import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { statusOf } from "./files.js";

const CHUNK_BYTES = 1 << 16;
/** File times can be this coarse, so a younger file may change again and keep its times. */
const SETTLED_MS = 2000;
/** The first bytes of a script with "#!", and of ELF, Mach-O and WebAssembly files. */
const CODE_MAGIC = /^(2321|7f454c46|c[ef]faedfe|cafebabe|0061736d)/;

/** Changes when a regular file is written. Pipes and devices have none, as reading would take their data. */
export function stampOf(path: string): string | undefined {
  const status = statusOf(path);
  return status?.isFile() ? `${status.ino} ${status.size} ${status.mtimeMs} ${status.ctimeMs}` : undefined;
}

/** Returns a function that gives a file's digest, and reads a file again only after it has changed. */
export function fileDigests(): (path: string) => string | null {
  const cache = new Map<string, { stamp: string; digest: string }>();
  return (path) => {
    const stamp = stampOf(path);
    if (!stamp) return null;
    const cached = cache.get(path);
    if (cached?.stamp === stamp) return cached.digest;
    const settled = Date.now() - (statusOf(path)?.ctimeMs ?? Infinity) > SETTLED_MS;
    const hash = createHash("sha256");
    for (const chunk of chunksOf(path, CHUNK_BYTES)) hash.update(chunk);
    const digest = hash.digest("hex").slice(0, 32);
    if (settled) cache.set(path, { stamp, digest });
    return digest;
  };
}

export function isExecutable(path: string): boolean {
  const status = statusOf(path);
  return status?.isFile() === true && (status.mode & 0o111) !== 0;
}

export function startsAsCode(path: string): boolean {
  const [first] = chunksOf(path, 4);
  return CODE_MAGIC.test(first?.toString("hex") ?? "");
}

/** An executable may be run without permission to read it. Its size and time then stand for its contents. */
function* chunksOf(path: string, size: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(size);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    for (let n = readSync(file, buffer); n > 0; n = readSync(file, buffer)) yield buffer.subarray(0, n);
  } catch {
    yield Buffer.from(`size ${statusOf(path)?.size} ${statusOf(path)?.mtimeMs}`);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
