// The minimiser's own speed beside its peers', and three classic constrained designs.
import { METHOD_NAMES, minimize } from "../dist/index.js";
import { DESIGNS } from "./minimize/designs.js";
import { askPython, npmPso } from "./minimize/peers.js";
import { printTable, speedUp } from "./support/table.js";
import { median, timeWarm } from "./support/timing.js";

const EVALUATIONS = 200_000;
const SEEDS = 50;

function sphere(x: ArrayLike<number>): number {
  let sum = 0;
  for (let d = 0; d < x.length; d++) sum += (x[d] - 1) ** 2;
  return sum;
}

async function rateOf(work: () => unknown): Promise<number> {
  return (1000 * EVALUATIONS) / (await timeWarm(work, { rounds: 3 }));
}

async function throughput(dimensions: number): Promise<void> {
  const rates: [string, number | undefined][] = [];
  for (const method of METHOD_NAMES) {
    const options = {
      bounds: new Array(dimensions).fill([-5, 5]),
      method,
      seed: 1,
      maxEvaluations: EVALUATIONS,
    };
    rates.push([method, await rateOf(() => minimize(sphere, options))]);
  }
  const [pygmo, pycma] = ["pygmo pso", "pycma"].map((peer) => askPython<number>(peer, { dimensions }));
  const npm = npmPso();
  rates.push(["pygmo pso", pygmo], ["pycma", pycma]);
  rates.push(["npm pso", npm && (await rateOf(() => npm(sphere, dimensions, EVALUATIONS, 1)))]);
  printTable(
    `Evaluations of a sphere per second, D = ${dimensions}`,
    ["minimiser", "thousands", "against pygmo pso", "against pycma"],
    rates.map(([name, rate]) => [
      name,
      rate && rate / 1000,
      ...[pygmo, pycma].map((peer) => (peer ? speedUp(peer, rate) : undefined)),
    ]),
  );
}

async function designs(): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, { cost, options, optimum }] of Object.entries(DESIGNS)) {
    const needed: number[] = [];
    for (let seed = 1; seed <= SEEDS; seed++) {
      const result = await minimize(cost, { ...options, seed, target: 1.001 * optimum });
      if (result.stopReason === "target") needed.push(result.evaluations);
    }
    rows.push([name, String(optimum), `${needed.length} of ${SEEDS}`, median(needed), Math.max(...needed)]);
  }
  printTable(
    "Constrained designs, under the defaults",
    ["design", "optimum", "feasible and within 0.1%", "median evaluations", "most"],
    rows,
  );
}

await throughput(10);
await throughput(100);
await designs();
