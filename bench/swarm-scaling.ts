// How network training scales: with threads, with cases, and in memory with iterations.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { RunOptions } from "../dist/learners/network/trainers/run.js";
import { trainNetwork } from "../dist/learners/network/trainers/train-network.js";
import { enableThreads } from "../dist/threads/enable.js";
import { type Problem, simulate } from "./support/networks.js";
import { printTable, speedUp } from "./support/table.js";
import { timeWarm } from "./support/timing.js";

enableThreads();

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

const RUNS: Record<string, Partial<RunOptions>> = {
  "pso, 15 generations of 60": { trainer: "pso", swarmSize: 60, iterations: 15 },
  "pso with race, 60 generations of 60": { trainer: "pso", swarmSize: 60, iterations: 60, race: true },
  "lbfgs, 200 gradients": { trainer: "lbfgs", iterations: 200 },
};

function time(problem: Problem, options: Partial<RunOptions>, threads: number): Promise<number> {
  return timeWarm(() => trainNetwork(problem, { ...options, seed: 1, threads }), { rounds: 3, roundMs: 1 });
}

async function memoryRows(): Promise<number[][]> {
  const iterations = 100_000;
  const rows: number[][] = [];
  const onProgress: RunOptions["onProgress"] = ({ fraction }) => {
    const iteration = Math.round(fraction * iterations);
    if (![1000, 25_000, 50_000, iterations].includes(iteration)) return;
    collectGarbage();
    const { heapUsed, external, rss } = process.memoryUsage();
    rows.push([iteration, (heapUsed + external) / 1e6, rss / 1e6]);
  };
  await trainNetwork(simulate(160, 4, 8), { trainer: "pso", seed: 1, iterations, onProgress });
  return rows;
}

printTable("Memory during one swarm's run, MB", ["iteration", "in use", "resident"], await memoryRows());

const [small, large] = [2000, 20_000].map((cases) => simulate(cases, 128, 32));
const rows = [];
for (const [name, options] of Object.entries(RUNS)) {
  const [tenth, one, two] = [
    await time(small, options, 1),
    await time(large, options, 1),
    await time(large, options, 2),
  ];
  rows.push([name, one, two, speedUp(two, one), speedUp(tenth, one)]);
}
printTable(
  "Training on 20000 cases × 128 inputs × 32 hidden, ms",
  ["trainer", "one thread", "two threads", "ratio", "one thread's time over that for 2000 cases"],
  rows,
);
