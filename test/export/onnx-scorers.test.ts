import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { Graph } from "../../src/export/onnx/graph.js";
import { anomalyScores as write } from "../../src/export/onnx/tasks/scorers.js";
import { orthonormalise } from "../../src/features/principal-components.js";
import { anomalyScores, scorerInputs } from "../../src/tasks/novelty/scorers/scorer.js";
import { runOnnx } from "./onnx-runtime.js";

const normals = (count, random) => Float32Array.from({ length: count }, () => random.normal());
const matrixOf = (rows, columns) => ({
  rows: rows.length,
  columns,
  values: Float32Array.from(rows.flatMap((row) => [...row])),
});

/** A scorer of relations whose precision matrix, AAᵀ + I/100, is far from diagonal. */
function related(kind, width, random) {
  const factors = Array.from({ length: width }, () => normals(width, random));
  const precision = factors.map((a, i) =>
    factors.map((b, j) => a.reduce((sum, value, k) => sum + value * b[k], Number(i === j) / 100)),
  );
  const norm = random.below(2) ? 4 : undefined;
  return { kind, steps: 1 + random.below(5), precision: matrixOf(precision, width), norm };
}

const SCORERS = {
  centroids: (width, random) => ({
    kind: "centroids",
    centroids: matrixOf(
      Array.from({ length: 1 + random.below(9) }, () => normals(width, random)),
      width,
    ),
  }),
  covariance(width, random) {
    const directions = Array.from({ length: random.below(width + 1) }, () =>
      Float64Array.from(normals(width, random)),
    );
    orthonormalise(directions);
    return {
      kind: "covariance",
      mean: normals(width, random),
      components: matrixOf(directions, width),
      variances: Float64Array.from(directions, () => 10 * random.uniform()),
      residualVariance: 0.01,
    };
  },
  levels: (width, random) => related("levels", width, random),
  relations: (width, random) => related("relations", width, random),
  stuck: (width, random) => ({ kind: "stuck", limits: normals(width, random).map(Math.exp) }),
};

test.each(Object.keys(SCORERS))("ONNX Runtime gives the scores and the blame of %s", async (kind) => {
  const property = fc.asyncProperty(fc.nat(), fc.integer({ min: 1, max: 20 }), async (seed, sensors) => {
    const random = new Random(seed);
    const scorer = SCORERS[kind](sensors, random);
    const width = scorerInputs(scorer);
    // The first row is whole, and the last has no value at all.
    const input = Array.from({ length: 9 }, (_, i) =>
      Array.from(normals(width, random), (value) =>
        "precision" in scorer && random.uniform() < i / 8 ? Number.NaN : value,
      ),
    );
    const graph = new Graph();
    const written = write(graph, graph.input("input", "double", width), scorer);
    graph.output("score", written.score, "double", 1);
    graph.output("blame", written.blame(), "double", width);
    const outputs = await runOnnx(graph.serialize({}), { input });
    const blame = new Float32Array(input.length * width);
    const score = anomalyScores(scorer, matrixOf(input, width), blame);
    for (const [name, expected] of Object.entries({ score, blame })) {
      const gaps = outputs[name].flat().map((value, k) => Math.abs(value - expected[k]));
      expect(Math.max(...gaps), name).toBeLessThanOrEqual(1e-4 * Math.max(...expected));
    }
  });
  await fc.assert(property, { numRuns: 15 });
});
