import { closeSync, fstatSync, lstatSync, openSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError, messageOf } from "../common/errors.js";
import { regularFile } from "../node/file-digest.js";
import { isStream } from "../node/files.js";
import { notice } from "./notice.js";

const MOST_LINKS = 40;

/**
 * Keeps other searches from a file until the returned function is called. The operating system holds the
 * lock, and so frees it however the process ends. It is on a file beside `path`, because a checkpoint is
 * replaced at every save. Streams are not locked.
 */
export async function lockFile(path: string): Promise<() => void> {
  if (isStream(path)) return () => {};
  const release = await acquire(path).catch((error) => {
    // Windows reports a held lock as an error.
    if (error.code === "EBUSY") return undefined;
    // Some network file systems have no locks, and a search must still be able to run on them.
    notice(
      `Cannot lock "${path}", so take care that no other search uses it. ${messageOf(error).split("\n")[0]}`,
    );
    return () => {};
  });
  if (release) return release;
  throw new InputError(
    `"${path}" is in use by another search. Wait for it to end, or give this one another file.`,
  );
}

/** Gives nothing if another process holds the lock. */
async function acquire(path: string): Promise<(() => void) | undefined> {
  const { tryLock } = await import("fs-native-extensions");
  const lockPath = `${followLinks(path)}.curveswarm-lock`;
  for (;;) {
    const descriptor = openSync(lockPath, "a");
    const locked = tryLock(descriptor);
    // The last holder may have removed the file between its opening and its locking here.
    if (locked && fstatSync(descriptor).ino === regularFile(lockPath)?.ino) {
      return () => {
        rmSync(lockPath, { force: true });
        closeSync(descriptor);
      };
    }
    closeSync(descriptor);
    if (!locked) return undefined;
  }
}

/** Unlike `realpath`, this also follows a link to a file that is yet to be written. */
function followLinks(path: string): string {
  for (let k = 0; k < MOST_LINKS && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink(); k++) {
    path = resolve(realpathSync(dirname(path)), readlinkSync(path));
  }
  return path;
}
