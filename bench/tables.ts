// The default model and the boosted trees on tables, beside LightGBM. Times are CPU time on one thread.
// Usage: npx tsx bench/tables.ts DATA_FOLDER [INDEX]
import { encode } from "../dist/features/encoder.js";
import { categoryCounts, fitOrdinal } from "../dist/features/ordinal.js";
import { type Dataset, train } from "../dist/index.js";
import { fitTrees } from "../dist/learners/trees/fit.js";
import { range, zeros } from "../dist/math/matrix.js";
import { TREES } from "../dist/tasks/supervised/trees.js";
import { runPython } from "./support/peers.js";
import { type DataSet, readSets } from "./support/sets.js";
import { printTable } from "./support/table.js";

const LIGHTGBM = {
  variable: "LIGHTGBM_PYTHON",
  modules: ["lightgbm", "pandas"],
  script: "lightgbm-tables.py",
};
const LIGHTGBM_DEFAULTS = {
  ...TREES.shared,
  rounds: 100,
  leaves: 31,
  leafCases: 20,
  featureFraction: 1,
  randomThresholds: false,
};
/** The settings of `--model trees`, in LightGBM's names. */
const SETTINGS = {
  num_leaves: TREES.shallow.leaves,
  min_data_in_leaf: TREES.shallow.leafCases,
  feature_fraction_bynode: TREES.shallow.featureFraction,
  max_bin: TREES.bins,
  lambda_l2: TREES.shared.penalty,
  early_stopping_round: TREES.shared.patience,
};

/** The result, and the least CPU time of some runs. */
async function timed<Result>(work: () => Promise<Result>, runs = 3): Promise<[Result, number]> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, Math.min((user + system) / 1000, runs > 1 ? (await timed(work, runs - 1))[1] : Infinity)];
}

const targetsOf = ({ target }: Dataset): unknown[] => [...(target as { values: Iterable<unknown> }).values];

function plain(dataset: Dataset): object {
  return {
    columns: dataset.columns.map(({ values }) => [...values]),
    categorical: dataset.columns.flatMap(({ kind }, c) => (kind === "category" ? [c] : [])),
    targets: targetsOf(dataset),
    isClasses: dataset.target?.kind === "classes",
  };
}

/** One fit to all the cases, with LightGBM's default settings. */
async function fitOnce(dataset: Dataset): Promise<unknown> {
  const values = targetsOf(dataset);
  const labels = dataset.target?.kind === "classes" ? [...new Set(values)] : undefined;
  const targets = zeros(dataset.size, labels?.length ?? 1);
  values.forEach((value, i) => {
    if (labels) targets.values[i * labels.length + labels.indexOf(value)] = 1;
    else targets.values[i] = Number(value);
  });
  const encoder = await fitOrdinal(dataset);
  const data = {
    features: encode([encoder], dataset),
    categories: categoryCounts(encoder),
    targets,
    bins: 255,
  };
  const folds = [{ training: range(0, dataset.size), heldOut: range(0, 0) }];
  const loss = labels ? "cross-entropy" : "squared";
  return fitTrees({ ...data, loss }, folds, LIGHTGBM_DEFAULTS, { seed: 1, threads: 1 });
}

async function measure(set: DataSet): Promise<{ isClasses: boolean; figures: number[] }> {
  const job = { train: plain(set.train), test: plain(set.test), settings: SETTINGS };
  const peer = runPython<{ score: number; fitMs: number; foldsMs: number }>(LIGHTGBM, job) ?? process.exit(1);
  const [, fitMs] = await timed(() => fitOnce(set.train));
  const [trees, treesMs] = await timed(() => train(set.train, { model: "trees", seed: 1, threads: 1 }));
  const [model, ms] = await timed(() => train(set.train, { seed: 1, threads: 1 }), 1);
  const [own, ofTrees] = [model, trees].map((each) => {
    const { metrics } = each.evaluate(set.test);
    return "logLoss" in metrics ? metrics.logLoss : metrics.rmse;
  });
  return {
    isClasses: model.task === "classify",
    figures: [own / peer.score, ofTrees / peer.score, peer.fitMs / fitMs, peer.foldsMs / treesMs, ms / 1000],
  };
}

const [folder, index = "peers.csv"] = process.argv.slice(2);
if (folder === undefined) throw new Error("Give a data folder: see docs/accuracy.md.");
const results = new Map<string, Awaited<ReturnType<typeof measure>>>();
for (const set of await readSets(folder, index))
  if (!results.has(set.name)) results.set(set.name, await measure(set));
for (const [title, classes] of [
  ["Log loss", true],
  ["RMSE", false],
] as const) {
  const rows = [...results].filter(([, { isClasses }]) => isClasses === classes);
  const mean = (k: number): number =>
    Math.exp(rows.reduce((sum, [, { figures }]) => sum + Math.log(figures[k]), 0) / rows.length);
  const headings = ["default", "trees", "speed of one fit", "speed of --model trees", "default, seconds"];
  printTable(
    `${title} and speed, as multiples of LightGBM's`,
    ["set", ...headings],
    [
      ...rows.map(([name, { figures }]) => [name, ...figures]),
      ["**geometric mean**", ...headings.map((_, k) => mean(k))],
    ],
  );
}
