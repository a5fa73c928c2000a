import { OptionError } from "../../../common/errors.js";
import { Random } from "../../../common/random.js";
import type { Leader } from "../../../kernels/gpu/job.js";
import { range, takeRows } from "../../../math/matrix.js";
import { transferring } from "../../../parallel/pool.js";
import { Fitness } from "../fitness.js";
import type { TrainingSet } from "../layout.js";
import type { TrainingObjective } from "./losses.js";
import type { TrainingRun } from "./run.js";
import { type MapRanges, threadsFor, withThreads } from "./sharing.js";
import { type FitnessBatch, fitnessTask } from "./tasks.js";

/** Gives one loss for each row of `points`. */
export type Evaluate = (points: Float64Array) => Float64Array | Promise<Float64Array>;

/** About how much of the work is left in a race. */
const RACE_WORK_FRACTION = 0.3;

/** Runs `work` with a function that gives losses, on the GPU or as many threads as suit a run that will ask for about `rounds` batches of `rows` points. */
export async function withEvaluation<Result>(
  { set, ofOutputs, ofCounts }: TrainingObjective,
  run: TrainingRun,
  { rows, rounds }: { rows: number; rounds: number },
  work: (evaluate: Evaluate) => Promise<Result>,
): Promise<Result> {
  const { decay = 0, race, seed, gpu } = run.options;
  if (race && ofOutputs)
    throw new OptionError("race", "needs a loss that is a mean over cases, unlike f1 or a function.");
  const order = race ? new Random(seed).shuffle(range(0, set.inputs.rows)) : undefined;
  if (gpu) {
    const { shape, inputs, targets } = set;
    const loss = ofCounts ?? set.loss;
    const kernel = await gpu.kernelFor({
      layers: shape.layers,
      inputs,
      targets,
      loss,
      decay,
      raceOrder: order,
      points: rows,
    });
    return work((points) => kernel.losses(points, leaderOf(run))).finally(kernel.close);
  }
  if (ofOutputs) {
    const fitness = new Fitness(set, decay);
    return work((points) => fitness.lossesBy(ofOutputs, points));
  }
  const setup = { set: order ? reordered(set, order) : set, decay };
  const threads = threadsFor(set, race ? rows * RACE_WORK_FRACTION : rows, rounds, run.options.threads);
  return withThreads(fitnessTask, setup, threads, (mapRanges) => work(evaluateBy(mapRanges, run)));
}

function leaderOf({ best, loss }: TrainingRun): Leader | undefined {
  return Number.isFinite(loss) ? { point: best, loss } : undefined;
}

function reordered(set: TrainingSet, order: Int32Array): TrainingSet {
  return { ...set, inputs: takeRows(set.inputs, order), targets: takeRows(set.targets, order) };
}

/** A race's leader changes only between batches, so no loss depends on which thread found it. */
function evaluateBy(mapRanges: MapRanges<FitnessBatch, Float64Array>, run: TrainingRun): Evaluate {
  const size = run.best.length;
  return async (points) => {
    const leader = run.options.race ? leaderOf(run) : undefined;
    const parts = await mapRanges(points.length / size, (start, end, thread) => {
      if (thread === 0) return { points: points.subarray(start * size, end * size), leader };
      const copy = points.slice(start * size, end * size);
      return transferring({ points: copy, leader }, copy);
    });
    return parts.length === 1 ? parts[0] : Float64Array.from(parts.flatMap((part) => [...part]));
  };
}
