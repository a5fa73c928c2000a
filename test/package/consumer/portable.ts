// Compiled without Node's types, then run. Each @ts-expect-error shows that a type is not `any`.
import {
  compare,
  createOptimizer,
  crossValidate,
  exportJs,
  exportOnnx,
  type Label,
  loadModel,
  type Model,
  minimize,
  train,
} from "curveswarm";

const tuned = await minimize(({ rate, kind }) => Math.abs(rate - 0.1) + (kind === "b" ? 0 : 1), {
  space: { rate: { min: 1e-4, max: 1, log: true }, kind: { choices: ["a", "b"] } },
  seed: 1,
  maxEvaluations: 300,
});
const kind: "a" | "b" = tuned.x.kind;
// @ts-expect-error: a real parameter is a number
tuned.x.rate satisfies string;
// @ts-expect-error: the space has no such parameter
tuned.x.depth satisfies unknown;

const optimizer = createOptimizer({ bounds: [[0, 1]], method: "pso", seed: 1 });
optimizer.tell(optimizer.ask().map(([x]) => x ?? 0));

const rows = Array.from({ length: 20 }, (_, x) => ({ x: x - 9.5 }));
const data = { rows, targets: rows.map(({ x }) => (x < 0 ? "low" : "high")) };
const model: Model = loadModel(JSON.stringify(await train(data, { model: "feedforward", seed: 1 })));
// @ts-expect-error: no such option
await train(data, { hiden: [4] }).catch(() => {});

// A named task gives its own types, with no casts.
const numbers = { rows, targets: rows.map(({ x }) => 2 * x) };
const series = { curves: [Array.from({ length: 60 }, (_, t) => Math.sin(t))] };
const classifier = await train(data, { task: "classify", seed: 1 });
classifier.predict(data) satisfies string[];
classifier.labels satisfies Label[];
classifier.predictInDetail(data)[0]?.probabilities.length satisfies number | undefined;
classifier.evaluate(data).metrics.accuracy satisfies number;
// @ts-expect-error: a classifier has no RMSE
classifier.evaluate(data).metrics.rmse satisfies unknown;
loadModel(JSON.stringify(classifier), "classify").evaluate(data).metrics.accuracy satisfies number;
const regressor = await train(numbers, { task: "regress", seed: 1 });
regressor.predict(numbers) satisfies number[];
regressor.schema.columns.length satisfies number;
(await crossValidate(numbers, { task: "regress", folds: 2 })).metrics.rmse satisfies number;
const forecaster = await train(series, { window: 6, horizon: 2, seed: 1 });
forecaster.predict(series) satisfies number[][];
forecaster.evaluate(series).metrics.mae satisfies number;
const detector = await train({ rows }, { task: "novelty", seed: 1 });
detector.predict({ rows }) satisfies ("normal" | "novel")[];
detector.evaluate({ rows }).metrics.falseAlarmRate satisfies number | undefined;

const comparison = await compare(data, { runs: 1, maxEvaluations: 100 });
const sizes: number[] = [(await exportJs(model)).length, (await exportOnnx(model)).bytes.length];

console.log(
  JSON.stringify({
    kind,
    predictions: model.predict({ rows: [{ x: -8 }, { x: 8 }] }),
    runs: comparison.task === "classify" && comparison.trainers[0]?.metrics.accuracy.values.length,
    exported: sizes.every((size) => size > 0),
  }),
);
