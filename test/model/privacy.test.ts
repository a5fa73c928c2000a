// Searches every kind of model and export for its training cases.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { centroidsOf } from "../../src/features/centroids.js";
import { encode } from "../../src/features/encoder.js";
import { exportJs, exportOnnx, loadModel, train } from "../../src/index.js";
import { trees } from "../../src/learners/trees/kind.js";
import { mapRows } from "../../src/math/matrix.js";
import { studyOf } from "../../src/training/train.js";

const WIDTH = 24;
const random = new Random(5);
const noise = (count, length = WIDTH) =>
  Array.from({ length: count }, () => Array.from({ length }, () => random.normal()));

function standardised(values) {
  const mean = values.reduce((a, b) => a + b) / values.length;
  const size = Math.hypot(...values.map((value) => value - mean));
  return values.map((value) => (value - mean) / size);
}

/** Every list of numbers in a model; a table of curves also by its columns. */
function numbersIn(value) {
  if (ArrayBuffer.isView(value) || (Array.isArray(value) && typeof value[0] === "number")) return [value];
  if (typeof value !== "object" || value === null) return [];
  const count = value.shapes?.length / value.times?.length || 0;
  const shapes = Array.from({ length: count }, (_, l) => value.shapes.filter((_, at) => at % count === l));
  return [...shapes, ...Object.values(value).flatMap(numbersIn)];
}

/** A binary file read as floats of either size, at every alignment. */
function numbersInBytes(bytes) {
  return [Float32Array, Float64Array].flatMap((Type) =>
    Array.from({ length: Type.BYTES_PER_ELEMENT }, (_, offset) => {
      const count = Math.floor((bytes.length - offset) / Type.BYTES_PER_ELEMENT);
      return new Type(bytes.slice(offset, offset + count * Type.BYTES_PER_ELEMENT).buffer);
    }),
  );
}

function numbersInModule(source) {
  const types = { f32: Float32Array, f64: Float64Array };
  const arrays = [...source.matchAll(/\$(f32|f64)\\":\\"([\w+/=]*)/g)];
  expect(arrays.length).toBeGreaterThan(0);
  return arrays.map(([, type, text]) => new types[type](new Uint8Array(Buffer.from(text, "base64")).buffer));
}

/**
 * The cases whose first numbers stand in a row somewhere, at any scale and offset, as given or less the cases' mean.
 * By chance, 24 independent numbers correlate above 0.95 about once in 10¹² tries.
 */
function found(cases, lists, least = 0.95) {
  const means = cases[0].map((_, k) => cases.reduce((sum, own) => sum + own[k], 0) / cases.length);
  const wanted = cases.flatMap((own, i) =>
    [own, own.map((value, k) => value - means[k])].map((form) => ({
      i,
      unit: standardised(form.slice(0, WIDTH)),
    })),
  );
  const hits = new Set();
  for (const list of lists) {
    for (let at = 0; at + WIDTH <= list.length; at++) {
      const stored = standardised(Array.from(list.slice(at, at + WIDTH)));
      for (const { i, unit } of wanted) {
        let correlation = 0;
        for (let k = 0; k < WIDTH; k++) correlation += unit[k] * stored[k];
        if (Math.abs(correlation) > least && Math.abs(correlation) < 1.01) hits.add(i);
      }
    }
  }
  return [...hits];
}

const cases = noise(60);
const table = cases.map((own) =>
  Object.fromEntries(own.map((value, k) => [`${"abcdefgh"[k % 8]}${"xyz"[k >> 3]}`, value])),
);
// The distance from the origin is a target that RBF features win on.
const radii = cases.map((own) => Math.hypot(...own));
const labels = radii.map((radius) => (radius > 4.8 ? "far" : "near"));
const rough = noise(20, 700);
const chaos = [0.3];
while (chaos.length < 400) chaos.push(3.9 * chaos.at(-1) * (1 - chaos.at(-1)));
const series = cases.flat().slice(0, 400);
const windows = Array.from({ length: 60 }, (_, i) => series.slice(i, i + WIDTH));
const seasonal = cases.map((own) => own.map((value, k) => value + (k % 4)));
const scans = cases
  .slice(0, 12)
  .flatMap((own) => Array.from({ length: 5 }, () => own.map((value) => value + 0.01 * random.normal())));

