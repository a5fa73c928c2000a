import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { binnedMeans, fitBinnedMeans } from "../../src/features/binned-means.js";
import { toDataset } from "../../src/io/memory.js";
import { distancesTo } from "../../src/kernels/distances.js";
import { rowOf } from "../../src/math/matrix.js";

const PLAIN = { derivative: 0, scatter: false, stretch: false };

/** The profiles of `curves` in their own units. */
function profiles(curves, size, preprocessing) {
  const dataset = toDataset({ curves });
  const encoder = fitBinnedMeans(dataset, [size], { ...PLAIN, ...preprocessing });
  const [{ means, scale }] = encoder.channels;
  const matrix = binnedMeans.encode(encoder, dataset);
  return curves.map((_, i) =>
    Array.from(rowOf(matrix, i), (value, k) => Number((value / scale + means[k]).toFixed(4)) + 0),
  );
}

const squares = [0, 1, 4, 9, 16, 25, 36];
const other = [5, 3, 8, 1, 0, 2, 7];

test("a step is the mean of the readings nearest to it", () => {
  expect(profiles([squares, other], 7)[0]).toEqual(squares);
  expect(profiles([squares, other], 3)[0]).toEqual([0.5, 9.6667, 30.5]);
});

test("the second derivative of t² is 2", () => {
  expect(profiles([squares, other], 7, { derivative: 2 })[0]).toEqual([2, 2, 2, 2, 2]);
});

test("scatter correction removes a curve's own offset and scale", () => {
  const [plain, scattered] = profiles([squares, squares.map((x) => 3 * x + 100), other], 7, {
    scatter: true,
  });
  expect(scattered).toEqual(plain);
  expect(plain.reduce((sum, x) => sum + x * x, 0) / 7).toBeCloseTo(1, 3);
});

test("a short curve is held level past its end, or stretched", () => {
  const curves = [
    [0, 2, 4],
    [1, 0, 1, 0, 1],
  ];
  expect(profiles(curves, 5)[0]).toEqual([0, 2, 4, 4, 4]);
  expect(profiles(curves, 5, { stretch: true })[0]).toEqual([0, 1, 2, 3, 4]);
});

test("distances match a naive loop", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 40 }), fc.boolean(), (seed, columns, squared) => {
      const random = new Random(seed);
      const [centres, rows] = [5, 3].map((count) => ({
        rows: count,
        columns,
        values: Float32Array.from({ length: count * columns }, () => random.normal()),
      }));
      distancesTo(
        centres,
        squared,
      )(rows).values.forEach((distance, k) => {
        const centre = rowOf(centres, k % 5);
        const naive = rowOf(rows, Math.floor(k / 5)).reduce(
          (sum, x, j) => sum + Math.abs(x - centre[j]) ** (squared ? 2 : 1),
          0,
        );
        expect(distance).toBeCloseTo(naive, 3);
      });
    }),
  );
});
