import { joinColumns, type Matrix, pieces, range, zeros } from "../../common/matrix.js";
import { counted } from "../../data/names.js";
import { encode } from "../../encoding/encoder.js";
import { drawLayer, type LayerSize } from "../../encoding/sliding/draw.js";
import type { SlidingEncoder } from "../../encoding/sliding/encoder.js";
import { neuronCount, outputCount, type SlidingLayer } from "../../encoding/sliding/layer.js";
import { keepOutputs } from "../../encoding/sliding/prune.js";
import { Runner } from "../../encoding/sliding/runner.js";
import { fitScaling } from "../../encoding/sliding/scaling.js";
import { withPool } from "../../parallel/pool.js";
import type { PenaltyRange } from "../readout/penalty.js";
import { slideTask } from "../readout/tasks.js";
import type { Candidate, Trial } from "./trial.js";

const FULL_SIZE: LayerSize = {
  banks: 16,
  neurons: 1024,
  outputs: 8000,
  positions: 96,
};
const PENALTIES: PenaltyRange = { least: -4, usual: -1.5, most: 2 };
/** Cases are worked a few at a time, so that their outputs stay in the cache. */
const PIECE = { cases: 16, points: 30_000 };
/** Threads repay their start from about this many grid points. */
const WORTH_THREADS = 150_000;
/** On many cases the readout's cost grows with the square of the outputs, so it keeps only the strongest. */
const KEPT_OUTPUTS = { least: 1500, perPoint: 50, most: 3000 };

/** A candidate, with its sliding encoder and what that gives for the trial's cases. */
export interface SlidingFit {
  encoder: SlidingEncoder;
  features: Matrix;
  candidate: Candidate & { penalty: number };
}

export async function slidingView(trial: Trial): Promise<Candidate> {
  const fit = await fitLayer(trial, drawLayer(trial.problem.dataset, FULL_SIZE, trial.random));
  const { axes, typicalLength } = fit.encoder.layer;
  const { least, perPoint, most } = KEPT_OUTPUTS;
  const kept = Math.min(Math.max(least, perPoint * axes.length * typicalLength), most);
  return {
    ...fit.candidate,
    grow: async (problem, fold) => (await prune(trial, fit, kept)).candidate.grow(problem, fold),
  };
}

export async function fitLayer(trial: Trial, layer: SlidingLayer): Promise<SlidingFit> {
  const features = await rawOutputs(trial, layer);
  const scaling = fitScaling(features);
  new Runner(layer).scale(scaling, features);
  return readOut(trial, { kind: "sliding", layer, scaling }, features);
}

async function readOut(trial: Trial, encoder: SlidingEncoder, features: Matrix): Promise<SlidingFit> {
  const columns = trial.columns(features.columns);
  const all = columns.length > 0 ? joinColumns([features, encode(columns, trial.problem.dataset)]) : features;
  const neurons = encoder.layer.banks.reduce((sum, bank) => sum + neuronCount(bank), 0);
  const candidate = await trial.readout(
    counted(neurons, "sliding neuron"),
    [encoder, ...columns],
    all,
    PENALTIES,
  );
  return { encoder, features, candidate };
}

/** How much the readout leans on each sliding output: the sum of its squared weights. */
function importanceOf({ features, candidate: { network } }: SlidingFit): Float64Array {
  const importance = new Float64Array(features.columns);
  for (let first = 0; first < network.weights.length; first += network.inputs + 1) {
    for (let j = 0; j < importance.length; j++) importance[j] += network.weights[first + j] ** 2;
  }
  return importance;
}

/** Drops the weaker half of the outputs and refits, until `count` are left. */
export async function prune(trial: Trial, fit: SlidingFit, count: number): Promise<SlidingFit> {
  const { features } = fit;
  if (features.columns <= count) return fit;
  const importance = importanceOf(fit);
  const order = range(0, features.columns).sort((a, b) => importance[b] - importance[a]);
  const kept = order.subarray(0, Math.max(count, features.columns >> 1)).sort();
  const fewer = zeros(features.rows, kept.length);
  for (let i = 0, at = 0; i < features.rows; i++) {
    for (const j of kept) fewer.values[at++] = features.values[i * features.columns + j];
  }
  return prune(trial, await readOut(trial, keepOutputs(fit.encoder, kept), fewer), count);
}

async function rawOutputs({ problem }: Trial, layer: SlidingLayer): Promise<Matrix> {
  const { dataset, threads, signal, onProgress } = problem;
  const outputs = zeros(dataset.size, outputCount(layer));
  const parts = pieces(
    range(0, dataset.size),
    Math.min(PIECE.cases, Math.ceil(PIECE.points / layer.typicalLength)),
  );
  let done = 0;
  await withPool(
    slideTask,
    { layer, dataset },
    { threads: dataset.size * layer.typicalLength < WORTH_THREADS ? 1 : threads, signal },
    (pool) =>
      pool.each(parts, ({ values }, k) => {
        outputs.values.set(values, parts[k][0] * outputs.columns);
        onProgress?.({ stage: "sliding neurons", fraction: ++done / parts.length });
      }),
  );
  return outputs;
}
