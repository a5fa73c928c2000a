// Swarm training on the GPU beside the processor's threads and a compiled JAX swarm on the same card.
//
//   npx tsx bench/gpu.ts           JAX_PYTHON names a Python that has jax[cuda]
//   npx tsx bench/gpu.ts --tiny    checks that it all runs, on a software adapter too

import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { GpuSession } from "../dist/kernels/gpu/session.js";
import type { RunOptions } from "../dist/learners/network/trainers/run.js";
import { trainNetwork } from "../dist/learners/network/trainers/train-network.js";
import { enableThreads } from "../dist/threads/enable.js";
import { jaxSwarms } from "./support/jax-swarm.js";
import { type Problem, simulate } from "./support/networks.js";
import { figure, printTable, speedUp } from "./support/table.js";
import { timed } from "./support/timing.js";

enableThreads();

const { tiny } = parseArgs({ options: { tiny: { type: "boolean" } } }).values;
/** Cases, inputs, hidden units and particles. */
const SHAPES = tiny
  ? [[2000, 4, 3, 8]]
  : [
      [20_000, 128, 32, 60],
      [100_000, 64, 16, 120],
    ];
const ITERATIONS = tiny ? 10 : 300;
const SEEDS = [1, 2, 3];

interface Job {
  problem: Problem;
  particles: number;
  iterations: number;
}

/** Means over the seeds. A generation is timed whole, with its update. Set-up lasts until the first one ends. */
async function measure(
  { problem, particles, iterations }: Job,
  options: Partial<RunOptions>,
): Promise<{ ms: number; loss: number; setUp: number }> {
  const usual = { trainer: "pso" as const, swarmSize: particles, iterations, ...options };
  await trainNetwork(problem, { ...usual, seed: 0, iterations: 10 });
  const mean = { ms: 0, loss: 0, setUp: 0 };
  for (const seed of SEEDS) {
    const ends: number[] = [];
    const onProgress = (): number => ends.push(performance.now());
    const start = performance.now();
    const result = await trainNetwork(problem, { ...usual, seed, onProgress });
    const generation = (ends[iterations - 1] - ends[0]) / (iterations - 1);
    mean.ms += generation / SEEDS.length;
    mean.setUp += (ends[0] - start) / SEEDS.length;
    mean.loss += result.loss / SEEDS.length;
  }
  return mean;
}

const gpu = new GpuSession();
const opening = await timed(() => gpu.adapter());
console.log(`Adapter: ${opening.result}, opened in ${figure(opening.ms)} ms.`);
const threads = availableParallelism();

for (const [cases, width, hidden, particles] of SHAPES) {
  const job = { problem: simulate(cases, width, hidden), particles, iterations: ITERATIONS };
  const cpu = await measure(job, { threads });
  const runs = {
    [`${threads} threads`]: cpu,
    GPU: await measure(job, { gpu }),
    "GPU with racing": await measure(job, { gpu, race: true }),
  };
  const [jax] = jaxSwarms([job], { gpu: true, seeds: SEEDS }) ?? [];
  printTable(
    `pso on ${[cases, width, hidden, particles].join(" × ")}, ${ITERATIONS} generations, mean of ${SEEDS.length} seeds`,
    ["run", "ms per generation", "against the threads", "against JAX", "set-up, ms", "final loss"],
    Object.entries({ ...runs, ...(jax && { [`JAX on ${jax.device}`]: { ...jax, setUp: undefined } }) }).map(
      ([name, { ms, loss, setUp }]) => [name, ms, speedUp(ms, cpu.ms), speedUp(ms, jax?.ms), setUp, loss],
    ),
  );
}
