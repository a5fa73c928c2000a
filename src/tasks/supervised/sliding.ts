import { readingsHeld } from "../../data/dataset.js";
import { networkMember } from "../../ensemble/member.js";
import type { Candidate } from "../../ensemble/select.js";
import { type Encoder, encode } from "../../features/encoder.js";
import { drawLayer } from "../../features/sliding/draw.js";
import type { SlidingEncoder } from "../../features/sliding/encoder.js";
import { neuronCount, outputCount, type SlidingLayer } from "../../features/sliding/layer.js";
import { keepOutputs } from "../../features/sliding/prune.js";
import { Runner } from "../../features/sliding/runner.js";
import { fitScaling } from "../../features/sliding/scaling.js";
import { squaredWeights } from "../../learners/network/shape.js";
import type { RidgeFit } from "../../learners/ridge/fit.js";
import { exactRidge } from "../../learners/ridge/fit.js";
import type { PenaltyRange } from "../../learners/ridge/penalty.js";
import { asFeatures } from "../../learners/ridge/sums.js";
import { slideTask } from "../../learners/ridge/tasks.js";
import { joinColumns, type Matrix, pieces, range, zeros } from "../../math/matrix.js";
import { withPool } from "../../parallel/pool.js";
import { DEFAULTS } from "./defaults.js";
import { fRatioScales } from "./f-ratio.js";
import type { Refittable, Validation } from "./validation.js";

const PENALTIES: PenaltyRange = { least: -4, usual: -1.5, most: 2 };
/** Cases are worked a few at a time, so that their outputs stay in the cache. */
const PIECE = { cases: 16, points: 30_000 };
/** Threads repay their start from about this many grid points. */
const WORTH_THREADS = 150_000;
/** A thread is sent every reading, also of the cases that a sample leaves out. */
const MOST_COPIED_PER_POINT = 20;

/** A ridge model, with its sliding encoder and what that gives for the cases. */
export interface SlidingFit {
  encoder: SlidingEncoder;
  features: Matrix;
  model: Refittable & RidgeFit;
}

/** Ridge regression on a random layer of sliding neurons, which is the best model of most curves' classes. */
export const sliding: Candidate<Validation, Refittable> = {
  applies: ({ problem }) => problem.dataset.channels.length > 0,
  async fit(validation) {
    const { dataset, classes } = validation.problem;
    const layer = drawLayer(dataset, DEFAULTS.slidingLayer, validation.random);
    const raw = await rawOutputs(validation, layer);
    const prior = { isFavoured: classes !== undefined, gainsFromCases: true };
    if (classes && dataset.size <= DEFAULTS.fRatioCases)
      return { ...(await scaledByFRatio(validation, layer, raw, classes)), ...prior };
    const fit = await fitLayer(validation, layer, raw);
    const count = DEFAULTS.keptOutputs;
    const refit: Refittable["refit"] = (problem, fold) => {
      const encoders = [keepOutputs(fit.encoder, strongest(fit, count)), ...validation.columns(count)];
      return validation.refitter(
        fit.model.members[0].name,
        encoders,
        PENALTIES,
        fit.model.penalty,
      )(problem, fold);
    };
    return { ...fit.model, ...prior, refit };
  },
};

/**
 * Refits with each output scaled by its F ratio. That has seen every target, so the
 * penalty and the held-out outputs stay those of the first fit.
 */
async function scaledByFRatio(
  validation: Validation,
  layer: SlidingLayer,
  raw: Matrix,
  classes: Int32Array,
): Promise<Refittable> {
  const { encoder, features, model } = await fitLayer(validation, layer, {
    ...raw,
    values: raw.values.slice(),
  });
  const factors = fRatioScales(features, classes);
  const scaling = {
    ...encoder.scaling,
    scales: encoder.scaling.scales.map((scale, j) => scale * factors[j]),
  };
  new Runner(layer).scale(scaling, raw);
  const { encoders, inputs } = withColumns(validation, { ...encoder, scaling }, raw, raw.columns / 4);
  const { algebra, problem } = validation;
  const network = algebra.workspace.scoped(() =>
    exactRidge(algebra, asFeatures(encoders, inputs), problem.targets).solve(model.penalty),
  );
  return { ...model, members: [networkMember(model.members[0].name, encoders, network)] };
}

/** Fits ridge regression to a layer. Its unscaled outputs, if given, are scaled in place. */
export async function fitLayer(
  validation: Validation,
  layer: SlidingLayer,
  raw?: Matrix,
): Promise<SlidingFit> {
  const features = raw ?? (await rawOutputs(validation, layer));
  const scaling = fitScaling(features);
  new Runner(layer).scale(scaling, features);
  return fitOutputs(validation, { kind: "sliding", layer, scaling }, features);
}

async function fitOutputs(
  validation: Validation,
  encoder: SlidingEncoder,
  features: Matrix,
): Promise<SlidingFit> {
  const { encoders, inputs } = withColumns(validation, encoder, features, features.columns);
  const neurons = encoder.layer.banks.reduce((sum, bank) => sum + neuronCount(bank), 0);
  const model = await validation.ridge(
    `${neurons} sliding neuron${neurons === 1 ? "" : "s"}`,
    encoders,
    inputs,
    PENALTIES,
  );
  return { encoder, features, model };
}

/** Puts any plain columns beside sliding outputs whose variances sum to `weight`. */
function withColumns(
  validation: Validation,
  encoder: SlidingEncoder,
  features: Matrix,
  weight: number,
): { encoders: Encoder[]; inputs: Matrix } {
  const columns = validation.columns(weight);
  const inputs = joinColumns([features, ...columns.map((own) => encode([own], validation.problem.dataset))]);
  return { encoders: [encoder, ...columns], inputs };
}

/** The `count` outputs with the largest ridge weights, ascending. */
function strongest({ features, model }: SlidingFit, count: number): Int32Array {
  const weights = squaredWeights(model.network);
  return range(0, features.columns)
    .sort((a, b) => weights[b] - weights[a])
    .slice(0, count)
    .sort();
}

/** Drops the weaker half of the outputs and refits, until `count` are left. */
export async function prune(validation: Validation, fit: SlidingFit, count: number): Promise<SlidingFit> {
  const { features } = fit;
  if (features.columns <= count) return fit;
  const kept = strongest(fit, Math.max(count, features.columns >> 1));
  const fewer = zeros(features.rows, kept.length);
  for (let i = 0, at = 0; i < features.rows; i++) {
    for (const j of kept) fewer.values[at++] = features.values[i * features.columns + j];
  }
  return prune(validation, await fitOutputs(validation, keepOutputs(fit.encoder, kept), fewer), count);
}

async function rawOutputs({ problem }: Validation, layer: SlidingLayer): Promise<Matrix> {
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
