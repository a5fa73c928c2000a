import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, type Stats, statSync } from "node:fs";

const CHUNK_BYTES = 1 << 16;
/** File times can be this coarse, so a younger file may change again and keep its times. */
const SETTLED_MS = 2000;

/** The status of a regular file. Pipes and devices have none, as reading would take their data. */
export function regularFile(path: string): Stats | undefined {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    return status?.isFile() ? status : undefined;
  } catch {
    return undefined;
  }
}

/** Returns a function that gives a file's digest, and reads a file again only after it has changed. */
export function fileDigests(): (path: string) => string | null {
  const cache = new Map<string, { stamp: string; digest: string }>();
  return (path) => {
    const status = regularFile(path);
    if (!status) return null;
    const stamp = `${status.ino} ${status.size} ${status.mtimeMs} ${status.ctimeMs}`;
    const cached = cache.get(path);
    if (cached?.stamp === stamp) return cached.digest;
    const settled = Date.now() - status.ctimeMs > SETTLED_MS;
    const digest = digestOf(path, status);
    if (settled) cache.set(path, { stamp, digest });
    return digest;
  };
}

/** A file's first bytes, or none if it cannot be read. */
export function firstBytes(path: string, count: number): Buffer {
  try {
    const [first = Buffer.of()] = chunksOf(path, count);
    return first;
  } catch {
    return Buffer.of();
  }
}

function digestOf(path: string, { size, mtimeMs }: Stats): string {
  const hash = createHash("sha256");
  try {
    for (const chunk of chunksOf(path, CHUNK_BYTES)) hash.update(chunk);
  } catch {
    // An executable may be run without permission to read it.
    hash.update(`${size} ${mtimeMs}`);
  }
  return hash.digest("hex").slice(0, 32);
}

function* chunksOf(path: string, size: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(size);
  const file = openSync(path, "r");
  try {
    for (let count = readSync(file, buffer); count > 0; count = readSync(file, buffer)) {
      yield buffer.subarray(0, count);
    }
  } finally {
    closeSync(file);
  }
}
