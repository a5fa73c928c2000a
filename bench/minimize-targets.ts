// How many of 51 targets, from 100 down to 1e-8, each minimiser reaches on the 24 BBOB functions.
// npx tsx bench/minimize-targets.ts [--dimensions 10] [--instances 5] [--budget 1000] [--noise 0] [NAME…]
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Random } from "../dist/common/random.js";
import { METHOD_NAMES, type MethodName, minimize } from "../dist/index.js";
import { bbob } from "./minimize/bbob.js";
import { askPython, type Minimiser, npmPso, PYTHON_PEERS } from "./minimize/peers.js";
import { printTable } from "./support/table.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dimensions: { type: "string", default: "10" },
    instances: { type: "string", default: "5" },
    budget: { type: "string", default: "1000" },
    noise: { type: "string", default: "0" },
  },
});
const [dimensions, instances, noise] = [values.dimensions, values.instances, values.noise].map(Number);
const multiples = [10, 30, 100, 1000, 10_000].filter((multiple) => multiple <= Number(values.budget));
const budgets = multiples.map((multiple) => multiple * dimensions);
const TARGETS = Array.from({ length: 51 }, (_, k) => 10 ** (2 - k / 5));
// The defaults were chosen on instances from 101 on.
const cases = Array.from({ length: 24 * instances }, (_, k) => ({
  id: 1 + (k % 24),
  dimensions,
  seed: 1 + Math.floor(k / 24),
}));

/** For each case and budget, the true height of the point that seemed best. */
async function runHere(minimiser: Minimiser): Promise<number[][]> {
  const results: number[][] = [];
  for (const { id, seed } of cases) {
    const height = bbob(id, dimensions, seed);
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

function scores(runs: number[][]): string[] {
  const reached = (k: number): number =>
    runs.reduce((sum, run) => sum + TARGETS.filter((t) => run[k] <= t).length, 0);
  return budgets.map((_, k) => (reached(k) / TARGETS.length / runs.length).toFixed(3));
}

const rows: string[][] = [];
for (const name of positionals.length > 0
  ? positionals
  : [...METHOD_NAMES, ...Object.keys(PYTHON_PEERS), "npm pso"]) {
  const results = await run(name);
  if (results) rows.push([name, ...scores(results)]);
}
printTable(
  `Fraction of targets reached at D = ${dimensions}, by the number of evaluations`,
  ["minimiser", ...budgets.map(String)],
  rows,
);
