import { execFile } from "node:child_process";
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

export const CHECKOUT = fileURLToPath(new URL("../../", import.meta.url));

/** Installing from git installs the build tools and compiles every kernel. */
export const INSTALL_TIMEOUT = 900_000;

/** Runs a program and gives what it printed. A failure's message holds its output. */
export async function run(program: string, args: string[], cwd: string) {
  try {
    return (await promisify(execFile)(program, args, { cwd, timeout: INSTALL_TIMEOUT })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A copy of the checkout in which npm may build, since other tests are using the checkout's own dist/. */
function copySources(folder: string) {
  const left = ["node_modules", "dist", ".git", "bench", "test", "web"].map((name) => join(CHECKOUT, name));
  cpSync(CHECKOUT, folder, { recursive: true, filter: (path) => !left.includes(path) });
}

/** Packs the sources in `folder`, and gives the tarball's path. */
export async function tarballIn(folder: string) {
  copySources(folder);
  symlinkSync(join(CHECKOUT, "node_modules"), join(folder, "node_modules"));
  const printed = await run("npm", ["pack", "--silent"], folder);
  return join(folder, printed.trim().split("\n").at(-1));
}

/** Commits the sources in `folder`, less what git ignores, and gives the repository's URL. */
export async function repositoryIn(folder: string) {
  copySources(folder);
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  await run("git", ["init"], folder);
  await run("git", ["add", "--all"], folder);
  await run("git", [...settings.flatMap((setting) => ["-c", setting]), "commit", "-m", "Sources"], folder);
  return `git+${pathToFileURL(folder)}`;
}

/** Makes `folder` a project that holds the files of consumer/ and depends on the package at `source`. */
export async function installInto(folder: string, source: string) {
  cpSync(new URL("consumer", import.meta.url), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source], folder);
}
