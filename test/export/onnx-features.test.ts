import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { packChannel } from "../../src/data/channels.js";
import { schemaOf } from "../../src/data/schema.js";
import { encode as write } from "../../src/export/onnx/features/encoder.js";
import { Graph } from "../../src/export/onnx/graph.js";
import { addInputs } from "../../src/export/onnx/inputs.js";
import { inputLayout } from "../../src/export/onnx/layout.js";
import { fitBinnedMeans } from "../../src/features/binned-means.js";
import { fitColumns } from "../../src/features/columns.js";
import { encode, encodedWidth } from "../../src/features/encoder.js";
import { encodeInputs, fitRbf } from "../../src/features/rbf.js";
import { drawLayer } from "../../src/features/sliding/draw.js";
import { Runner } from "../../src/features/sliding/runner.js";
import { fitScaling } from "../../src/features/sliding/scaling.js";
import { fitSpectrum } from "../../src/features/spectrum.js";
import { fitSteps } from "../../src/features/steps.js";
import { fitSummaries } from "../../src/features/summaries.js";
import { fitTrends } from "../../src/features/trends.js";
import { fromCases } from "../../src/io/memory.js";
import { rowsOf, runOnnx } from "./onnx-runtime.js";

/** Which readings of n each later case lacks: none, scattered ones, those at either end, all but a few, and all. */
const GAPS = [
  () => false,
  () => false,
  (_k, _n, random) => random.uniform() < 0.2,
  (k, n) => k < n / 4,
  (k, n) => k > n / 2,
  (k, n) => k > n / 3 && k < n / 2,
  (k, n) => k !== n >> 1,
  (k, n) => k !== 0 && k !== n - 1,
  () => true,
];

const SHAPES = fc.record({
  seed: fc.nat(),
  points: fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 13, max: 200 })),
  channels: fc.integer({ min: 1, max: 3 }),
  grid: fc.constantFrom("even", "uneven", "one per channel"),
  units: fc.constantFrom([1, 0], [1e-9, 0], [1e9, 0], [1, 1e6], [1e60, 0]),
});

/** Complete cases to train on, and later ones with gaps. Every fifth curve has flat stretches, and every eleventh is constant. */
function casesOf({ seed, points, channels, grid, units: [unit, offset] }) {
  const random = new Random(seed);
  const grids = Array.from({ length: channels }, (_, c) =>
    Float64Array.from(
      { length: points + (grid === "one per channel" ? 3 * c : 0) },
      (_, k) => ({ even: 0.1 * k, uneven: 5 + k ** 1.3 })[grid] ?? (k + c) / (10 + c),
    ),
  );
  const draw = (count, isGap) => {
    const rows = Array.from({ length: count }, (_, i) => ({
      kind: isGap(i, 0, 0, 9) ? null : "abc"[random.below(3)],
      size: isGap(i, 1, 0, 9) ? null : offset + unit * random.normal(),
    }));
    const curve = (times, c, i) => {
      const pace = random.uniform();
      const values = times.map((_, k) => {
        const value = i % 11 === 10 ? c : (c + 1) * Math.sin(pace * k) + 0.3 * random.normal();
        return isGap(i, c, k, times.length)
          ? Number.NaN
          : offset + unit * (i % 5 ? value : Math.round(value));
      });
      return { times, values };
    };
    const pack = (times, c) =>
      packChannel(
        `c${c}`,
        rows.map((_, i) => curve(times, c, i)),
        String,
      );
    return { ...fromCases({ rows }), channels: grids.map(pack) };
  };
  const training = draw(20, () => false);
  const schema = schemaOf(training);
  // At first all channels lack the same readings, and then each its own.
  const later = draw(27, (i, c, k, n) =>
    GAPS[(i + (i < GAPS.length ? 0 : c * i)) % GAPS.length](k, n, random),
  );
  return { training, schema, later, random };
}

/** The differences between each feature in ONNX Runtime and in the library, relative to the feature's size if that is over 1. */
async function differences(shape, fit) {
  const { training, schema, later, random } = casesOf(shape);
  const encoders = [await fit(training, random)];
  // Steps are made of windows only, which keep the gaps at their end.
  if (encoders[0].kind === "steps")
    for (const [c, { length }] of later.channels.entries()) length.fill(training.channels[c].length[0]);
  const layout = inputLayout(schema, false, {});
  const graph = new Graph();
  graph.output(
    "features",
    write(graph, addInputs(graph, layout, schema), encoders),
    "float",
    encodedWidth(encoders),
  );
  const actual = (await runOnnx(graph.serialize({}), rowsOf(later, layout))).features.flat();
  const { values } = encode(encoders, later);
  expect(actual.map(Number.isNaN)).toEqual(Array.from(values, Number.isNaN));
  return actual.map((value, k) => Math.abs(value - values[k]) / Math.max(1, Math.abs(values[k])) || 0);
}

const chance = (random) => random.uniform() < 0.5;

const FITS = {
  binnedMeans: (cases, random) =>
    fitBinnedMeans(
      cases,
      cases.channels.map(() => 3 + random.below(2) * random.below(60)),
      {
        derivative: random.below(3),
        scatter: chance(random),
        stretch: chance(random),
        smoothing: chance(random) ? 0.04 : undefined,
      },
    ),
  "one bin": (cases) => fitBinnedMeans(cases, [1, 1, 1], { derivative: 0, scatter: false, stretch: false }),
  columns: async (cases, random) => ({
    ...(await fitColumns(cases)),
    keepsGaps: chance(random),
    weight: 1.5,
  }),
  inactivity: ({ channels, columns }) => ({
    kind: "inactivity",
    channels: channels.length,
    columns: columns.length,
  }),
  async rbf(cases, random) {
    const inputs = [fitTrends(cases), await fitColumns(cases)];
    return fitRbf(inputs, encodeInputs(inputs, cases), { squared: chance(random), bandwidth: 1 });
  },
  spectrum: (cases) => fitSpectrum(cases),
  steps(cases, random) {
    const steps = 1 + random.below(12);
    return fitSteps(cases, steps, Math.min(random.below(3), steps - 1));
  },
  summaries: (cases) => fitSummaries(cases),
  trends: (cases) => fitTrends(cases),
};

test.each(Object.keys(FITS))(
  "ONNX Runtime gives the features of %s, on any grid and with any gaps",
  async (name) => {
    const property = fc.asyncProperty(SHAPES, async (shape) => {
      // The kurtosis of two or three readings never varies, so its standardised value would be rounding noise.
      fc.pre(name !== "spectrum" || shape.points > 3);
      expect(Math.max(...(await differences(shape, FITS[name])))).toBeLessThan(1e-4);
    });
    await fc.assert(property, { numRuns: 12 });
  },
);

test("and those of sliding neurons, but for responses within rounding of a threshold", async () => {
  const fit = (cases, random) => {
    const layer = drawLayer(cases, { banks: 4, neurons: 32, outputs: 120, positions: 24 }, random);
    // Stored models also have second differences, and windows that stay inside the curve.
    for (const { wiring } of layer.banks) {
      for (let at = 0; at < wiring.length; at += 3) {
        if (random.uniform() < 0.2) wiring[at] += 2 - (wiring[at] % 3);
        wiring[at + 2] = random.below(2);
      }
    }
    return { kind: "sliding", layer, scaling: fitScaling(new Runner(layer).outputs(cases)) };
  };
  const property = fc.asyncProperty(SHAPES, async (shape) => {
    const all = await differences(shape, fit);
    expect(all.filter((difference) => difference > 1e-6).length / all.length).toBeLessThan(0.002);
  });
  await fc.assert(property, { numRuns: 12 });
});
