import * as v from "valibot";
import { expect, test } from "vitest";
import { oneOf, parseOptions, wholeNumber } from "../../src/common/options.js";

const schema = v.strictObject({ size: wholeNumber(1), kind: v.optional(oneOf(["a", "b"]), "a") });

test("defaults are filled in", () => {
  expect(parseOptions(schema, { size: 3 })).toEqual({ size: 3, kind: "a" });
});

test.each([
  [{ size: 0.5 }, 'Option "size" must be a whole number of at least 1, not 0.5.'],
  [{ size: Infinity }, 'Option "size" must be a whole number of at least 1, not Infinity.'],
  [{ size: 1, kind: "c" }, 'Option "kind" must be one of a, b, not "c".'],
  [{ size: 1, sise: 2 }, 'Option "sise" is not known.'],
  [{}, 'Option "size" is required.'],
  [7, "The options must be an object, not 7."],
])("%j is refused", (options, message) => {
  expect(() => parseOptions(schema, options)).toThrow(message);
});
