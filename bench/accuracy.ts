// The default model's held-out scores over a data folder, averaged over seeds.
// Usage: npx tsx bench/accuracy.ts DATA_FOLDER [--seeds 3] [--neurons N] [--trainer NAME] [--model NAME]
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type TrainOptions, train } from "../dist/index.js";
import { classificationIndex, type DataSet, readSets } from "./support/sets.js";
import { printTable } from "./support/table.js";
import { timeWarm } from "./support/timing.js";

const OTHER_INDEX = "other-tasks.csv";

const text = { type: "string" } as const;
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { seeds: { ...text, default: "3" }, neurons: text, trainer: text, model: text },
});
const { seeds, neurons, ...named } = values;
const options = { ...named, neurons: neurons && Number(neurons) } as TrainOptions;

interface Result {
  set: DataSet;
  /** Accuracy, or RMSE for a quantity. */
  score: number;
  coverage?: number;
  predictMs: number;
}

const mean = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0) / numbers.length;
const fixed = (value: number): string | undefined => (Number.isNaN(value) ? undefined : value.toFixed(4));
const column = ({ row }: DataSet, name: string): number => Number.parseFloat(row[name]);

async function measure(set: DataSet): Promise<Result> {
  const runs = [];
  let predictMs = 0;
  for (let seed = 1; seed <= Number(seeds); seed++) {
    const model = await train(set.train, { ...options, seed });
    runs.push(model.evaluate(set.test).metrics);
    predictMs += (await timeWarm(() => model.predict(set.test), { rounds: 1, roundMs: 1 })) / Number(seeds);
  }
  const score = mean(runs.map((metrics) => ("accuracy" in metrics ? metrics.accuracy : metrics.rmse)));
  const coverage = "accuracy" in runs[0] ? undefined : mean(runs.map((metrics) => metrics.coverage));
  return { set, score, coverage, predictMs };
}

async function measureAll(folder: string, index?: string): Promise<Result[]> {
  const results = [];
  for (const set of await readSets(folder, index)) results.push(await measure(set));
  return results;
}

function printClasses(title: string, results: Result[], peers: Record<string, string>): void {
  if (results.length === 0) return;
  const scores = results.map(({ set, score }) => [
    score,
    ...Object.keys(peers).map((peer) => column(set, peer)),
  ]);
  const means = scores[0].map((_, k) => mean(scores.map((row) => row[k])));
  printTable(
    title,
    ["set", "curveswarm", ...Object.values(peers)],
    [...results.map(({ set }, i) => [set.name, ...scores[i].map(fixed)]), ["**mean**", ...means.map(fixed)]],
  );
  console.log(
    `\nPredicting every test file took ${Math.round(results.length * mean(results.map(({ predictMs }) => predictMs)))} ms.`,
  );
}

function printQuantities(results: Result[]): void {
  if (results.length === 0) return;
  const ratios = results.map(({ set, score }) => score / column(set, "best"));
  const pooled =
    mean(results.map(({ set, coverage = 0 }) => coverage * set.test.size)) /
    mean(results.map(({ set }) => set.test.size));
  printTable(
    "Quantities and curves: RMSE",
    ["set", "curveswarm", "best peer", "which", "ratio", "inside the 90% interval"],
    [
      ...results.map(({ set, score, coverage }, i) => [
        set.name,
        score,
        column(set, "best") || undefined,
        set.row.peer,
        ratios[i] || undefined,
        coverage,
      ]),
      ["**geometric mean; pooled**", "", "", "", Math.exp(mean(ratios.map(Math.log))) || undefined, pooled],
    ],
  );
}

const [folder] = positionals;
if (folder === undefined) throw new Error("Give a data folder: see docs/accuracy.md.");
const isClasses = ({ coverage }: Result): boolean => coverage === undefined;
const first = await measureAll(folder, classificationIndex(folder));
printClasses("Classes of curves: accuracy", first.filter(isClasses), {
  minirocket: "MiniRocket",
  multirocket_hydra: "MultiRocket-Hydra",
});
// A compact model needs curves, which the tables among the other tasks lack.
const others =
  existsSync(join(folder, OTHER_INDEX)) && !neurons && !named.model
    ? await measureAll(folder, OTHER_INDEX)
    : [];
printClasses("Tables: accuracy", others.filter(isClasses), { best: "best peer" });
printQuantities([...first, ...others].filter((result) => !isClasses(result)));
