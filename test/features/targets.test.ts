import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeValues } from "../../src/features/targets/decoder.js";
import { encodeTargets } from "../../src/features/targets/encode.js";
import { toDataset } from "../../src/io/memory.js";
import { rowOf } from "../../src/math/matrix.js";

function encoded(curves) {
  const targets = curves.map((curve) => (Array.isArray(curve) ? { values: curve } : curve));
  return encodeTargets(toDataset({ rows: targets.map(() => [0]), targets }).target);
}

test("any target curves on one grid are decoded back", async () => {
  const curves = fc.integer({ min: 8, max: 40 }).chain((length) => {
    const curve = fc.array(fc.integer({ min: -100, max: 100 }), { minLength: length, maxLength: length });
    return fc.array(curve, { minLength: 2, maxLength: 6 });
  });
  await fc.assert(
    fc.asyncProperty(curves, async (given) => {
      const { decoder, targets } = await encoded(given);
      given.forEach((curve, i) => {
        const decoded = decodeValues(decoder, rowOf(targets, i));
        for (const [k, value] of curve.entries()) expect(decoded[k]).toBeCloseTo(value, 1);
      });
    }),
  );
});

test("so are curves too long and rough for the cosines", async () => {
  const given = Array.from({ length: 20 }, (_, a) =>
    Array.from({ length: 700 }, (_, k) => a * Math.sin(3 * k) + a * a * Number(k === 100)),
  );
  const { decoder, targets } = await encoded(given);
  expect(decoder.size).toBe(2);
  const decoded = decodeValues(decoder, rowOf(targets, 1));
  expect(Math.max(...given[1].map((value, k) => Math.abs(decoded[k] - value)))).toBeLessThan(1e-5);
});

test("where centroids cannot hold such curves, they add to the cosines", async () => {
  const smooth = (a, k) => Math.cos((Math.PI * a * (k + 0.5)) / 700);
  const given = Array.from({ length: 20 }, (_, a) =>
    Array.from({ length: 700 }, (_, k) => smooth(a, k) + (a - 9) * Math.sin(3 * k)),
  );
  const { decoder, targets } = await encoded(given);
  // One shape for the ripple, and one for what the winsorised mean leaves.
  expect(decoder.size).toBe(514);
  const decoded = decodeValues(decoder, rowOf(targets, 1));
  expect(Math.max(...given[1].map((value, k) => Math.abs(decoded[k] - value)))).toBeLessThan(1e-4);
});

test("ragged target curves share a grid of all their times", async () => {
  const { decoder, targets } = await encoded([
    { t: [0, 4], values: [[0, 8]] },
    { t: [1, 3], values: [[5, 1]] },
  ]);
  expect([...decoder.times]).toEqual([0, 1, 3, 4]);
  const decoded = decodeValues(decoder, rowOf(targets, 0));
  for (const [k, value] of [0, 2, 6, 8].entries()) expect(decoded[k]).toBeCloseTo(value, 5);
});

test("labels are ordered by value, then as text", async () => {
  expect((await encoded(["b", "10", "a", "-1", "9", "B"])).decoder.labels).toEqual([
    "-1",
    "9",
    "10",
    "B",
    "a",
    "b",
  ]);
});
