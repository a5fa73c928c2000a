import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratch } from "./support/cli.js";

const folder = fileURLToPath(new URL("../examples/", import.meta.url));

// An example of several files, such as the one that needs Redis, has a subfolder and a test of its own.
const examples = readdirSync(folder).filter((name) => name.endsWith(".js"));

test.each(examples)("the example %s runs from any folder and prints its result", async (name) => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [join(folder, name)], {
    cwd: scratch(),
  });
  expect(stderr).toBe("");
  expect(stdout).toMatch(/\S/);
  expect(stdout).not.toMatch(/\b(NaN|undefined)\b|\[object /);
});
