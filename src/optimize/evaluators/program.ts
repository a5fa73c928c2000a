// Telling one version of a program from another by the contents of its files.
import { option } from "../../common/errors.js";

/** A digest of each script and executable, by name. A script that is named but absent has null. */
export type ProgramFiles = Readonly<Record<string, string | null>>;

/** Ends every message about a program that differs. */
export function howToVouch(): string {
  return `If both compute the same costs, say so with ${option("sameProgram", true)}.`;
}

/** The first of the `known` files that `found` has with other contents, or names but lacks. */
export function changedFile(known: ProgramFiles, found: ProgramFiles): string | undefined {
  return Object.keys(known).find(
    (name) => known[name] !== null && Object.hasOwn(found, name) && found[name] !== known[name],
  );
}

export function presentFiles(files: ProgramFiles): ProgramFiles {
  return Object.fromEntries(Object.entries(files).filter(([, digest]) => digest !== null));
}