test.each([
  ["a table of classes", { rows: table, targets: labels }, {}, cases],
  ["a table of numbers", { rows: table, targets: radii }, {}, cases],
  ["classes of curves", { curves: cases, targets: labels }, {}, cases],
  ["numbers from curves", { curves: cases, targets: radii }, {}, cases],
  ["a compact model", { curves: cases, targets: labels }, { neurons: 16 }, cases],
  ["a process network", { curves: cases, targets: labels }, { model: "process" }, cases],
  ["a feed-forward network", { curves: cases, targets: radii }, { model: "feedforward" }, cases],
  ["trees", { rows: table, targets: radii }, { model: "trees" }, cases],
  ["a detector of rows", { rows: table }, { task: "novelty" }, cases],
  [
    "a detector of enough rows for a full covariance, one of them an outlier",
    {
      rows: [
        cases[0].map((value) => 20 * value),
        ...cases.slice(1),
        ...rough.map((own) => own.slice(0, WIDTH)),
      ],
    },
    { task: "novelty" },
    cases,
  ],
  ["a detector of curves", { curves: cases }, { task: "novelty" }, cases],
  [
    "a detector with an outlier",
    {
      curves: cases.with(
        0,
        cases[0].map((value) => 20 * value),
      ),
    },
    { task: "novelty" },
    cases,
  ],
  ["a detector of repeated scans", { curves: scans }, { task: "novelty" }, cases.slice(0, 12)],
  [
    "a detector with a rare category",
    { rows: table.map((row, i) => ({ ...row, site: i ? "a" : "b" })) },
    { task: "novelty" },
    cases,
  ],
  [
    "a channel that one case has",
    { curves: cases.map((own, i) => [own, i ? own.map(() => null) : rough[0].slice(0, WIDTH)]) },
    { task: "novelty" },
    rough,
  ],
  [
    "rough target curves",
    { rows: rough.map((_, x) => ({ x })), targets: rough.map((values) => ({ values })) },
    { hidden: [] },
    rough,
  ],
  ["a forecast", { curves: [series] }, { window: WIDTH, horizon: 1 }, windows],
  ["a forecast of many series", { curves: seasonal }, { horizon: 2 }, seasonal],
  [
    "a forecast with a known input",
    {
      curves: [
        { values: { y: series.map((value, k) => value + 5 * rough[0][k]), x: rough[0].slice(0, 400) } },
      ],
    },
    { target: "y", known: "x", horizon: 2 },
    [
      ...windows,
      ...windows.map((own, i) => own.map((value, k) => value + 5 * rough[0][i + k])),
      rough[0].slice(0, WIDTH),
    ],
  ],
  ["a detector of windows", { curves: [series] }, { window: WIDTH, step: 1, task: "novelty" }, windows],
])("%s holds no training case, nor do its exports", async (_, input, options, secrets) => {
  const model = await train(input, { seed: 1, threads: 1, ...options });
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const onnx = await exportOnnx(model, { onWarning }).catch((error) => {
    expect(error.message).toMatch(/JavaScript export/);
  });
  expect(found(secrets, numbersIn(loadModel(JSON.stringify(model)).data))).toEqual([]);
  expect(found(secrets, numbersInModule(await exportJs(model, { onWarning })))).toEqual([]);
  if (onnx) expect(found(secrets.slice(0, 20), numbersInBytes(onnx.bytes))).toEqual([]);
  expect(warnings).toEqual([]);
});

