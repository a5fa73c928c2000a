import fc from "fast-check";
import { expect, test } from "vitest";
import { printable, printableLines } from "../../src/common/printable.js";

const codes = (from, to) => Array.from({ length: to - from + 1 }, (_, k) => String.fromCharCode(from + k));
const CONTROLS = [
  ...codes(0, 0x1f),
  ...codes(0x7f, 0x9f),
  ...codes(0x202a, 0x202e),
  ...codes(0x2066, 0x2069),
];

test("no control character is left, and JSON keeps its value", () => {
  const texts = fc.string({ unit: fc.constantFrom(...CONTROLS, ...'a\\"é😀') });
  fc.assert(
    fc.property(texts, (text) => {
      expect(CONTROLS.filter((control) => printable(text).includes(control))).toEqual([]);
      expect(JSON.parse(printableLines(JSON.stringify({ text }, null, 2)))).toEqual({ text });
    }),
    { seed: 1 },
  );
});

test("letters of any script and joined emoji stay as they are", () => {
  const text = "Größe שלום 温度 👩\u200d🔬 C:\\data";
  expect(printable(text)).toBe(text);
});
