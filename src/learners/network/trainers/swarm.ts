import { Random } from "../../../common/random.js";
import type { Box } from "../../../optimize/box.js";
import type { Observation } from "../../../optimize/observation.js";
import { pickSettings } from "../../../optimize/option-schemas.js";
import type { StartMethod } from "../../../optimize/samplers/generational.js";
import { type Method, samplerKind } from "../../../optimize/samplers/registry.js";
import { DEFAULT_SWARM_SIZE } from "../../../optimize/samplers/swarm/swarm.js";
import { weightCount } from "../shape.js";
import { withEvaluation } from "./evaluation.js";
import type { TrainingObjective } from "./losses.js";
import { weightBox } from "./range.js";
import { type RunOptions, type Trained, TrainingRun } from "./run.js";

const ITERATIONS = 500;
/** By default a swarm searches each weight within ±SWARM_SCALE/√fan-in. */
export const SWARM_SCALE = 5;
const SPEED_FRACTION = 0.125;

/**
 * Trains by any method that needs only losses: a position is the vector of all weights and biases.
 * With a `start` it searches around that, and returns nothing worse.
 */
export async function trainBySearch(
  method: Method,
  objective: TrainingObjective,
  options: RunOptions,
  start?: Float64Array,
): Promise<Trained> {
  const { set } = objective;
  const run = new TrainingRun(
    typeof method === "string" ? method : "custom",
    weightCount(set.shape),
    options,
    ITERATIONS,
  );
  const rows = (options.swarmSize ?? DEFAULT_SWARM_SIZE) * (method === "qpso" ? 2 : 1);
  const horizon = Math.min(run.maxEvaluations, run.maxIterations * rows);
  const range = weightBox(set, options.range, SWARM_SCALE);
  const box = start ? around(start, range) : range;
  const maxSpeed = options.maxSpeed ?? (method === "pso" ? usualSpeed(box) : undefined);
  const settings = pickSettings({ ...options, maxSpeed });
  const startMethod = samplerKind(method).startMethod as StartMethod;
  return withEvaluation(objective, run, { rows, rounds: horizon / rows }, async (evaluate) => {
    const known: Observation[] = [];
    if (start) {
      const [cost] = finishBatch(run, start, await evaluate(start));
      known.push({ point: start, cost, violation: 0, limits: [] });
    }
    const random = new Random(options.seed);
    const search = startMethod({ box, settings, random, known, horizon, transient: true });
    return run.train(async (evaluationsLeft) => {
      const asked = search.ask();
      const points = asked.subarray(0, Math.min(asked.length, evaluationsLeft * run.best.length));
      const losses = finishBatch(run, points, await evaluate(points));
      if (points.length === asked.length) search.tell(losses);
    });
  });
}

function around(centre: Float64Array, { lower, upper }: Box): Box {
  return { lower: lower.map((low, i) => centre[i] + low), upper: upper.map((high, i) => centre[i] + high) };
}

/** Among hundreds of weights, particles that may cross the whole range in a step are mostly at its bounds. */
function usualSpeed({ lower, upper }: Box): number {
  return (SPEED_FRACTION * upper.reduce((sum, high, i) => sum + high - lower[i], 0)) / upper.length;
}

/** Ends an iteration with its points' losses, in which a failure becomes Infinity. */
function finishBatch(run: TrainingRun, points: Float64Array, losses: Float64Array): Float64Array {
  const size = run.best.length;
  for (let i = 0; i < losses.length; i++) {
    if (!Number.isFinite(losses[i])) losses[i] = Number.POSITIVE_INFINITY;
    if (losses[i] < run.loss) run.offer(points.subarray(i * size, (i + 1) * size), losses[i]);
  }
  run.finishIteration(losses.length);
  return losses;
}