const vibrations = noise(30, 512).map((own, i) => own.map((value, k) => value + (i % 2) * (own[k - 1] ?? 0)));
const lives = Array.from({ length: 12 }, (_, unit) => noise(1, 40 + 8 * unit)[0]);
const fleet = lives.map((own) => ({ t: own.map((_, k) => k + 1), values: own }));
const objectsIn = (value) =>
  typeof value !== "object" || value === null || ArrayBuffer.isView(value)
    ? []
    : [value, ...Object.values(value).flatMap(objectsIn)];

test.each([
  ["spectrum", { curves: vibrations, targets: vibrations.map((_, i) => "ab"[i % 2]) }, {}, vibrations],
  [
    "trends",
    { curves: cases.map((own) => own.map((value) => [value])), targets: radii },
    { model: "trees" },
    cases,
  ],
  ["age", { curves: fleet, targets: fleet.map(({ t }) => t) }, { window: 5, task: "regress" }, lives],
])(
  "a model with %s holds neither a case's readings nor its features",
  async (kind, input, options, secrets) => {
    const model = await train(input, { seed: 1, threads: 1, ...options });
    const { dataset } = await studyOf(input, options);
    const encoder = objectsIn(model.data.members).find((own) => own.kind === kind);
    const features = mapRows(encode([encoder], dataset), (row) => [...row]);
    const wanted = features[0].length >= WIDTH ? [secrets, features] : [secrets];
    for (const lists of [numbersIn(model.data), numbersInModule(await exportJs(model))])
      for (const own of wanted) expect(found(own, lists, 0.99)).toEqual([]);
  },
);

test("every leaf of a tree holds at least five cases", async () => {
  const input = {
    rows: table,
    targets: cases.map(([x]) => x).with(0, 6),
  };
  const [{ encoders, learner }] = (await train(input, { model: "trees", seed: 1, threads: 1 })).data.members;
  const features = encode(encoders, (await studyOf(input, {})).dataset);
  expect(learner.trees.length).toBeGreaterThan(0);
  for (let at = 0; at < learner.trees.length; at += 2) {
    const { values } = trees.predict({ ...learner, trees: learner.trees.slice(at, at + 2) }, features);
    for (const leaf of new Set(values))
      expect(values.filter((value) => value === leaf).length).toBeGreaterThanOrEqual(5);
  }
});

test("no centre of a forecast's RBF features is a training window", async () => {
  const model = await train({ curves: [chaos] }, { window: 4, horizon: 1, seed: 1 });
  const { centres, inputs } = model.data.members
    .flatMap(({ encoders }) => encoders)
    .find(({ centres }) => centres);
  const [{ means, scale }] = inputs[0].channels;
  const lasts = centres.values.filter((_, at) => (at + 1) % centres.columns === 0);
  const matches = lasts.filter((last) =>
    chaos.some((value) => Math.abs(last / scale + means.at(-1) - value) < 1e-6),
  );
  // Among 400 values, a few centres come this close by chance.
  expect(matches.length).toBeLessThan(0.05 * centres.rows);
});

test("no two stored means differ by one case", async () => {
  for (const count of [129, 182, 201]) {
    const own = noise(count);
    const targets = own.map((values) => Math.hypot(...values));
    const { data } = await train({ curves: own, targets }, { seed: 1, threads: 1 });
    const rows = numbersIn(data)
      .filter(({ length }) => length % WIDTH === 0 && length <= 256 * WIDTH)
      .flatMap((list) =>
        Array.from({ length: Math.min(40, list.length / WIDTH) }, (_, r) =>
          list.slice(r * WIDTH, (r + 1) * WIDTH),
        ),
      );
    const differences = (a, b) =>
      [6 / 5, count / (count - 1)].map((ratio) => Array.from(a, (value, k) => ratio * value - b[k]));
    expect(
      found(
        own,
        rows.flatMap((a) => rows.flatMap((b) => differences(a, b))),
        0.999,
      ),
    ).toEqual([]);
  }
});

