import { readingsHeld } from "../../data/dataset.js";
import { type Encoder, encode } from "../../features/encoder.js";
import { drawLayer, type LayerSize } from "../../features/sliding/draw.js";
import type { SlidingEncoder } from "../../features/sliding/encoder.js";
import { neuronCount, outputCount, type SlidingLayer } from "../../features/sliding/layer.js";
import { keepOutputs } from "../../features/sliding/prune.js";
import { Runner } from "../../features/sliding/runner.js";
import { fitScaling } from "../../features/sliding/scaling.js";
import { squaredWeights } from "../../learners/network/shape.js";
import type { PenaltyRange } from "../../learners/ridge/penalty.js";
import { exactRidge } from "../../learners/ridge/readout.js";
import { asFeatures } from "../../learners/ridge/sums.js";
import { slideTask } from "../../learners/ridge/tasks.js";
import { joinColumns, type Matrix, pieces, range, zeros } from "../../math/matrix.js";
import { withPool } from "../../parallel/pool.js";
import { emphasisOf } from "./f-ratio.js";
import type { Candidate, Trial } from "./validation.js";

const FULL_SIZE: LayerSize = {
  banks: 16,
  neurons: 1152,
  outputs: 8000,
  positions: 96,
};
const PENALTIES: PenaltyRange = { least: -4, usual: -1.5, most: 2 };
/** Cases are worked a few at a time, so that their outputs stay in the cache. */
const PIECE = { cases: 16, points: 30_000 };
/** Threads repay their start from about this many grid points. */
const WORTH_THREADS = 150_000;
/** A thread is sent every reading, also of the cases that a sample leaves out. */
const MOST_COPIED_PER_POINT = 20;
/** With more cases the readout finds the telling outputs by itself, and a second fit would cost the most. */
const MOST_TO_EMPHASISE = 500;
/** On many cases the readout's cost grows with the square of the outputs, so it keeps only the strongest. */
const KEPT_OUTPUTS = { least: 1500, perPoint: 50, most: 3000 };

/** A candidate, with its sliding encoder and what that gives for the trial's cases. */
export interface SlidingFit {
  encoder: SlidingEncoder;
  features: Matrix;
  candidate: Candidate & { penalty: number };
}

export async function slidingView(trial: Trial): Promise<Candidate> {
  const { dataset, classes } = trial.problem;
  const layer = drawLayer(dataset, FULL_SIZE, trial.random);
  const raw = await rawOutputs(trial, layer);
  if (classes && dataset.size <= MOST_TO_EMPHASISE) return emphasised(trial, layer, raw, classes);
  const fit = await fitLayer(trial, layer, raw);
  const { least, perPoint, most } = KEPT_OUTPUTS;
  const count = Math.min(Math.max(least, perPoint * layer.axes.length * layer.typicalLength), most);
  const { name, penalty } = fit.candidate;
  const grow: Candidate["grow"] = (problem, fold) => {
    const encoders = [keepOutputs(fit.encoder, strongest(fit, count)), ...trial.columns(count)];
    return trial.grower(name, encoders, PENALTIES, penalty)(problem, fold);
  };
  return { ...fit.candidate, grow };
}

/**
 * Refits with the outputs that part the classes best made louder. That has seen every target, so the
 * penalty and the held-out outputs stay those of the first fit.
 */
async function emphasised(
  trial: Trial,
  layer: SlidingLayer,
  raw: Matrix,
  classes: Int32Array,
): Promise<Candidate> {
  const { encoder, features, candidate } = await fitLayer(trial, layer, {
    ...raw,
    values: raw.values.slice(),
  });
  const emphasis = emphasisOf(features, classes);
  const scaling = { ...encoder.scaling, gains: encoder.scaling.gains.map((gain, j) => gain * emphasis[j]) };
  new Runner(layer).scale(scaling, raw);
  const { encoders, inputs } = withColumns(trial, { ...encoder, scaling }, raw, raw.columns / 4);
  const { algebra, problem } = trial;
  const network = algebra.workspace.scoped(() =>
    exactRidge(algebra, asFeatures(encoders, inputs), problem.targets).solve(candidate.penalty),
  );
  return { ...candidate, encoders, network };
}

/** Fits a readout to a layer. Its unscaled outputs, if given, are scaled in place. */
export async function fitLayer(trial: Trial, layer: SlidingLayer, raw?: Matrix): Promise<SlidingFit> {
  const features = raw ?? (await rawOutputs(trial, layer));
  const scaling = fitScaling(features);
  new Runner(layer).scale(scaling, features);
  return readOut(trial, { kind: "sliding", layer, scaling }, features);
}

async function readOut(trial: Trial, encoder: SlidingEncoder, features: Matrix): Promise<SlidingFit> {
  const { encoders, inputs } = withColumns(trial, encoder, features, features.columns);
  const neurons = encoder.layer.banks.reduce((sum, bank) => sum + neuronCount(bank), 0);
  const candidate = await trial.readout(
    `${neurons} sliding neuron${neurons === 1 ? "" : "s"}`,
    encoders,
    inputs,
    PENALTIES,
  );
  return { encoder, features, candidate };
}

/** Puts any plain columns beside sliding outputs whose variances sum to `weight`. */
function withColumns(
  trial: Trial,
  encoder: SlidingEncoder,
  features: Matrix,
  weight: number,
): { encoders: Encoder[]; inputs: Matrix } {
  const columns = trial.columns(weight);
  const inputs = joinColumns([features, ...columns.map((own) => encode([own], trial.problem.dataset))]);
  return { encoders: [encoder, ...columns], inputs };
}

/** The `count` outputs on which the readout leans the most, ascending. */
function strongest({ features, candidate }: SlidingFit, count: number): Int32Array {
  const weights = squaredWeights(candidate.network);
  return range(0, features.columns)
    .sort((a, b) => weights[b] - weights[a])
    .slice(0, count)
    .sort();
}

/** Drops the weaker half of the outputs and refits, until `count` are left. */
export async function prune(trial: Trial, fit: SlidingFit, count: number): Promise<SlidingFit> {
  const { features } = fit;
  if (features.columns <= count) return fit;
  const kept = strongest(fit, Math.max(count, features.columns >> 1));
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
  const points = dataset.size * layer.typicalLength;
  const copied = readingsHeld(dataset);
  let done = 0;
  await withPool(
    slideTask,
    { layer, dataset },
    { threads: points >= WORTH_THREADS && copied <= MOST_COPIED_PER_POINT * points ? threads : 1, signal },
    (pool) =>
      pool.each(parts, ({ values }, k) => {
        outputs.values.set(values, parts[k][0] * outputs.columns);
        onProgress?.({ stage: "sliding neurons", fraction: ++done / parts.length });
      }),
  );
  return outputs;
}
