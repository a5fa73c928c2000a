import fc from "fast-check";
import { expect, test } from "vitest";
import "../../dist/index.js";
import { packSetup, unpackSetup } from "../../dist/parallel/setup.js";

const sent = (setup) => unpackSetup(structuredClone(packSetup(setup)));

test("a setup arrives as it was, whatever its lists hold", () => {
  const item = fc.oneof(fc.string({ unit: "binary" }), fc.constant(null));
  const odd = fc.constantFrom("a", undefined, Number.NaN, -0, true);
  fc.assert(
    fc.property(fc.array(item, { minLength: 1 }), odd, fc.jsonValue(), (items, last, other) => {
      const texts = [...Array.from({ length: 5000 }, (_, k) => items[k % items.length]), last];
      const setup = { columns: [{ texts }], other, lookup: new Map([[1, 2]]) };
      expect(sent(setup)).toEqual(setup);
    }),
    { numRuns: 30 },
  );
});

test.each([Float32Array, Float64Array, Int32Array, Uint16Array])("a large %o is shared, once", (Type) => {
  const large = Type.from({ length: 300_000 }, (_, k) => k).subarray(7);
  const { first, second, small } = packSetup({ first: large, second: [large], small: large.slice(0, 9) });
  expect([first.constructor, first.buffer.constructor]).toEqual([Type, SharedArrayBuffer]);
  expect(first.length === large.length && first.every((value, k) => value === large[k])).toBe(true);
  expect(second[0]).toBe(first);
  expect(small.buffer).toBeInstanceOf(ArrayBuffer);
});
