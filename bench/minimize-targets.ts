// How many of 51 targets, from 100 down to 1e-8, each minimiser reaches within each budget.
// npx tsx bench/minimize-targets.ts [--dimensions 10] [--instances 2] [--budget 10000] [--noise 0] [NAME…]
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Random } from "../dist/common/random.js";
import { METHOD_NAMES, type MethodName, minimize } from "../dist/index.js";
import { HELD_OUT, instance, TUNING } from "./minimize/functions.js";
import { askPython, type Minimiser, npmPso, PYTHON_PEERS } from "./minimize/peers.js";
import { printTable } from "./support/table.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dimensions: { type: "string", default: "10" },
    instances: { type: "string", default: "2" },
    budget: { type: "string", default: "10000" },
    noise: { type: "string", default: "0" },
  },
});
const [dimensions, instances, noise] = [values.dimensions, values.instances, values.noise].map(Number);
const multiples = [10, 30, 100, 1000, 10_000].filter((multiple) => multiple <= Number(values.budget));
const budgets = multiples.map((multiple) => multiple * dimensions);
const TARGETS = Array.from({ length: 51 }, (_, k) => 10 ** (2 - k / 5));
const FUNCTIONS = { ...TUNING, ...HELD_OUT };
const cases = Object.keys(FUNCTIONS).flatMap((name) =>
  Array.from({ length: instances }, (_, k) => ({ name, dimensions, seed: 101 + k })),
);

/** For each case and budget, the true height of the point that seemed best. */
async function runHere(minimiser: Minimiser): Promise<number[][]> {
  const results: number[][] = [];
  for (const { name, seed } of cases) {
    const height = instance(FUNCTIONS[name], dimensions, seed);
    const random = new Random(seed);
    const reached = budgets.map(() => Infinity);
    let [count, lowest] = [0, Infinity];
    const cost = (x: ArrayLike<number>): number => {
      const exact = height(x);
      const seen = noise > 0 ? exact * Math.exp(noise * random.normal()) + noise * random.normal() : exact;
      count++;
      if (seen < lowest) for (const [k, budget] of budgets.entries()) if (count <= budget) reached[k] = exact;
      lowest = Math.min(lowest, seen);
      return seen;
    };
    await minimiser(cost, dimensions, Math.max(...budgets), seed);
    results.push(reached);
  }
  return results;
}

function ours(method: MethodName): Minimiser {
  const bounds = new Array(dimensions).fill([-5, 5]);
  const target = noise > 0 ? undefined : 1e-8;
  return (cost, _dimensions, maxEvaluations, seed) =>
    minimize(cost, { bounds, method, seed, maxEvaluations, target });
}

async function run(name: string): Promise<number[][] | undefined> {
  if (name in PYTHON_PEERS) {
    const server = [
      process.execPath,
      ...process.execArgv,
      fileURLToPath(new URL("minimize/serve.ts", import.meta.url)),
    ];
    return noise > 0 ? undefined : askPython(name, { cases, budgets, server });
  }
  const minimiser = name === "npm pso" ? npmPso() : ours(name as MethodName);
  return minimiser && runHere(minimiser);
}

function scores(results: number[][], group: object): string {
  const runs = results.filter((_, k) => cases[k].name in group);
  const reached = (k: number): number =>
    runs.reduce((sum, run) => sum + TARGETS.filter((t) => run[k] <= t).length, 0);
  return budgets.map((_, k) => (reached(k) / TARGETS.length / runs.length).toFixed(2)).join(" / ");
}

const rows: string[][] = [];
for (const name of positionals.length > 0
  ? positionals
  : [...METHOD_NAMES, ...Object.keys(PYTHON_PEERS), "npm pso"]) {
  const results = await run(name);
  if (results) rows.push([name, ...[FUNCTIONS, TUNING, HELD_OUT].map((group) => scores(results, group))]);
}
printTable(
  `Share of targets reached at D = ${dimensions}, after ${multiples.join(" / ")} × D evaluations`,
  ["minimiser", "all 30 functions", "18 used in tuning", "12 held out"],
  rows,
);
