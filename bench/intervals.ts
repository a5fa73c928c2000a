// The 90% intervals of the default model, on reshuffled splits of regression sets.
//   tsx bench/intervals.ts FOLDER INDEX [RESHUFFLES]
import { train } from "../dist/index.js";
import { mean } from "../dist/math/statistics.js";
import { reshuffle } from "./support/reshuffle.js";
import { readSets } from "./support/sets.js";

const MISSED = 0.1;

interface Interval {
  actual: number;
  prediction: number;
  lower: number;
  upper: number;
}

const holds = ({ actual, lower, upper }: Interval): number => Number(lower <= actual && actual <= upper);

/** Gneiting and Raftery (2007), eq. 43. Lower is better. */
function intervalScore({ actual, lower, upper }: Interval): number {
  return upper - lower + (2 / MISSED) * Math.max(lower - actual, actual - upper, 0);
}

const [folder, index, reshuffles = "3"] = process.argv.slice(2);
const pooled: number[][] = [[], [], [], [], []];
console.log(
  "| set | held | mean width | interval score | held in each fifth of the predictions |\n|---|---|---|---|---|",
);
for (const set of await readSets(folder, index)) {
  if (set.row.metric !== "rmse" || set.train.target?.kind !== "numbers") continue;
  const fifths = pooled.map((): Interval[] => []);
  for (let seed = 1; seed <= Number(reshuffles); seed++) {
    const [known, fresh] = reshuffle(set.train, set.test, seed);
    const model = await train(known, { task: "regress", seed, threads: 1 });
    const cases = model.evaluate(fresh, { onWarning() {} }).predictions as Interval[];
    cases.sort((a, b) => a.prediction - b.prediction);
    for (const [i, one] of cases.entries()) fifths[Math.floor((5 * i) / cases.length)].push(one);
  }
  const all = fifths.flat();
  const held = fifths.map((fifth) => mean(fifth.map(holds)));
  for (const [k, fraction] of held.entries()) pooled[k].push(fraction);
  const figures = [holds, ({ lower, upper }: Interval) => upper - lower, intervalScore].map((figure) =>
    Number(mean(all.map(figure)).toPrecision(4)),
  );
  console.log(`| ${set.name} | ${figures.join(" | ")} | ${held.map((own) => own.toFixed(2)).join(" ")} |`);
}
console.log(
  `| mean | ${mean(pooled.flat()).toFixed(3)} | | | ${pooled.map((own) => mean(own).toFixed(2)).join(" ")} |`,
);
