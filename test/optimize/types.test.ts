import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";

it("the minimiser's and trainers' declarations refuse wrong options, and need no valibot", () => {
  const flags =
    "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node --listFiles";
  const args = ["test/optimize/typed-usage.ts", ...flags.split(" ")];
  const { status, stdout } = spawnSync("node_modules/.bin/tsc", args, { encoding: "utf8" });
  expect(stdout.split("\n").filter((line) => /error TS|valibot/.test(line))).toEqual([]);
  expect(status).toBe(0);
});
