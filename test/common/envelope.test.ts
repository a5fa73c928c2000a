import fc from "fast-check";
import { expect, it } from "vitest";
import { canonical, checksumOf, seal, unseal } from "../../src/common/envelope.js";

const FORMAT = { format: "sample", version: 2, key: "body" };
const REASONS = ["empty", "truncated", "notJson", "otherFormat", "noVersion", "undecodable", "checksum"];
const ERRORS = {
  ...Object.fromEntries(REASONS.map((reason) => [reason, reason])),
  newerVersion: (version) => `newer ${version}`,
};
const file = seal(FORMAT, { a: 1 });

it("gives back what was sealed, however the keys are ordered or the text is spaced", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (content) => {
      const text = `\uFEFF${JSON.stringify(JSON.parse(canonical(seal(FORMAT, content))), null, 2)}\n`;
      expect(canonical(unseal(FORMAT, text, ERRORS))).toBe(canonical({ version: 2, content }));
    }),
    { seed: 1 },
  );
});

it("sums by FNV-1a", () => {
  // From the definition: the offset basis XOR the byte of "1", times the prime, modulo 2³².
  expect(checksumOf(1)).toBe((((0x811c9dc5n ^ 0x31n) * 0x01000193n) % 2n ** 32n).toString(16));
});

it("reads an older version", () => {
  expect(unseal(FORMAT, { ...file, version: 1 }, ERRORS)).toEqual({ version: 1, content: { a: 1 } });
});

it.each([
  [" \n", "empty"],
  [JSON.stringify(file).slice(0, -3), "truncated"],
  ['{"form', "truncated"],
  ["a,b\n1,2", "notJson"],
  ["null", "otherFormat"],
  [{ ...file, format: "other" }, "otherFormat"],
  [{ ...file, version: 3 }, "newer 3"],
  [{ ...file, version: "2" }, "noVersion"],
  [{ ...file, version: 0 }, "noVersion"],
  [{ ...file, body: { a: 1n } }, "undecodable"],
  [{ ...file, body: { a: 2 } }, "checksum"],
  [{ ...file, body: undefined }, "checksum"],
])("names the reason to refuse file %#", (source, reason) => {
  expect(() => unseal(FORMAT, source, ERRORS)).toThrow(new RegExp(`^${reason}$`));
});
