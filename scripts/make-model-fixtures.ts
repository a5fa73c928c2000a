// Adds the missing files to test/fixtures/models: one small model of each kind, with its predictions.
// Run `npm run build`, then `npx tsx scripts/make-model-fixtures.ts`. It never replaces a file, since a
// released fixture is the proof that old models still open.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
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

const kinds: Record<
  string,
  [inputs: { curves?: typeof curves; rows?: typeof rows }, targets: unknown[] | undefined, TrainOptions]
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
  "window-classes": [{ curves }, labels, { window: 12, step: 6, model: "process", basisSize: 4 }],
  novelty: [{ curves, rows }, undefined, { task: "novelty" }],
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
