// What each tuning constant of the default model earns: the defaults against a change, on reshuffled splits.
// Usage: npx tsx bench/ablation.ts FOLDER/INDEX.csv… [--set "NAME=JSON …"]… [--splits 3] [--first 1] [--sets A,B] [--each]
// Each --set is one comparison, such as "draw.chance.span=0" or "candidates.rbf=null". Without any, each rule is
// switched off in turn. --each also prints every set's difference.
import { basename, dirname } from "node:path";
import { parseArgs } from "node:util";
import { SEARCH } from "../dist/ensemble/coordinate-search.js";
import { STACKING } from "../dist/ensemble/weights.js";
import { RBF } from "../dist/features/rbf.js";
import { DRAW } from "../dist/features/sliding/draw.js";
import { type Dataset, type Model, train } from "../dist/index.js";
import { CANDIDATES } from "../dist/tasks/supervised/candidates.js";
import { DEFAULTS } from "../dist/tasks/supervised/defaults.js";
import { reshuffle } from "./support/reshuffle.js";
import { readSets } from "./support/sets.js";

const CONSTANTS = {
  defaults: DEFAULTS,
  candidates: CANDIDATES,
  draw: DRAW,
  rbf: RBF,
  search: SEARCH,
  stacking: STACKING,
};

const RULES_OFF = [
  ...Object.keys(DRAW.chance).map((kind) => `draw.chance.${kind}=0`),
  "draw.orders=1",
  "draw.taper=0",
  "draw.lag=0",
  "draw.rareEvery=1e9",
  "draw.threshold.rank=3",
  "defaults.fRatioCases=0",
  "defaults.weightPenalty=0",
  "defaults.othersPenalty=0",
  "defaults.thinnings=[1]",
  ...(["preprocessing", "kernel", "networkGrid"] as const).flatMap((grid) =>
    Object.keys(DEFAULTS[grid]).map((name) => `defaults.${grid}.${name}=[]`),
  ),
  "defaults.rounds=1",
  "defaults.adaptive.cases=0",
  "defaults.averaging.models=1",
  "defaults.optimism.rbf=0 defaults.optimism.linear=0",
  "rbf.jitter=0",
  "search.leastImprovement=0",
  "stacking.smallestWeight=1e-9",
  ...["spectral", "tunedLinear", "rbf", "feedForward"].map((name) => `candidates.${name}=null`),
];

/** Differences are in points for accuracy, and in percent (100 × the logarithm of the ratio) for the others. */
const MEASURES = ["curves: accuracy", "curves: log loss", "tables: accuracy", "tables: log loss", "RMSE"];

interface Split {
  name: string;
  seed: number;
  parts: [Dataset, Dataset];
}

interface Result {
  scores: Record<string, number>;
  /** Processor time of training and scoring, which other programs disturb less than the clock's. */
  time: number;
}

async function measure({ seed, parts: [training, test] }: Split): Promise<Result> {
  const start = process.cpuUsage();
  const model = await train(training, { seed, threads: 1 });
  const scores =
    test.target?.kind === "classes"
      ? classScores(model as Model<"classify">, test, test.target.values)
      : { RMSE: 100 * Math.log((model as Model<"regress">).evaluate(test).metrics.rmse) };
  const { user, system } = process.cpuUsage(start);
  return { scores, time: user + system };
}

function classScores(model: Model<"classify">, test: Dataset, labels: unknown[]): Result["scores"] {
  const details = model.predictInDetail(test);
  const right = details.filter(({ prediction }, i) => prediction === labels[i]).length;
  const losses = details.map(
    ({ probabilities }, i) => -Math.log(probabilities[model.labels.indexOf(labels[i] as string)] || 1e-15),
  );
  const kind = test.channels.length > 0 ? "curves" : "tables";
  return {
    [`${kind}: accuracy`]: (100 * right) / test.size,
    [`${kind}: log loss`]: 100 * Math.log(sum(losses) / test.size),
  };
}

async function measureAll(splits: Split[]): Promise<Result[]> {
  const results = [];
  for (const split of splits) results.push(await measure(split));
  return results;
}

/** Applies one NAME=JSON, and returns what undoes it. A candidate that is set to null never applies. */
function change(assignment: string): () => void {
  const [name, json] = assignment.split("=");
  const path = name.split(".");
  const key = path.pop() as string;
  type Tree = Record<string, unknown>;
  const owner = path.reduce((tree: Tree | undefined, step) => tree?.[step] as Tree, CONSTANTS);
  const before = owner?.[key];
  if (!owner || before === undefined) throw new Error(`There is no constant "${name}".`);
  owner[key] = JSON.parse(json) ?? { applies: () => false };
  return () => {
    owner[key] = before;
  };
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** The mean of paired differences, and its standard error. */
function summary(differences: number[]): string {
  const { length } = differences;
  if (differences.every((difference) => difference === 0)) return length > 0 ? "0" : "–";
  const mean = sum(differences) / length;
  const error = Math.sqrt(
    sum(differences.map((difference) => (difference - mean) ** 2)) / (length - 1) / length,
  );
  return `${mean > 0 ? "+" : ""}${mean.toFixed(2)} ± ${error.toFixed(2)}`;
}

function printRow(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function printComparison(title: string, pairs: Result[][]): void {
  const cells = MEASURES.map((name) =>
    summary(pairs.flatMap(([a, b]) => (name in a.scores ? b.scores[name] - a.scores[name] : []))),
  );
  const [before, after] = [0, 1].map((k) => sum(pairs.map((pair) => pair[k].time)));
  printRow([title, ...cells, (after / before).toFixed(2)]);
}

const text = { type: "string" } as const;
const { positionals: indexes, values } = parseArgs({
  allowPositionals: true,
  options: {
    set: { ...text, multiple: true, default: RULES_OFF },
    splits: { ...text, default: "3" },
    first: { ...text, default: "1" },
    sets: text,
    each: { type: "boolean" },
  },
});
if (indexes.length === 0) throw new Error("Give the index of a data folder: see docs/accuracy.md.");

const splits: Split[] = [];
for (const index of indexes) {
  for (const { name, train, test } of await readSets(dirname(index), basename(index))) {
    if (values.sets?.split(",").includes(name) === false || splits.some((split) => split.name === name))
      continue;
    for (let k = 0, seed = Number(values.first); k < Number(values.splits); k++, seed++)
      splits.push({ name, seed, parts: reshuffle(train, test, seed) });
  }
}

// One split of each set first, so that compiling is not counted as the defaults' time.
await measureAll(splits.filter(({ seed }) => seed === Number(values.first)));
const defaults = await measureAll(splits);
const header = ["change", ...MEASURES, "time"];
printRow(header);
printRow(header.map(() => "---"));
for (const assignments of values.set) {
  const undo = assignments.split(" ").map(change);
  const pairs = (await measureAll(splits)).map((result, k) => [defaults[k], result]);
  for (const restore of undo.reverse()) restore();
  printComparison(`\`${assignments}\``, pairs);
  for (const name of values.each ? new Set(splits.map(({ name }) => name)) : [])
    printComparison(
      name,
      pairs.filter((_, k) => splits[k].name === name),
    );
}
