import fc from "fast-check";
import { expect, test } from "vitest";
import { evenTicks, logTicks } from "../../src/report/browser/ticks.js";

test.each([
  [0.25, 8.6, [0.5, 1, 2, 5]],
  [2, 9, [2, 4, 6, 8]],
  [1e-4, 1, [1e-4, 1e-3, 1e-2, 0.1, 1]],
])("a log axis from %s to %s has round ticks", (least, most, ticks) => {
  expect(logTicks(least, most, 6)).toEqual(ticks);
});

test("every axis has two ticks at least, in order and within its range", () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(
    fc.property(between(-100, 100), between(-9, 2), between(0, 30), (power, span, count) => {
      const least = 10 ** power;
      const most = least * 10 ** (10 ** span);
      for (const ticks of [logTicks(least, most, count), evenTicks(least, most, count)]) {
        expect(ticks.length).toBeGreaterThan(1);
        expect(ticks.length).toBeLessThanOrEqual(Math.max(6, count + 1));
        expect(ticks.every((tick, k) => k === 0 || tick > ticks[k - 1])).toBe(true);
        expect(ticks[0] >= least * (1 - 1e-12) && ticks.at(-1) <= most * (1 + 1e-12)).toBe(true);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
