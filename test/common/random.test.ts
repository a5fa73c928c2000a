import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";

test("a stream resumes from its JSON state", () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = new Random(seed);
      random.normal();
      expect(new Random(JSON.parse(JSON.stringify(random.state))).uniform()).toBe(random.uniform());
    }),
  );
});

test("the first draws of neighbouring seeds are uniform", () => {
  const draws = Array.from({ length: 2000 }, (_, seed) => new Random(seed).uniform());
  expect(draws.reduce((a, b) => a + b) / 2000).toBeCloseTo(0.5, 1);
  expect(new Set(draws.slice(0, 40).map((draw) => Math.floor(4 * draw))).size).toBe(4);
});
