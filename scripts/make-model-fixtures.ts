// Adds the missing files to test/fixtures/models: one small model of each kind, with its predictions.
// Run `npm run build`, then `npx tsx scripts/make-model-fixtures.ts`. It never replaces a file, since a
// released fixture is the proof that old models still open.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { Random } from "../dist/common/random.js";
import { type TrainOptions, train } from "../dist/index.js";
import { waves } from "../test/training/cases.js";

const folder = new URL("../test/fixtures/models/", import.meta.url);
const { curves: even, labels, heights } = waves(24);
const curves = even.map((values, i) => ({
  t: values.map((_, k) => 10 + k + (i % 3) * Math.sin(k) * 0.2),
  values: [values.map((value, k) => (k === i ? null : Number(value.toFixed(3))))],
}));
const rows = heights.map((height, i) => ({
  mass: i === 1 ? null : Number(height.toFixed(1)),
  site: "ab"[i % 2],
}));
const pairs = heights.map((height, i) => ({ height, lean: even[i][23] - even[i][0] }));
const many = Array.from({ length: 90 }, (_, i) => ({
  mass: i % 9 === 1 ? null : (i * 37) % 50,
  site: "abcde"[i % 5],
}));
const yields = many.map(({ mass, site }) => Math.min((mass ?? 40) + 9 * "adbec".indexOf(site), 60));
const random = new Random(1);
const hums = labels.map((_, i) => {
  const noise = Array.from({ length: 257 }, () => random.normal());
  const values = noise.slice(1).map((value, k) => Number((value + (i / 12 - 1) * noise[k]).toFixed(2)));
  return { t: values.map((_, k) => k), values: [values] };
});
const fleet = Array.from({ length: 8 }, (_, unit) => {
  const t = Array.from({ length: 12 + 8 * unit }, (_, k) => k + 1);
  return { t, values: [t.map((age) => Number((age / 50 + Math.sin(age * (unit + 1))).toFixed(2)))] };
});

const plant = Array.from({ length: 4 }, () => {
  const t = Array.from({ length: 16 }, (_, k) => k);
  const load = t.map((k) => Math.sin(k / 2) + 0.3 * random.normal());
  const sensor = (gain: number): number[] =>
    load.map((value) => Number((gain * value + 0.1 * random.normal()).toFixed(2)));
  return { t, values: [1, -2, 3, 0.5, 1].map(sensor) };
});

const shops = [20, 300].map((size) => {
  const t = Array.from({ length: 63 }, (_, k) => k);
  const offers = t.map(() => Number(random.uniform() < 0.2));
  const sales = t.map(
    (k) => size * (k % 7 < 5 ? 1 : 1.5) * (1 + offers[k] / 2) * (1 + 0.05 * random.normal()),
  );
  return { t, values: { sales: t.map((k) => (k < 60 ? Math.round(sales[k]) : null)), offers } };
});

const kinds: Record<
  string,
  [
    inputs: { curves?: typeof curves | typeof shops; rows?: typeof rows },
    targets: unknown[] | undefined,
    TrainOptions,
  ]
> = {
  "legendre-classes": [{ curves, rows }, labels, { model: "process", basisSize: 6, trainer: "qpso" }],
  "fourier-number": [
    { curves },
    heights,
    { model: "process", basis: "fourier", basisSize: 5, activation: "tanh" },
  ],
  "bspline-curve": [{ curves }, even, { model: "process", basis: "bspline", basisSize: 6, hidden: [3] }],
  "feedforward-table": [{ rows }, pairs, { model: "feedforward", hidden: [4, 3], activation: "relu" }],
  "feedforward-curves": [
    { curves },
    labels,
    { model: "feedforward", hidden: [2], outputActivation: "logsig" },
  ],
  "auto-classes": [{ curves, rows }, labels, {}],
  "auto-number": [{ curves }, heights, {}],
  "auto-table": [{ rows }, labels, {}],
  "compact-classes": [{ curves }, labels, { neurons: 16 }],
  forecast: [{ curves }, undefined, { window: 6, horizon: 2 }],
  "forecast-blend": [
    { curves: shops },
    undefined,
    { target: "sales", known: "offers", season: 7, horizon: 3, window: 14 },
  ],
  "window-classes": [{ curves }, labels, { window: 12, step: 6, model: "process", basisSize: 4 }],
  novelty: [{ curves, rows }, undefined, { task: "novelty" }],
  "trees-number": [{ rows: many }, yields, { model: "trees", task: "regress", iterations: 10 }],
  "trees-costs": [
    { rows: many },
    yields.map((value) => (value < 30 ? "low" : value < 50 ? "middle" : "high")),
    { model: "trees", iterations: 5, loss: { low: { middle: 4 } } },
  ],
  "trees-trends-age": [
    { curves: fleet },
    fleet.map(({ t }) => t),
    { model: "trees", task: "regress", window: 4, iterations: 10 },
  ],
  "novelty-relations": [{ curves: plant }, undefined, { task: "novelty", window: 6, step: 2 }],
  "novelty-rows": [{ rows: many }, undefined, { task: "novelty" }],
  "novelty-shapes": [{ curves: hums.slice(0, 6) }, undefined, { task: "novelty" }],
  spectrum: [{ curves: hums }, hums.map((_, i) => i / 12 - 1), {}],
};

mkdirSync(folder, { recursive: true });
for (const [name, [inputs, targets, options]] of Object.entries(kinds)) {
  const file = new URL(`${name}.json`, folder);
  if (existsSync(file)) continue;
  const model = await train({ ...inputs, targets: targets as string[] }, { seed: 1, ...options });
  const input = { curves: inputs.curves?.slice(0, 4), rows: inputs.rows?.slice(0, 4) };
  writeFileSync(file, `${JSON.stringify({ model, input, predictions: model.predictInDetail(input) })}\n`);
  console.log(`Wrote ${name}.json: ${model.description}`);
}
