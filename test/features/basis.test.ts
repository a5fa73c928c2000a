import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evenTimes } from "../../src/data/readings.js";
import { BASES, basisFunctions, expand } from "../../src/features/basis/basis.js";
import { Projector } from "../../src/features/basis/projection.js";

function project(basis, times, values) {
  const coefficients = new Float64Array(basis.size);
  const readings = { times: Float64Array.from(times), values: Float64Array.from(values) };
  new Projector(basis).project(readings, 0, coefficients);
  return coefficients;
}

describe.each(BASES)("%s", (name) => {
  test.each([1, 2, 3, 4, 7, 16])("%i functions are orthonormal by the midpoint rule", (size) => {
    const functions = basisFunctions({ name, size, start: 0, end: 1 });
    const values = new Float64Array(size);
    const gram = new Float64Array(size * size);
    const steps = 20000;
    for (let k = 0; k < steps; k++) {
      functions((k + 0.5) / steps, values);
      for (let at = 0; at < gram.length; at++) gram[at] += values[at % size] * values[Math.floor(at / size)];
    }
    for (let at = 0; at < gram.length; at++) {
      expect(gram[at] / steps).toBeCloseTo(Number(at % (size + 1) === 0), 3);
    }
  });

  test("a curve in the span is recovered from irregular readings", () => {
    const basis = { name, size: 7, start: 850, end: 1050 };
    const truth = [3, -1, 0.5, 2, -0.7, 0.2, 1];
    const times = Array.from({ length: 200 }, (_, k) => 850 + 200 * (k / 199) ** 1.5);
    const found = project(basis, times, expand(basis, truth, times));
    for (const [l, coefficient] of truth.entries()) expect(found[l]).toBeCloseTo(coefficient, 3);
  });

  test("few readings, or readings on part of the range, never give a wild curve", () => {
    const reading = fc.tuple(fc.integer({ min: 0, max: 1000 }), fc.double({ min: -1, max: 1, noNaN: true }));
    const readings = fc.uniqueArray(reading, { minLength: 1, maxLength: 40, selector: ([time]) => time });
    fc.assert(
      fc.property(
        readings,
        fc.integer({ min: 1, max: 48 }),
        fc.constantFrom(1000, 4000),
        (pairs, size, end) => {
          pairs.sort((a, b) => a[0] - b[0]);
          const [times, values] = [0, 1].map((k) => pairs.map((pair) => pair[k]));
          // The norm of the coefficients is the curve's RMS value, and no reading exceeds 1.
          expect(Math.hypot(...project({ name, size, start: 0, end }, times, values))).toBeLessThan(2);
        },
      ),
    );
  });

  test("one reading gives a level curve", () => {
    const basis = { name, size: 9, start: 0, end: 10 };
    for (const value of expand(basis, project(basis, [3], [5]), [0, 3, 7.7, 10]))
      expect(value).toBeCloseTo(5, 9);
  });
});

test("Legendre coefficients of t² on [0, 1] match the integrals", () => {
  const times = evenTimes({ start: 0, end: 1 }, 101);
  const squares = times.map((t) => t * t);
  const found = project({ name: "legendre", size: 4, start: 0, end: 1 }, times, squares);
  const integrals = [1 / 3, Math.sqrt(3) / 6, Math.sqrt(5) / 30, 0];
  for (const [l, integral] of integrals.entries()) expect(found[l]).toBeCloseTo(integral, 5);
});

test("a projector gives the same coefficients whatever grids it saw before", () => {
  const basis = { name: "legendre", size: 5, start: 0, end: 4 } as const;
  const used = new Projector(basis);
  const found = new Float64Array(5);
  const values = Float64Array.of(1, 5, 2);
  used.project({ times: Float64Array.of(0, 1, 4), values }, 0, found);
  used.project({ times: Float64Array.of(0, 3, 4), values }, 0, found);
  expect(found).toEqual(project(basis, [0, 3, 4], values));
});
