// Swarm training beside a plain typed-array loop and a compiled JAX swarm.

import { Random } from "../dist/common/random.js";
import { Fitness } from "../dist/learners/network/fitness.js";
import { weightBox } from "../dist/learners/network/trainers/range.js";
import type { RunOptions } from "../dist/learners/network/trainers/run.js";
import { SWARM_SCALE } from "../dist/learners/network/trainers/swarm.js";
import { trainNetwork } from "../dist/learners/network/trainers/train-network.js";
import { scatter } from "../dist/optimize/box.js";
import { enableThreads } from "../dist/threads/enable.js";
import { jaxSwarms } from "./support/jax-swarm.js";
import { type Problem, simulate } from "./support/networks.js";
import { figure, printTable, speedUp } from "./support/table.js";
import { timed, timeWarm } from "./support/timing.js";

enableThreads();

/** Cases, inputs, hidden units, particles, and the generations timed. The first is the paper's size. */
const JOBS = [
  [16, 32, 8, 60, 1000],
  [160, 4, 8, 40, 1000],
  [576, 30, 16, 40, 200],
  [5008, 32, 8, 60, 50],
  [20000, 128, 32, 60, 4],
].map(([cases, width, hidden, particles, iterations]) => {
  const problem = simulate(cases, width, hidden);
  const box = weightBox(problem, undefined, SWARM_SCALE);
  return {
    name: [cases, width, hidden, particles].join(" × "),
    problem,
    box,
    particles,
    iterations,
  };
});
type Job = (typeof JOBS)[number];

const RACE = { job: 3, iterations: 300, seeds: [1, 2, 3, 4, 5] };

function plainLoss({ shape, inputs, targets }: Problem, weights: Float64Array): number {
  const { rows, columns, values } = inputs;
  const hidden = shape.layers[0].units;
  const second = hidden * (columns + 1);
  let loss = 0;
  for (let row = 0; row < rows; row++) {
    let output = weights[second + hidden];
    for (let unit = 0; unit < hidden; unit++) {
      const first = unit * (columns + 1);
      let sum = weights[first + columns];
      for (let i = 0; i < columns; i++) sum += weights[first + i] * values[row * columns + i];
      output += weights[second + unit] / (1 + Math.exp(-sum));
    }
    const error = 1 / (1 + Math.exp(-output)) - targets.values[row];
    loss += error * error;
  }
  return loss / rows;
}

/** Milliseconds for one generation's losses. On a large job the plain loop is timed on some of the particles. */
async function timeFitness({ problem, box, particles }: Job): Promise<{ ours: number; plain: number }> {
  const size = box.lower.length;
  const points = scatter(new Float64Array(particles * size), box, new Random(1));
  const count = Math.min(particles, Math.ceil(1e8 / (size * problem.inputs.rows)));
  const some = Array.from({ length: count }, (_, i) => points.subarray(i * size, (i + 1) * size));
  const fitness = new Fitness({ ...problem, loss: "squared" }, 0);
  const plain = (): number[] => some.map((point) => plainLoss(problem, point));
  const losses = fitness.losses(points);
  if (plain().some((loss, i) => Math.abs(loss - losses[i]) > 1e-4)) throw new Error("The losses differ.");
  const rounds = { rounds: 10, roundMs: 20 };
  return {
    ours: await timeWarm(() => fitness.losses(points), rounds),
    plain: ((await timeWarm(plain, rounds)) * particles) / count,
  };
}

/** Milliseconds per generation in the fastest whole run, set-up included, as JAX is timed. */
async function timeGeneration(job: Job): Promise<number> {
  const times: number[] = [];
  for (const end = performance.now() + 1000; performance.now() < end || times.length < 2; ) {
    times.push((await timed(() => train(job))).ms);
  }
  return Math.min(...times) / job.iterations;
}

function train(
  { problem, particles, iterations }: Job,
  options: Partial<RunOptions> = {},
): ReturnType<typeof trainNetwork> {
  return trainNetwork(problem, {
    trainer: "pso",
    swarmSize: particles,
    iterations,
    seed: 1,
    threads: 1,
    ...options,
  });
}

/** The mean time per generation and the mean final loss, over the seeds. */
async function timeRace(race: boolean): Promise<{ ms: number; loss: number }> {
  const { job, iterations, seeds } = RACE;
  const mean = { ms: 0, loss: 0 };
  await train(JOBS[job], { race });
  for (const seed of seeds) {
    const { result, ms } = await timed(() => train(JOBS[job], { race, seed, iterations }));
    mean.ms += ms / iterations / seeds.length;
    mean.loss += result.loss / seeds.length;
  }
  return mean;
}

const fitness: { ours: number; plain: number }[] = [];
const generations: number[] = [];
for (const job of JOBS) {
  fitness.push(await timeFitness(job));
  generations.push(await timeGeneration(job));
}
const [exact, raced] = [await timeRace(false), await timeRace(true)];
const jax = jaxSwarms(JOBS)?.map(({ ms }) => ms);

const SHAPE = "cases × inputs × hidden × particles";
printTable(
  "Swarm fitness, ms per generation",
  [SHAPE, "curveswarm", "plain loop", "ratio"],
  fitness.map(({ ours, plain }, i) => [JOBS[i].name, ours, plain, speedUp(ours, plain)]),
);
printTable(
  "Swarm training, ms per whole generation",
  [SHAPE, "curveswarm", "JAX", "ratio"],
  generations.map((ours, i) => [JOBS[i].name, ours, jax?.[i], speedUp(ours, jax?.[i])]),
);
printTable(
  `Racing on ${JOBS[RACE.job].name}, ${RACE.iterations} generations, mean of ${RACE.seeds.length} seeds`,
  ["run", "ms per generation", "against the plain loop", "against JAX", "final loss", "of the exact run's"],
  Object.entries({ exact, raced }).map(([name, { ms, loss }]) => [
    name,
    ms,
    speedUp(ms, fitness[RACE.job].plain),
    speedUp(ms, jax?.[RACE.job]),
    loss,
    `${figure((100 * loss) / exact.loss)}%`,
  ]),
);
