// The default model on machine logs, vibration and near-infrared spectra.
// Usage: npx tsx bench/plant.ts FOLDER [--jobs A,B] [--seeds 1]
// FOLDER holds the files that docs/accuracy.md lists. Jobs that hold out part of a training file, or that reverse
// the loads, are the ones to choose by.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { subset } from "../dist/data/dataset.js";
import { type Dataset, train } from "../dist/index.js";
import { range } from "../dist/math/matrix.js";
import { readDataset } from "../dist/node/index.js";
import { reshuffle } from "./support/reshuffle.js";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { jobs: { type: "string" }, seeds: { type: "string", default: "1" } },
});
if (positionals.length !== 1) throw new Error("Give the data folder: see docs/accuracy.md.");

type Job = (seed: number) => Promise<Dataset[]>;

const read =
  (files: string[], options: Parameters<typeof readDataset>[1]): Job =>
  () =>
    Promise.all(files.map((file) => readDataset(join(positionals[0], file), options)));

const engines = { target: "rul", window: 30 };
const bearings = { window: 1024, step: 1024 };

/** Holds out every third engine of the training file. */
const otherEngines: Job = async (seed) => {
  const [all] = await read(["fd001_train.csv"], engines)(seed);
  const isHeldOut = (i: number): boolean => ((all.windows?.units[i] ?? 0) + seed) % 3 === 0;
  return [false, true].map((side) =>
    subset(
      all,
      range(0, all.size).filter((i) => isHeldOut(i) === side),
    ),
  );
};

function spectra(name: string, targets: string[]): [string, Job][] {
  return targets.map((target) => [
    `${name} ${target}`,
    async (seed) => {
      const options = { target, ignore: targets.filter((other) => other !== target) };
      const [training, test] = await read([`${name}_train.csv`, `${name}_test.csv`], options)(seed);
      return reshuffle(training, test, seed);
    },
  ]);
}

const JOBS: [string, Job][] = [
  ["fd001 training engines", otherEngines],
  ["fd001 test", read(["fd001_train.csv", "fd001_test.csv"], engines)],
  ["cwru 3 to 0", read(["cwru_load3", "cwru_load0"], bearings)],
  ["cwru 0 to 3", read(["cwru_load0", "cwru_load3"], bearings)],
  ...spectra("corn_m5", ["moisture", "oil", "protein", "starch"]),
  ...spectra("soil", ["Nt", "Ciso", "CEC"]),
];

console.log("| job | RMSE or accuracy | processor seconds | last model |\n| --- | --- | --- | --- |");
const seeds = Number(values.seeds);
for (const [name, job] of JOBS) {
  if (values.jobs?.split(",").some((start) => name.startsWith(start)) === false) continue;
  let [score, seconds, description] = [0, 0, ""];
  for (let seed = 1; seed <= seeds; seed++) {
    const [training, test] = await job(seed);
    const start = process.cpuUsage();
    const model = await train(training, { seed, threads: 1 });
    const { user, system } = process.cpuUsage(start);
    const metrics: { rmse?: number; accuracy?: number } = model.evaluate(test, { onWarning() {} })
      .metrics as object;
    score += (metrics.rmse ?? metrics.accuracy ?? Number.NaN) / seeds;
    seconds += (user + system) / 1e6 / seeds;
    description = model.description;
  }
  console.log(`| ${name} | ${score.toPrecision(4)} | ${seconds.toFixed(1)} | ${description} |`);
}
