import { spawnSync } from "node:child_process";
import {
  chmodSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkOutputs, writeAtomically } from "../../src/node/files.js";
import { scratch } from "../support/cli.js";

const read = (...path) => readFileSync(join(...path), "utf8");

describe.skipIf(process.platform === "win32")("writing a file", () => {
  test("on a full disk, writeModel throws and leaves the earlier file and no other", () => {
    const cwd = scratch({ "m.json": "earlier" });
    const script = `
      import { writeModel } from "${new URL("../../dist/node/index.js", import.meta.url)}";
      writeModel("m.json", { weights: "0".repeat(5000) });`;
    const args = ["-c", 'ulimit -f 1; "$0" --input-type=module -e "$1"', process.execPath, script];
    const { stderr } = spawnSync("sh", args, { cwd, encoding: "utf8" });
    expect(stderr).toContain('Cannot write "m.json": file too large.');
    expect(readdirSync(cwd)).toEqual(["m.json"]);
    expect(read(cwd, "m.json")).toBe("earlier");
  });

  test.each([0o600, 0o666, 0o755])("mode %i is kept", (mode) => {
    const path = join(scratch({ a: "earlier" }), "a");
    chmodSync(path, mode);
    writeAtomically(path, "new");
    expect([read(path), statSync(path).mode & 0o777]).toEqual(["new", mode]);
  });

  test("the longest name a folder takes can be written", () => {
    const path = join(scratch(), "a".repeat(255));
    writeAtomically(path, "new");
    expect(read(path)).toBe("new");
  });

  test("links are written through, dangling or not", () => {
    const folder = scratch();
    mkdirSync(join(folder, "deep/er"), { recursive: true });
    symlinkSync("deep/er", join(folder, "short"));
    symlinkSync("short/../m.json", join(folder, "second"));
    symlinkSync("second", join(folder, "first"));
    for (const content of ["created", "replaced"]) {
      writeAtomically(join(folder, "first"), content);
      expect(readlinkSync(join(folder, "first"))).toBe("second");
      expect(read(folder, "deep/m.json")).toBe(content);
    }
  });

  test.each([
    ["a loop", "link", "too many symbolic links"],
    ["a missing folder", "absent/m.json", "no such file"],
  ])("a link into %s is refused and kept", (_, target, reason) => {
    const link = join(scratch(), "link");
    symlinkSync(target, link);
    expect(() => checkOutputs([link], [])).toThrow(reason);
    expect(() => writeAtomically(link, "new")).toThrow(reason);
    expect(readlinkSync(link)).toBe(target);
  });

  test("a dangling link and its target are one output", () => {
    const folder = scratch();
    symlinkSync("m.json", join(folder, "link"));
    expect(() => checkOutputs([join(folder, "link"), join(folder, "m.json")], [])).toThrow("would overwrite");
  });

  test("a missing folder's name is refused", () => {
    expect(() => checkOutputs([join(scratch(), "models/")], [])).toThrow("no such file");
  });

  const folders = process.platform === "linux" ? ["/dev/fd", "/proc/self/fd"] : ["/dev/fd"];
  test.each(folders)("an open file named through %s is added to", (folder) => {
    const path = join(scratch(), "log");
    const file = openSync(path, "w");
    writeSync(file, "before, ");
    writeAtomically(`${folder}/${file}`, "content");
    writeSync(file, ", after");
    closeSync(file);
    expect(read(path)).toBe("before, content, after");
  });
});
