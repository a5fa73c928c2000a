import type { TrainerRun } from "../../ensemble/problem.js";
import { subProblem } from "../../ensemble/problem.js";
import { LEGENDRE } from "../../features/sliding/draw.js";
import {
  type Bank,
  NEURON_WEIGHTS,
  neuronCount,
  type SlidingLayer,
  TAPS,
} from "../../features/sliding/layer.js";
import { Runner } from "../../features/sliding/runner.js";
import { fitScaling } from "../../features/sliding/scaling.js";
import { exactRidge } from "../../learners/ridge/fit.js";
import { squaredError } from "../../learners/ridge/penalty.js";
import { range } from "../../math/matrix.js";
import { minimize } from "../../optimize/minimize.js";
import { withAlgebra } from "../../parallel/with-algebra.js";
import type { Tuner } from "../specification.js";
import { membersOf, type Validation } from "./validation.js";

const MOST_CASES = 200;
const ITERATIONS = 10;
const SWARM_SIZE = 16;
/** A bank alone has few outputs, and is judged with this penalty. */
const PENALTY = 0.3;
/** A weight function or a threshold moves by at most this fraction of its size. */
const MOST_CHANGE = 0.5;
/** Per neuron: a step along each Legendre order from 1 to 8, and one for each threshold. */
const STEPS = TAPS + 1;

/**
 * Lets a swarm move each bank's weight functions and thresholds, to lower the held-out error of a ridge
 * regression on that bank alone. The history is the banks' mean error after each iteration.
 */
export async function tune(
  validation: Validation,
  layer: SlidingLayer,
  { iterations = ITERATIONS, swarmSize = SWARM_SIZE, ...tuner }: Tuner,
): Promise<{ layer: SlidingLayer; run: TrainerRun }> {
  const { problem, random } = validation;
  const sample = subProblem(
    problem,
    random.shuffle(range(0, problem.dataset.size)).slice(0, MOST_CASES).sort(),
  );
  const { dataset, targets } = sample;
  const groups = membersOf(sample.groups);
  const history = new Array<number>(iterations).fill(0);
  const banks: Bank[] = [];
  for (const bank of layer.banks) {
    const runner = new Runner({ ...layer, banks: [bank] });
    const errorAfter = (steps: number[]): Promise<number> => {
      runner.setWeights(0, moved(bank, steps));
      const features = runner.outputs(dataset);
      runner.scale(fitScaling(features), features);
      // An abort abandons the evaluation under way, which therefore needs a memory of its own.
      return withAlgebra(async (algebra) => {
        const ridge = await exactRidge(algebra, { ...features, coarse: features.columns & ~3 }, targets);
        return squaredError(await ridge.leaveOut(PENALTY, groups), targets);
      });
    };
    const start = new Array<number>(STEPS * neuronCount(bank)).fill(0);
    const errors: number[] = [];
    const best = await minimize(errorAfter, {
      ...tuner,
      bounds: start.map(() => [-MOST_CHANGE, MOST_CHANGE]),
      start,
      swarmSize,
      maxIterations: iterations,
      seed: random.seed(),
      signal: problem.signal,
      onProgress: ({ best, fraction }) => {
        errors.push(best?.value ?? 0);
        problem.onProgress?.({
          stage: "tuning neurons",
          fraction: (banks.length + fraction) / layer.banks.length,
        });
      },
    });
    problem.signal?.throwIfAborted();
    for (let k = 0; k < iterations; k++) history[k] += (errors[k] ?? best.value) / layer.banks.length;
    banks.push({ ...bank, weights: moved(bank, best.x) });
  }
  const trainer = typeof tuner.method === "string" ? tuner.method : "custom";
  return { layer: { ...layer, banks }, run: { trainer, history } };
}

function moved(bank: Bank, steps: readonly number[]): Float32Array {
  const weights = bank.weights.slice();
  for (let n = 0; n < neuronCount(bank); n++) {
    const own = weights.subarray(n * NEURON_WEIGHTS, (n + 1) * NEURON_WEIGHTS);
    const size = Math.hypot(...own.subarray(0, TAPS));
    const height = Math.abs(own[TAPS]) + Math.abs(own[TAPS + 1]);
    for (let order = 1; order < TAPS; order++) {
      // Smooth curves respond far more to low orders, so equal steps would swamp a neuron of high ones.
      const coefficient = LEGENDRE[order].reduce(
        (sum, value, k) => sum + value * bank.weights[n * NEURON_WEIGHTS + k],
        0,
      );
      const step = steps[n * STEPS + order - 1] * (Math.abs(coefficient) + 0.05 * size);
      for (let k = 0; k < TAPS; k++) own[k] += step * LEGENDRE[order][k];
    }
    own[TAPS] += height * steps[n * STEPS + TAPS - 1];
    own[TAPS + 1] += height * steps[n * STEPS + TAPS];
  }
  return weights;
}
