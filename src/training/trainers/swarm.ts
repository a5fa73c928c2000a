import { breathe } from "../../common/progress.js";
import { Fitness } from "../../network/fitness.js";
import { weightCount } from "../../network/shape.js";
import { createSearch, type Method } from "../../optimize/methods.js";
import type { Search } from "../../optimize/search.js";
import { moving, withPool } from "../../parallel/pool.js";
import type { Objective } from "./losses.js";
import { weightBox } from "./range.js";
import { Run, type RunOptions, type Trained } from "./run.js";
import { shareOut, threadsFor } from "./sharing.js";
import { fitnessTask } from "./tasks.js";

const ITERATIONS = 500;
const REACH = 5;

/** Trains by any method that needs only losses: a position is the vector of all weights and biases. */
export async function trainBySearch(
  method: Method,
  { set, ofOutputs }: Objective,
  options: RunOptions,
): Promise<Trained> {
  const size = weightCount(set.shape);
  const run = new Run(typeof method === "string" ? method : "custom", size, options, ITERATIONS);
  const rows = (options.swarmSize ?? 30) * (method === "qpso" ? 2 : 1);
  const horizon = Math.min(run.maxEvaluations, run.maxIterations * rows);
  const search = createSearch(method, weightBox(set.shape, options.range, REACH), { ...options, horizon });
  const { decay = 0 } = options;
  if (ofOutputs) {
    const fitness = new Fitness(set, decay);
    return fly(search, run, async (points) =>
      Float64Array.from(
        { length: points.length / size },
        (_, i) => ofOutputs(fitness.outputs(points.subarray(i * size, (i + 1) * size))) + fitness.penalty(),
      ),
    );
  }
  const threads = threadsFor(set, rows, horizon / rows, options.threads);
  return withPool(fitnessTask, { set, decay }, { threads }, (pool) =>
    fly(search, run, async (points) => {
      const parts = await shareOut(pool, points.length / size, (start, end, thread) => {
        if (thread === 0) return points.subarray(start * size, end * size);
        const copy = points.slice(start * size, end * size);
        return moving(copy, copy);
      });
      return parts.length === 1 ? parts[0] : Float64Array.from(parts.flatMap((part) => [...part]));
    }),
  );
}

async function fly(
  search: Search,
  run: Run,
  evaluate: (points: Float64Array) => Promise<Float64Array>,
): Promise<Trained> {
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
