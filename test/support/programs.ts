import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The path of a program that some tests need. Where it is absent the caller skips those tests and
 * this names them; in CI its absence is a failure.
 */
export function findProgram(name: string, neededBy: string): string | undefined {
  const path = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (path) return path;
  if (process.env.CI) throw new Error(`${name} is not on PATH, and CI may not skip ${neededBy}.`);
  process.stderr.write(`Skipped ${neededBy}: ${name} is not on PATH.\n`);
  return undefined;
}
