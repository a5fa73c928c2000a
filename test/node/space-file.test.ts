import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/common/errors.js";
import { readSpace } from "../../src/node/space-file.js";
import { scratch } from "../support/cli.js";

const read = (content) => readSpace(join(scratch({ "space.json": content }), "space.json"));
const space = { größe: { min: 1e-4, max: 1, log: true }, kind: { choices: ["a", 2, true, null] } };
const text = JSON.stringify(space, null, 2);

test.each([
  ["UTF-8", text],
  ["a byte order mark and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
])("%s is read", async (_, content) => {
  expect(await read(content)).toEqual(space);
});

test.each([
  [Buffer.from(text, "latin1"), "is not UTF-8"],
  ['{\n"a": {"min": 0, "max": 1},\n}', "line 3"],
  ["[[0, 1]]", "the space must be an object of named parameters"],
  ["{}", "the space must not be empty"],
  ['{"a": [0, 1]}', '"a" must be { min, max } or { choices }'],
  ['{"a": {"min": 0}}', '"a.max" is required'],
  ['{"a": {"min": 0, "max": 1, "int": true}}', '"a.int" is not known'],
  ['{"a": {"min": 2, "max": 1}}', '"a" has its lower bound'],
  ['{"a": {"min": 0, "max": 1, "log": true}}', '"a" is log-scaled'],
])("bad file %# is refused", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("a cut file is always our own error", async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(text.length - 1), async (length) => {
      await expect(read(text.slice(0, length))).rejects.toThrow(InputError);
    }),
  );
});
