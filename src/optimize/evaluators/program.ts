// Telling one version of a program from another by the contents of its files.
import { option } from "../../common/errors.js";

/** A digest of each script and executable, by name. A script that is named but absent has null. */
export type ProgramFiles = Readonly<Record<string, string | null>>;

/** Stands for the digest of a file that the program writes, which is never compared. */
export const OUTPUT = "output";

/** Ends every message about a program that differs. */
export function howToVouch(): string {
  return `If both compute the same costs, say so with ${option("sameProgram", true)}.`;
}

/** The first of the `known` files that `found` has with other contents, or names but lacks. */
export function changedFile(known: ProgramFiles, found: ProgramFiles): string | undefined {
  const compared = Object.keys(known).filter((name) => known[name] !== null && known[name] !== OUTPUT);
  return compared.find((name) => Object.hasOwn(found, name) && ![known[name], OUTPUT].includes(found[name]));
}

export function presentFiles(files: ProgramFiles): ProgramFiles {
  return Object.fromEntries(Object.entries(files).filter(([, digest]) => digest !== null));
}

/** Tells the user which files identify the program. */
export function describeFiles(files: ProgramFiles = {}): string {
  const names = Object.keys(presentFiles(files)).map((name) => JSON.stringify(name));
  return names.length > 0
    ? `The program is identified by its command and the contents of ${names.join(", ")}.`
    : "Found no script or executable of the program here, so edits to it may go unnoticed.";
}
