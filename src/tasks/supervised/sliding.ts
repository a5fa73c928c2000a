import { yieldToEventLoop } from "../../common/pauses.js";
import { networkMember } from "../../ensemble/member.js";
import type { Candidate } from "../../ensemble/select.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { type Encoder, encode, encodedWidth } from "../../features/encoder.js";
import { drawLayer } from "../../features/sliding/draw.js";
import type { SlidingEncoder } from "../../features/sliding/encoder.js";
import { neuronCount, outputCount, type SlidingLayer } from "../../features/sliding/layer.js";
import { keepOutputs } from "../../features/sliding/prune.js";
import { runnerOf, type Scaling } from "../../features/sliding/runner.js";
import { fitScaling } from "../../features/sliding/scaling.js";
import { squaredWeights } from "../../learners/network/shape.js";
import type { RidgeFit } from "../../learners/ridge/fit.js";
import type { PenaltyRange } from "../../learners/ridge/penalty.js";
import { joinColumns, type Matrix, range, rowsBetween, zeros } from "../../math/matrix.js";
import { matrixFor } from "../../parallel/algebra.js";
import { DEFAULTS } from "./defaults.js";
import { fRatioScales } from "./f-ratio.js";
import type { Refittable, Validation } from "./validation.js";

const PENALTIES: PenaltyRange = { least: -4, usual: -1.5, most: 2 };
/** So many cases are scaled between pauses. */
const SCALED_AT_ONCE = 256;

/** A ridge model, with its sliding encoder and what that gives for the cases. */
export interface SlidingFit {
  encoder: SlidingEncoder;
  features: Matrix;
  model: Refittable & RidgeFit;
}

/** Some encoders, and what they give for the cases. */
interface Inputs {
  encoders: Encoder[];
  inputs: Matrix;
}

/** Ridge regression on a random layer of sliding neurons, which is the best model of most curves' classes. */
export const sliding: Candidate<Validation, Refittable> = {
  applies: ({ problem }) => problem.dataset.channels.length > 0,
  async fit(validation) {
    const { dataset, classes } = validation.problem;
    const layer = drawLayer(dataset, DEFAULTS.slidingLayer, validation.random);
    const prior = { isFavoured: classes !== undefined, gainsFromCases: true };
    if (classes && dataset.size <= DEFAULTS.fRatioCases)
      return { ...(await scaledByFRatio(validation, layer, classes)), ...prior };
    const { encoder, model } = await validation.withAlgebra((algebra) =>
      fitLayer(validation, layer, matrixFor(algebra, dataset.size, outputCount(layer))),
    );
    const count = DEFAULTS.keptOutputs;
    const refit: Refittable["refit"] = (problem, fold) => {
      const encoders = [
        keepOutputs(encoder, strongest({ encoder, model }, count)),
        ...validation.columns(count),
      ];
      return validation.refitter(model.members[0].name, encoders, PENALTIES, model.penalty)(problem, fold);
    };
    return { ...model, ...prior, refit };
  },
};

/**
 * Refits with each output scaled by its F ratio. That has seen every target, so the
 * penalty and the held-out outputs stay those of the first fit.
 */
function scaledByFRatio(
  validation: Validation,
  layer: SlidingLayer,
  classes: Int32Array,
): Promise<Refittable> {
  // The outputs wait in kernel memory, which unlike new arrays brings on no garbage collection.
  return validation.withAlgebra(async ({ workspace }) => {
    const [rows, columns] = [classes.length, outputCount(layer)];
    const size = rows * (columns + encodedWidth(validation.columns()));
    const memory = workspace.f32(workspace.reserve(4 * 3 * size), 3 * size);
    const [raw, scaled] = [0, size].map((at) => ({
      rows,
      columns,
      values: memory.subarray(at, at + rows * columns),
    }));
    const inputsFor = async (scaling: Scaling, weight: number): Promise<Inputs> => {
      await scale(layer, scaling, raw, scaled);
      return withColumns(
        validation,
        { kind: "sliding", layer, scaling },
        scaled,
        weight,
        memory.subarray(2 * size),
      );
    };
    const scaling = fitScaling(await rawOutputs(validation, layer, raw));
    const plain = await inputsFor(scaling, columns);
    const score = await validation.score(plain.encoders, plain.inputs, PENALTIES);
    const factors = fRatioScales(scaled, classes);
    const scales = scaling.scales.map((scale, j) => scale * factors[j]);
    const { encoders, inputs } = await inputsFor({ ...scaling, scales }, columns / 4);
    const network = await validation.solve(encoders, inputs, score.penalty);
    const name = nameOf(layer);
    const refit = validation.refitter(name, plain.encoders, PENALTIES, score.penalty);
    return { ...score, members: [networkMember(name, encoders, network)], refit };
  });
}

/** Fits ridge regression to a layer. Its outputs are written `into` a matrix, if one is given. */
export async function fitLayer(
  validation: Validation,
  layer: SlidingLayer,
  into?: Matrix,
): Promise<SlidingFit> {
  const features = await rawOutputs(validation, layer, into);
  const scaling = fitScaling(features);
  await scale(layer, scaling, features);
  return fitOutputs(validation, { kind: "sliding", layer, scaling }, features);
}

async function fitOutputs(
  validation: Validation,
  encoder: SlidingEncoder,
  features: Matrix,
): Promise<SlidingFit> {
  const { encoders, inputs } = withColumns(validation, encoder, features, features.columns);
  const model = await validation.ridge(nameOf(encoder.layer), encoders, inputs, PENALTIES);
  return { encoder, features, model };
}

function nameOf({ banks }: SlidingLayer): string {
  const neurons = banks.reduce((sum, bank) => sum + neuronCount(bank), 0);
  return `${neurons} sliding neuron${neurons === 1 ? "" : "s"}`;
}

/** Puts any plain columns beside sliding outputs whose variances sum to `weight`. */
function withColumns(
  validation: Validation,
  encoder: SlidingEncoder,
  features: Matrix,
  weight: number,
  room?: Float32Array,
): Inputs {
  const columns = validation.columns(weight);
  const inputs = joinColumns(
    [features, ...columns.map((own) => encode([own], validation.problem.dataset))],
    room,
  );
  return { encoders: [encoder, ...columns], inputs };
}

/** The `count` outputs with the largest ridge weights, ascending. */
function strongest({ encoder, model }: Omit<SlidingFit, "features">, count: number): Int32Array {
  const weights = squaredWeights(model.network);
  return range(0, outputCount(encoder.layer))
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

function rawOutputs({ problem }: Validation, layer: SlidingLayer, into?: Matrix): Promise<Matrix> {
  const { dataset, threads, signal, onProgress } = problem;
  const onDone = (fraction: number): void => onProgress?.({ stage: "sliding neurons", fraction });
  return encodeOnThreads(layer, dataset, { threads, signal, onDone }, into);
}

async function scale(layer: SlidingLayer, scaling: Scaling, raw: Matrix, into = raw): Promise<void> {
  for (let start = 0; start < raw.rows; start += SCALED_AT_ONCE) {
    const [from, to] = [raw, into].map((matrix) => rowsBetween(matrix, start, start + SCALED_AT_ONCE));
    runnerOf(layer).scale(scaling, from, to);
    await yieldToEventLoop();
  }
}