test("an outlier shows in no stored mean, nor in the difference of two", async () => {
  const outlier = cases[0].map((value) => 300 * value);
  for (const input of [
    { curves: cases.with(0, outlier) },
    {
      rows: cases.with(
        0,
        outlier.map((value) => value / 30),
      ),
    },
  ]) {
    const lists = numbersIn((await train(input, { task: "novelty", seed: 1 })).data);
    const { data } = await train({ ...input, targets: radii }, { seed: 1, threads: 1 });
    const columnMeans = data.members
      .flatMap(({ encoders }) => encoders)
      .map(({ columns = [] }) => columns.map(({ mean }) => mean));
    const means = [...lists, ...numbersIn(data), ...columnMeans].filter(({ length }) => length === WIDTH);
    const differences = means.flatMap((a) => means.map((b) => Array.from(a, (value, k) => value - b[k])));
    expect(found([outlier, cases[1]], [...means, ...differences], 0.9)).toEqual([]);
  }
});

test("the stretch that only one curve reaches is not stored", async () => {
  const curves = cases.map((own, i) => ({ values: i ? own : [...own, ...rough[0].slice(0, WIDTH)] }));
  const { data } = await train({ curves, targets: curves }, { seed: 1, threads: 1 });
  expect(found([rough[0], rough[1]], numbersIn(data))).toEqual([]);
});

test("a category of a few cases is learned", async () => {
  const rows = cases.map((_, i) => ({ variety: `variety ${i % 15}` }));
  const data = { rows, targets: cases.map(([error], i) => (i % 15) + 0.1 * error) };
  expect((await train(data, { seed: 1 })).evaluate(data).metrics.r2).toBeGreaterThan(0.99);
});

test("the search finds a case that is there", () => {
  expect(found(cases, [Float32Array.of(1, 2, ...cases[7].map((value) => 3 * value + 1))])).toEqual([7]);
});

test("a name among the inputs gets no weight that would tell its case's target", async () => {
  const rows = cases.map(([x], i) => ({ x, patient: `patient ${i}` }));
  expect(JSON.stringify(await train({ rows, targets: radii }, { seed: 1 }))).not.toMatch(/patient \d/);
});

test("every centroid is a mean of at least five rows, and no row is in two", () => {
  fc.assert(
    fc.property(fc.integer({ min: 5, max: 40 }), fc.integer({ min: 1, max: 10 }), (count, most) => {
      // Each row is a unit vector of its own, so a centroid shows which rows it is made of.
      const values = new Float32Array(count * count).map((_, at) => Number(at % (count + 1) === 0));
      const centroids = centroidsOf({ rows: count, columns: count, values }, most, new Random(count));
      expect(centroids.rows).toBe(Math.min(most, Math.floor(count / 5)));
      expect(Math.max(...centroids.values)).toBeLessThan(1.5 / 3.5);
      const used = [...centroids.values.keys()]
        .filter((at) => centroids.values[at] > 0)
        .map((at) => at % count);
      expect(used.sort((a, b) => a - b)).toEqual([...new Array(count).keys()]);
    }),
  );
});

test("exporting a version-1 model says that it holds cases, also after it was saved again", async () => {
  const open = (name) => {
    const { model } = JSON.parse(
      readFileSync(new URL(`../fixtures/models/${name}.json`, import.meta.url), "utf8"),
    );
    return loadModel(JSON.stringify(loadModel(model)));
  };
  const warningsOf = async (write, name) => {
    const warnings = [];
    await write(open(name), { onWarning: (message) => warnings.push(message) });
    return warnings;
  };
  const holds = [expect.stringMatching(/holds some training cases.*train the model again/)];
  expect(await warningsOf(exportJs, "feedforward-table")).toEqual(holds);
  expect(await warningsOf(exportOnnx, "auto-table")).toEqual(holds);
  expect(await warningsOf(exportOnnx, "feedforward-table")).toEqual([]);
});
