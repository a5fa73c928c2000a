import { OptionError } from "../../common/errors.js";
import { range, takeRows } from "../../common/matrix.js";
import { breathe } from "../../common/progress.js";
import { Random } from "../../common/random.js";
import { Fitness } from "../../network/fitness.js";
import type { TrainingSet } from "../../network/layout.js";
import { weightCount } from "../../network/shape.js";
import { createSearch, type Method } from "../../optimize/methods.js";
import type { Box, Search } from "../../optimize/search.js";
import { DEFAULT_SWARM_SIZE } from "../../optimize/swarm/swarm.js";
import { moving, type Pool, withPool } from "../../parallel/pool.js";
import type { Objective } from "./losses.js";
import { weightBox } from "./range.js";
import { Run, type RunOptions, type Trained } from "./run.js";
import { shareOut, threadsFor } from "./sharing.js";
import { fitnessTask, type Heat } from "./tasks.js";

const ITERATIONS = 500;
/** By default a swarm searches each weight within ±SWARM_REACH/√fan-in. */
export const SWARM_REACH = 5;
const SPEED_SHARE = 0.125;
/** About how much of the work is left in a race. */
const RACE_SHARE = 0.3;

type Evaluate = (points: Float64Array) => Float64Array | Promise<Float64Array>;

/** Trains by any method that needs only losses: a position is the vector of all weights and biases. */
export async function trainBySearch(
  method: Method,
  { set, ofOutputs }: Objective,
  options: RunOptions,
): Promise<Trained> {
  const size = weightCount(set.shape);
  const run = new Run(typeof method === "string" ? method : "custom", size, options, ITERATIONS);
  const rows = (options.swarmSize ?? DEFAULT_SWARM_SIZE) * (method === "qpso" ? 2 : 1);
  const horizon = Math.min(run.maxEvaluations, run.maxIterations * rows);
  const box = weightBox(set, options.range, SWARM_REACH);
  const maxSpeed = options.maxSpeed ?? (method === "pso" ? usualSpeed(box) : undefined);
  const search = createSearch(method, box, { ...options, maxSpeed, horizon });
  const { decay = 0 } = options;
  if (ofOutputs) {
    if (options.race)
      throw new OptionError(
        "race",
        "needs a loss that is a mean over cases, which f1 and functions are not.",
      );
    const fitness = new Fitness(set, decay);
    return fly(search, run, (points) => fitness.lossesBy(ofOutputs, points));
  }
  const setup = { set: options.race ? shuffled(set, options.seed) : set, decay };
  const threads = threadsFor(set, options.race ? rows * RACE_SHARE : rows, horizon / rows, options.threads);
  return withPool(fitnessTask, setup, { threads }, (pool) => fly(search, run, evaluatorOn(pool, run)));
}

/** Among hundreds of weights, particles that may cross the whole range in a step spend long at its walls. */
function usualSpeed({ lower, upper }: Box): number {
  return (SPEED_SHARE * upper.reduce((sum, high, i) => sum + high - lower[i], 0)) / upper.length;
}

function shuffled(set: TrainingSet, seed: number): TrainingSet {
  const order = new Random(seed).shuffle(range(0, set.inputs.rows));
  return { ...set, inputs: takeRows(set.inputs, order), targets: takeRows(set.targets, order) };
}

/** A race's leader changes only between batches, so no loss depends on which thread found it. */
function evaluatorOn(pool: Pool<Heat, Float64Array>, run: Run): Evaluate {
  const size = run.best.length;
  const leaderLosses: number[] = [];
  return async (points) => {
    const parts = await shareOut(pool, points.length / size, (start, end, thread) => {
      const isNews = run.options.race && run.loss < (leaderLosses[thread] ?? Number.POSITIVE_INFINITY);
      const leader = isNews ? run.best : undefined;
      leaderLosses[thread] = run.loss;
      if (thread === 0) return { points: points.subarray(start * size, end * size), leader };
      const copy = points.slice(start * size, end * size);
      return moving({ points: copy, leader }, copy);
    });
    return parts.length === 1 ? parts[0] : Float64Array.from(parts.flatMap((part) => [...part]));
  };
}

async function fly(search: Search, run: Run, evaluate: Evaluate): Promise<Trained> {
  const size = run.best.length;
  for (;;) {
    const asked = search.ask();
    const points = asked.subarray(0, Math.min(asked.length, run.evaluationsLeft * size));
    const losses = await evaluate(points);
    for (let i = 0; i < losses.length; i++) {
      if (!Number.isFinite(losses[i])) losses[i] = Number.POSITIVE_INFINITY;
      if (losses[i] < run.loss) run.offer(points.subarray(i * size, (i + 1) * size), losses[i]);
    }
    if (points.length === asked.length) search.tell(losses);
    const trained = run.finishIteration(losses.length);
    if (trained) return trained;
    await breathe();
  }
}
