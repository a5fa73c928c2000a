// Detectors trained on one class of each two-class set, against the distance to the nearest raw training case.
// Usage: npx tsx bench/novelty.ts DATA_FOLDER [SEED]

import { timeRange } from "../dist/data/channels.js";
import { type Dataset, subset } from "../dist/data/dataset.js";
import { evenTimes, readingsAt } from "../dist/data/readings.js";
import { type DetectionMetrics, train } from "../dist/index.js";
import { interpolate } from "../dist/math/interpolation.js";
import { classificationIndex, readSets } from "./support/sets.js";
import { printTable } from "./support/table.js";

const mean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

function labelsOf({ target }: Dataset): unknown[] {
  return target?.kind === "classes" ? target.values : [];
}

/** Each case's readings end to end, on the grid of the training cases. */
function rawCurves(dataset: Dataset, training: Dataset): number[][] {
  const grids = training.channels.map((channel) =>
    evenTimes(timeRange(channel), Math.max(...channel.length)),
  );
  return Array.from({ length: dataset.size }, (_, i) =>
    dataset.channels.flatMap((channel, c) => {
      const readings = readingsAt(channel, i);
      return readings.times.length > 0 ? [...interpolate(readings, grids[c])] : [...grids[c]].fill(0);
    }),
  );
}

function nearestNeighbourAuc(healthy: Dataset, test: Dataset, label: unknown): number {
  const known = rawCurves(healthy, healthy);
  const distances = rawCurves(test, healthy).map((curve) =>
    Math.min(...known.map((other) => curve.reduce((sum, value, k) => sum + (value - other[k]) ** 2, 0))),
  );
  const [usual, faulty] = [true, false].map((same) =>
    distances.filter((_, i) => (labelsOf(test)[i] === label) === same),
  );
  return mean(faulty.map((far) => mean(usual.map((near) => (Math.sign(far - near) + 1) / 2))));
}

const [folder, seed = 1] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder that holds the data sets.");
const results: { name: string; figures: number[] }[] = [];
for (const { name, train: all, test } of await readSets(folder, classificationIndex(folder))) {
  const labels = [...new Set(labelsOf(all))];
  if (labels.length !== 2 || all.channels.length === 0) continue;
  const runs: number[][] = [];
  for (const label of labels) {
    const healthy = subset(
      all,
      labelsOf(all).flatMap((own, i) => (own === label ? [i] : [])),
    );
    const model = await train(healthy, { task: "novelty", seed: Number(seed), threads: 1 });
    const { auc, falseAlarmRate, detectionRate } = model.evaluate(test).metrics as Required<DetectionMetrics>;
    runs.push([auc, nearestNeighbourAuc(healthy, test, label), falseAlarmRate, detectionRate]);
  }
  results.push({ name, figures: runs[0].map((_, k) => mean(runs.map((run) => run[k]))) });
}
results.push({
  name: "mean",
  figures: results[0].figures.map((_, k) => mean(results.map(({ figures }) => figures[k]))),
});
printTable(
  "Each class in turn taken as healthy, and scored on the test split",
  ["set", "AUC", "nearest neighbour's AUC", "false alarms (5% stated)", "faults detected"],
  results.map(({ name, figures }) => [name, ...figures.map((value) => value.toFixed(3))]),
);
