import fc from "fast-check";
import { expect, test } from "vitest";
import { fillIn, fingerprintOf, outcomeOfOutput } from "../../src/node/command-text.js";

test("known names are replaced, and other braces stay", () => {
  const command = ["run-{trial}", "--rate={rate}", "BEGIN{print {rate}}", "{other}", "{constructor}", "{on}"];
  expect(fillIn(command, { number: 7, x: { rate: 1e-7, on: false } })).toEqual([
    ...["run-7", "--rate=1e-7", "BEGIN{print 1e-7}", "{other}", "{constructor}", "false"],
  ]);
  expect(fillIn(["{1},{0}"], { number: 1, x: [2, -3] })).toEqual(["-3,2"]);
});

test("any text arrives as it is", () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.constantFrom("$&", "{b}", "{trial}")), (a) => {
      expect(fillIn(["<{a}>"], { number: 1, x: { a, b: 2 } })).toEqual([`<${a}>`]);
    }),
  );
});

test("a fingerprint tells where arguments end", () => {
  expect(fingerprintOf(["a", "b"])).not.toBe(fingerprintOf(["a b"]));
});

test("any finite cost is read exactly, after any chatter", () => {
  const cost = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0);
  fc.assert(
    fc.property(fc.string(), cost, fc.constantFrom("", "\n", "\r\n", " \n\n"), (chatter, value, end) => {
      expect(outcomeOfOutput(`${chatter}\n${value}${end}`)).toEqual({ cost: value });
    }),
  );
});

test.each([
  ["  +.5", { cost: 0.5 }],
  ["1.25D+02", { cost: 125 }],
  ["\x1b[33m3\x1b[39m\n", { cost: 3 }],
  ["50%\r100%\r4", { cost: 4 }],
  ['{"cost": 1, "inequalities": [-2], "equalities": [0]}', { cost: 1, inequalities: [-2], equalities: [0] }],
])("%j is a result", (output, outcome) => {
  expect(outcomeOfOutput(output)).toEqual(outcome);
});

test.each([
  "",
  "nan",
  "-inf",
  "1e999",
  "1,5",
  "3 apples",
  "1 2",
  "0x10",
  "null",
  "[1]",
  '{"loss":1}',
  "2\ndone",
])("%j is a failure", (output) => {
  expect(Object.keys(outcomeOfOutput(output))).toEqual(["error"]);
});
