// `auto` on small budgets: eight standard functions, four tuning tasks beside Optuna's TPE, and its own time per trial.
// npx tsx bench/minimize-costly.ts [--seeds 30] [--tables FILE]; FILE holds what minimize/tuning.py printed earlier.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { minimize } from "../dist/index.js";
import { STANDARD } from "./minimize/standard.js";
import { runPython } from "./support/peers.js";
import { figure, printTable } from "./support/table.js";
import { median } from "./support/timing.js";

type Axis = { nodes: number } & ({ choices: string[] } | { min: number; max: number; log?: boolean });
type Tables = Record<string, { space: Record<string, Axis>; losses: number[]; tpe: number[][] }>;

const { values } = parseArgs({
  options: { seeds: { type: "string", default: "30" }, tables: { type: "string" } },
});
const seeds = Number(values.seeds);

/** For each seed, the best cost after each evaluation. */
async function progress<X>(cost: (x: X) => number, options: object): Promise<number[][]> {
  const runs: number[][] = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const bests: number[] = [];
    const watched = (x: X): number => {
      const value = cost(x);
      bests.push(Math.min(value, bests.at(-1) ?? value));
      return value;
    };
    await minimize(watched as never, { ...options, seed } as never);
    runs.push(bests);
  }
  return runs;
}

async function standard(): Promise<void> {
  const budgets = [30, 60, 100, 200];
  const rows: (string | number)[][] = [];
  for (const [name, { cost, bounds, least }] of Object.entries(STANDARD)) {
    const before = process.cpuUsage();
    const runs = await progress(cost, { bounds, maxEvaluations: 200 });
    const gaps = budgets.map((budget) => Math.max(0, median(runs.map((run) => run[budget - 1])) - least));
    rows.push([name, ...gaps, process.cpuUsage(before).user / 1000 / 200 / seeds]);
  }
  printTable("Median height above the optimum", ["function", ...budgets.map(String), "ms a trial"], rows);
}

function nodeOf(axis: Axis, value: string | number): number {
  if ("choices" in axis) return axis.choices.indexOf(value as string);
  const { min, max, log, nodes } = axis;
  return log
    ? Math.round(((nodes - 1) * Math.log(Number(value) / min)) / Math.log(max / min))
    : Number(value) - min;
}

async function tuning(tables: Tables): Promise<void> {
  const budgets = [30, 60, 100];
  const rows: string[][] = [];
  for (const [name, { space: axes, losses, tpe }] of Object.entries(tables)) {
    const space = Object.fromEntries(Object.entries(axes).map(([key, { nodes: _, ...axis }]) => [key, axis]));
    const loss = (x: Record<string, string | number>): number =>
      losses[Object.entries(axes).reduce((at, [key, axis]) => at * axis.nodes + nodeOf(axis, x[key]), 0)];
    const ours = await progress(loss, { space, maxEvaluations: 100 });
    const excess = (runs: number[][], budget: number): string =>
      figure(
        100 * (runs.reduce((sum, run) => sum + run[budget - 1], 0) / runs.length / Math.min(...losses) - 1),
      );
    rows.push([name, ...budgets.map((budget) => `${excess(ours, budget)} / ${excess(tpe, budget)}`)]);
  }
  printTable(
    "Mean loss above the grid's best, in percent: auto / TPE",
    ["task", ...budgets.map(String)],
    rows,
  );
}

await standard();
const python = {
  variable: "OPTIMIZERS_PYTHON",
  modules: ["sklearn", "optuna"],
  script: "minimize/tuning.py",
};
const tables: Tables | undefined = values.tables
  ? JSON.parse(readFileSync(values.tables, "utf8"))
  : runPython(python, { seeds, trials: 100 });
if (tables) await tuning(tables);
