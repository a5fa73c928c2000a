import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { orthonormalise } from "../../src/features/principal-components.js";
import { Whitening } from "../../src/kernels/whiten.js";
import { Workspace } from "../../src/kernels/workspace.js";

const sum = (values) => values.reduce((a, b) => a + b, 0);

test("scales a centred row's part along each direction, and leaves the rest", () => {
  const workspace = new Workspace();
  const check = (columns, most, seed) => {
    const random = new Random(seed);
    const draw = (length) => Float64Array.from({ length }, () => random.normal());
    const directions = Array.from({ length: Math.min(most, columns) }, () => draw(columns));
    orthonormalise(directions);
    const values = Float32Array.from(directions.flatMap((direction) => [...direction]));
    const factors = Float64Array.from(directions, () => random.uniform());
    const [rows, mean] = [2 * columns, columns].map((length) => Float32Array.from(draw(length)));
    const whitening = new Whitening({ rows: directions.length, columns, values }, factors, workspace);
    for (const start of [0, columns]) {
      const row = Array.from(mean, (centre, k) => rows[start + k] - centre);
      const changes = directions.map((u, c) => (factors[c] - 1) * sum(row.map((x, k) => x * u[k])));
      whitening.apply(rows, start, mean).forEach((value, k) => {
        expect(value).toBeCloseTo(
          k < columns ? row[k] + sum(directions.map((u, c) => changes[c] * u[k])) : 0,
          5,
        );
      });
    }
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(9), fc.nat(), check), {
    seed: 1,
    numRuns: 40,
  });
});
