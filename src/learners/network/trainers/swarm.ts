import { yieldToEventLoop } from "../../../common/progress.js";
import type { Box, Scored, Search } from "../../../optimize/box.js";
import { pickSettings } from "../../../optimize/option-schemas.js";
import { createSearch, type Method } from "../../../optimize/samplers/registry.js";
import { DEFAULT_SWARM_SIZE } from "../../../optimize/samplers/swarm/swarm.js";
import { weightCount } from "../shape.js";
import { type Evaluate, withEvaluation } from "./evaluation.js";
import type { Objective } from "./losses.js";
import { weightBox } from "./range.js";
import { Run, type RunOptions, type Trained } from "./run.js";

const ITERATIONS = 500;
/** By default a swarm searches each weight within ±SWARM_REACH/√fan-in. */
export const SWARM_REACH = 5;
const SPEED_SHARE = 0.125;

/**
 * Trains by any method that needs only losses: a position is the vector of all weights and biases.
 * With a `start` it searches around that, and returns nothing worse.
 */
export async function trainBySearch(
  method: Method,
  objective: Objective,
  options: RunOptions,
  start?: Float64Array,
): Promise<Trained> {
  const { set } = objective;
  const run = new Run(
    typeof method === "string" ? method : "custom",
    weightCount(set.shape),
    options,
    ITERATIONS,
  );
  const rows = (options.swarmSize ?? DEFAULT_SWARM_SIZE) * (method === "qpso" ? 2 : 1);
  const horizon = Math.min(run.maxEvaluations, run.maxIterations * rows);
  const range = weightBox(set, options.range, SWARM_REACH);
  const box = start ? around(start, range) : range;
  const maxSpeed = options.maxSpeed ?? (method === "pso" ? usualSpeed(box) : undefined);
  return withEvaluation(objective, run, { rows, rounds: horizon / rows }, async (evaluate) => {
    const known: Scored[] = [];
    if (start) {
      const [cost] = await score(start, run, evaluate);
      known.push({ point: start, cost, violation: 0, limits: [] });
      const trained = run.finishIteration(1);
      if (trained) return trained;
    }
    return fly(
      createSearch(method, box, {
        settings: pickSettings({ ...options, maxSpeed }),
        seed: options.seed,
        horizon,
        known,
      }),
      run,
      evaluate,
    );
  });
}

function around(centre: Float64Array, { lower, upper }: Box): Box {
  return { lower: lower.map((low, i) => centre[i] + low), upper: upper.map((high, i) => centre[i] + high) };
}

/** Among hundreds of weights, particles that may cross the whole range in a step spend long at its walls. */
function usualSpeed({ lower, upper }: Box): number {
  return (SPEED_SHARE * upper.reduce((sum, high, i) => sum + high - lower[i], 0)) / upper.length;
}

async function fly(search: Search, run: Run, evaluate: Evaluate): Promise<Trained> {
  for (;;) {
    const asked = search.ask();
    const points = asked.subarray(0, Math.min(asked.length, run.evaluationsLeft * run.best.length));
    const losses = await score(points, run, evaluate);
    if (points.length === asked.length) search.tell(losses);
    const trained = run.finishIteration(losses.length);
    if (trained) return trained;
    await yieldToEventLoop();
  }
}

/** The points' losses, with Infinity for a failure. The run keeps the best point. */
async function score(points: Float64Array, run: Run, evaluate: Evaluate): Promise<Float64Array> {
  const size = run.best.length;
  const losses = await evaluate(points);
  for (let i = 0; i < losses.length; i++) {
    if (!Number.isFinite(losses[i])) losses[i] = Number.POSITIVE_INFINITY;
    if (losses[i] < run.loss) run.offer(points.subarray(i * size, (i + 1) * size), losses[i]);
  }
  return losses;
}
