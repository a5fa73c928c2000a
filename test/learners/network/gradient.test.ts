import fc from "fast-check";
import { expect, test } from "vitest";
import { Gradient } from "../../../src/learners/network/gradient.js";
import { tileCount } from "../../../src/learners/network/layout.js";
import { naiveLoss, problems } from "./reference.js";

test("the loss matches plain loops, and the gradient their central differences", () => {
  fc.assert(
    fc.property(problems(), fc.array(fc.nat(), { minLength: 6, maxLength: 6 }), ({ set, weights }, picks) => {
      const cases = set.inputs.rows;
      const { loss, gradient } = new Gradient(set).sumOver(weights, 0, tileCount(cases));
      expect(loss / cases).toBeCloseTo(naiveLoss(set, weights), 4);
      for (const i of [0, weights.length - 1, ...picks.map((pick) => pick % weights.length)]) {
        // The step is so short that it crosses no ReLU's corner.
        const at = (step) => naiveLoss(set, weights.with(i, weights[i] + step));
        expect(gradient[i] / cases).toBeCloseTo((at(1e-7) - at(-1e-7)) / 2e-7, 4);
      }
    }),
    { numRuns: 120 },
  );
});

test("the sums over two ranges of tiles add up to the whole", () => {
  fc.assert(
    fc.property(problems(), ({ set, weights }) => {
      const tiles = tileCount(set.inputs.rows);
      const backpropagation = new Gradient(set);
      const sum = (start, end) => [...backpropagation.sumOver(weights, start, end).gradient];
      const [head, tail] = [sum(0, tiles >> 1), sum(tiles >> 1, tiles)];
      expect(sum(0, tiles)).toEqual(head.map((slope, i) => expect.closeTo(slope + tail[i], 3)));
    }),
    { numRuns: 20 },
  );
});

test("a range's sums do not depend on which ranges were asked for before", () => {
  fc.assert(
    fc.property(
      problems(),
      fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 5 }),
      ({ set, weights }, picks) => {
        const tiles = tileCount(set.inputs.rows);
        const [whole, inParts] = [new Gradient(set), new Gradient(set)];
        whole.sumOver(weights, 0, tiles);
        for (const pick of picks) {
          const [start, end] = pick.map((edge) => edge % (tiles + 1)).sort((a, b) => a - b);
          expect(inParts.sumOver(weights, start, end)).toEqual(whole.sumOver(weights, start, end));
        }
      },
    ),
    { numRuns: 40 },
  );
});
