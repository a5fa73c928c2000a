import { Random } from "../../../common/random.js";
import { scatter } from "../../../optimize/box.js";
import { Lbfgs } from "../../../optimize/samplers/local/lbfgs.js";
import type { LossAndGradient } from "../gradient.js";
import { type TrainingSet, tileCount } from "../layout.js";
import { weightCount } from "../shape.js";
import { Backprop } from "./backprop.js";
import { decayFor, fadingDecay, withDecay } from "./decay.js";
import { weightBox } from "./range.js";
import { type RunOptions, type Trained, TrainingRun } from "./run.js";
import { threadsFor, withThreads } from "./sharing.js";
import { gradientTask } from "./tasks.js";

/** A gradient method: evaluate `state.trial`, `tell` the result, and stop on `state.stalled`. */
interface GradientMethod {
  readonly state: { trial: Float64Array; stalled: boolean };
  tell(loss: number, gradient: Float64Array): unknown;
}

const ITERATIONS = { backprop: 2000, lbfgs: 500 };
const START_SCALE = 1;
/** Splits evenly among 2, 3, 4 or 6 threads, and each one more has to be sent and added. */
const MOST_SHARDS = 12;
const LEAST_SHARD_TILES = 16;
/** A gradient takes about as long as this many of a swarm's losses. */
const PASSES = 4;

/** Trains on the gradient of all the cases at once. An iteration is one loss with its gradient. */
export async function trainByDescent(
  name: keyof typeof ITERATIONS,
  set: TrainingSet,
  options: RunOptions,
): Promise<Trained> {
  const size = weightCount(set.shape);
  const run = new TrainingRun(name, size, options, ITERATIONS[name]);
  const cases = set.inputs.rows;
  const decay = decayFor(set, options);
  const fades = name === "lbfgs" && options.decay === undefined && options.targetLoss !== undefined;
  const start = scatter(
    new Float64Array(size),
    weightBox(set, options.range, START_SCALE),
    new Random(options.seed),
  );
  const descent: GradientMethod =
    name === "lbfgs" ? new Lbfgs(start) : new Backprop(start, set.shape, options);
  const edges = shardEdges(set);
  const rounds = Math.min(run.maxIterations, run.maxEvaluations);
  const threads = Math.min(edges.length - 1, threadsFor(set, PASSES, rounds, options.threads));
  return withThreads(gradientTask, set, threads, (mapRanges) =>
    run.train(async () => {
      const weights = descent.state.trial;
      const sums = await mapRanges(edges.length - 1, (first, last) => ({
        // Sending a view would send all the memory behind it.
        weights: weights.slice(),
        edges: edges.slice(first, last + 1),
      }));
      const penalised = withDecay(meanOf(sums.flat(), cases), weights, decay);
      run.offer(weights, penalised.loss);
      const { loss, gradient } = fades
        ? withDecay(penalised, weights, fadingDecay(cases, run.counts.iterations + 1))
        : penalised;
      descent.tell(loss, gradient);
      run.finishIteration(1, descent.state.stalled);
    }),
  );
}

/** Shards depend on the data alone and are added in order, so any number of threads gives the same sum. */
function shardEdges(set: TrainingSet): number[] {
  const tiles = tileCount(set.inputs.rows);
  const useful = threadsFor(set, PASSES, Number.POSITIVE_INFINITY, MOST_SHARDS);
  const shards = Math.max(1, Math.min(useful, Math.floor(tiles / LEAST_SHARD_TILES)));
  return Array.from({ length: shards + 1 }, (_, i) => Math.round((tiles * i) / shards));
}

function meanOf([first, ...rest]: LossAndGradient[], cases: number): LossAndGradient {
  const { gradient } = first;
  let { loss } = first;
  for (const shard of rest) {
    loss += shard.loss;
    for (let i = 0; i < gradient.length; i++) gradient[i] += shard.gradient[i];
  }
  for (let i = 0; i < gradient.length; i++) gradient[i] *= 1 / cases;
  return { loss: loss / cases, gradient };
}
