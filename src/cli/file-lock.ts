import { closeSync, fstatSync, openSync, rmSync } from "node:fs";
import { InputError, messageOf } from "../common/errors.js";
import { destinationOf, isStream, statusOf } from "../node/files.js";
import { notice } from "./notice.js";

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
    const [reason] = messageOf(error).split("\n");
    notice(`Cannot lock "${path}", so take care that no other search uses it. ${reason}`);
    return () => {};
  });
  if (release) return release;
  throw new InputError(
    `"${path}" is in use by another search. Wait for it to end, or give this one another file.`,
  );
}

/** Gives nothing if another process holds the lock. */
async function acquire(path: string): Promise<(() => void) | undefined> {
  // The addon calls libuv, and these end the process at such a call.
  if (process.versions.deno || process.versions.bun) throw new Error("Locks need Node, not Deno or Bun.");
  const { tryLock } = await import("fs-native-extensions");
  const lockPath = `${destinationOf(path).path}.curveswarm-lock`;
  for (;;) {
    const descriptor = openSync(lockPath, "a");
    const locked = tryLock(descriptor);
    // The last holder may have removed the file between its opening and its locking here.
    if (locked && fstatSync(descriptor).ino === statusOf(lockPath)?.ino) {
      return () => {
        rmSync(lockPath, { force: true });
        closeSync(descriptor);
      };
    }
    closeSync(descriptor);
    if (!locked) return undefined;
  }
}
