// The default model of each set on a fixed grid, and a detector trained on its first class, exported to ONNX.
// ONNX Runtime and the library then predict the test split. Models are kept in CACHE_FOLDER, if one is given.
// Usage: npx tsx bench/onnx.ts DATA_FOLDER [CACHE_FOLDER]

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sharedGrid } from "../dist/data/channels.js";
import { type Channel, type Dataset, subset } from "../dist/data/dataset.js";
import { exportOnnx, loadModel, type Model, train } from "../dist/index.js";
import { conform } from "../dist/io/conform.js";
import { median, moments } from "../dist/math/statistics.js";
import { rowsOf, runOnnx } from "../test/export/onnx-runtime.js";
import { readSets } from "./support/sets.js";
import { printTable } from "./support/table.js";

const [folder, cache] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder that holds the data sets.");
if (cache) mkdirSync(cache, { recursive: true });

async function modelOf(name: string, cases: Dataset, task?: "novelty"): Promise<Model> {
  const path = cache && join(cache, `${name}.json`);
  if (path && existsSync(path)) return loadModel(readFileSync(path, "utf8"));
  const model = await train(cases, { task, seed: 1, threads: 1 });
  if (path) writeFileSync(path, JSON.stringify(model));
  return model;
}

/** Whether the curves share their times, and most reach the last. Gaps are allowed. */
function isOnFixedGrid(channel: Channel): boolean {
  return sharedGrid(channel)?.length === median(channel.length);
}

/** The standard deviation of the training targets. That of a curve is taken over all its times. */
function spreadOf({ target }: Dataset): number {
  if (target?.kind === "curve") return moments(target.channel.values).deviation;
  return target?.kind === "numbers" ? moments(target.values).deviation : 1;
}

const results: {
  name: string;
  task: string;
  cases: number;
  same?: number;
  gap: number;
  size: number;
  time: number;
}[] = [];

async function compare(name: string, model: Model, test: Dataset, spread: number): Promise<void> {
  const { bytes, layout } = await exportOnnx(model);
  const rows = rowsOf(conform(test, model.data.schema), layout);
  if (!rows) throw new Error(`The test cases of ${name} are on another grid than the training cases.`);
  const start = process.cpuUsage();
  const outputs = await runOnnx(bytes, rows);
  const time = process.cpuUsage(start).user / 1000 / test.size;
  const details = model.predictInDetail(test, { onWarning: () => {} });
  const field =
    (["probabilities", "novelty", "prediction"] as const).find((key) => key in outputs) ?? "prediction";
  const theirs = outputs[field].flat() as number[];
  const gap = details
    .flatMap((detail) => detail[field] as number[])
    .reduce((most, value, k) => Math.max(most, Math.abs(value - theirs[k]) / spread), 0);
  const same =
    model.task === "regress"
      ? undefined
      : details.filter(({ prediction }, i) => `${prediction}` === outputs.prediction[i]).length;
  results.push({ name, task: model.task, cases: test.size, same, gap, size: bytes.length / 1000, time });
}

for (const index of ["curve-classification.csv", "other-tasks.csv"]) {
  for (const { name, train: all, test } of await readSets(folder, index)) {
    if (!all.channels.every(isOnFixedGrid)) continue;
    await compare(name, await modelOf(name, all), test, spreadOf(all));
    if (all.target?.kind !== "classes") continue;
    const { values } = all.target;
    const healthy = subset(
      all,
      values.flatMap((label, i) => (label === values[0] ? [i] : [])),
    );
    await compare(name, await modelOf(`${name}-detector`, healthy, "novelty"), test, 1);
  }
}

const GAPS = {
  classify: "in a probability",
  regress: "as a fraction of the target's spread",
  novelty: "in novelty",
};
for (const [task, gaps] of Object.entries(GAPS)) {
  const own = results.filter((result) => result.task === task);
  const total = (key: "cases" | "same"): number => own.reduce((sum, result) => sum + (result[key] ?? 0), 0);
  const agreement = task === "regress" ? "" : `, of which ${total("same")} get the same label`;
  printTable(
    `${task}: ${own.length} sets and ${total("cases")} test cases${agreement}`,
    ["set", "cases", "same label", `largest difference ${gaps}`, "kB", "CPU ms per case, with loading"],
    own.map(({ name, cases, same, gap, size, time }) => [
      name,
      cases,
      same,
      gap.toExponential(1),
      size,
      time,
    ]),
  );
}
