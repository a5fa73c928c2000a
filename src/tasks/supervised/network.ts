import { InputError, OptionError } from "../../common/errors.js";
import { counted } from "../../common/text.js";
import type { Dataset } from "../../data/dataset.js";
import { networkMember } from "../../ensemble/member.js";
import type { Fit, Problem } from "../../ensemble/problem.js";
import { type CurveSettings, fitCurves } from "../../features/basis/fit.js";
import { fitColumns } from "../../features/columns.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import { fitSamples } from "../../features/samples.js";
import { givesProbabilities } from "../../learners/network/kind.js";
import { type Layer, type Shape, weightCount } from "../../learners/network/shape.js";
import { impliedTrainer, type Trained, trainNetwork } from "../../learners/network/trainers/train-network.js";
import { clamp } from "../../math/bounds.js";
import type { NetworkSpecification, Specification } from "../specification.js";
import { lossOverOutputs } from "./custom-loss.js";

const MAX_WEIGHTS = 2_000_000;
/** The encoded training cases are held whole, and once more in kernel memory. */
const MAX_ENCODED_NUMBERS = 300_000_000;

const MOST_COSINES_FOR_A_SEARCH = 12;
const USUAL_HIDDEN = 8;
/** Without a size or a tolerance: the fewest functions that reach this tolerance, up to this many. */
const USUAL_BASIS = { tolerance: 0.01, size: 16 };
const LARGEST_BASIS_BY_TOLERANCE = 128;

/** Trains one process or feed-forward network, on the `given` encoders or else on ones fitted to the problem. */
export async function fitNetwork(
  problem: Problem,
  settings: NetworkSpecification,
  given?: Encoder[],
): Promise<Fit & { trained: Trained }> {
  const { dataset, targets, seed, threads, signal, onProgress } = problem;
  const encoders = given ?? (await networkEncoders(dataset, settings));
  const shape = shapeOf(encodedWidth(encoders), problem, settings);
  checkSize(shape, dataset.size);
  const loss = lossOverOutputs(settings.loss, problem, givesProbabilities(shape));
  const trained = await trainNetwork(
    { shape, inputs: await encodeOnThreads(encoders, dataset, { threads }), targets },
    { ...settings, loss, seed, threads, signal, onProgress },
  );
  const { weights, trainer, history, adapter } = trained;
  const member = networkMember(nameOf(encoders, shape), encoders, { ...shape, weights });
  return { members: [member], run: { trainer, history: history.loss, ...(adapter && { adapter }) }, trained };
}

/** A search without gradients cannot afford an output for every wiggle of a target curve. */
export function maxCosinesFor(model: Specification["model"]): number | undefined {
  if (model.kind === "ensemble") return model.tuner && MOST_COSINES_FOR_A_SEARCH;
  return usesGradient(model) ? undefined : MOST_COSINES_FOR_A_SEARCH;
}

/** Whether the trainer that the options name or imply follows a gradient. */
export function usesGradient(model: NetworkSpecification): boolean {
  const { trainer = "auto", loss } = model;
  const isSmooth = loss === undefined || loss === "squared" || loss === "cross-entropy";
  const chosen = trainer === "auto" ? impliedTrainer({ ...model, seed: 0 }, isSmooth) : trainer;
  return chosen === "lbfgs" || chosen === "backprop";
}

/** Where `range` speaks of single weights, every fold must have the same inputs, so they are fitted beforehand. */
export async function fixedEncoders(
  dataset: Dataset,
  model: Specification["model"],
): Promise<Encoder[] | undefined> {
  return model.kind === "network" && Array.isArray(model.range) ? networkEncoders(dataset, model) : undefined;
}

export async function networkEncoders(dataset: Dataset, settings: NetworkSpecification): Promise<Encoder[]> {
  const plain = dataset.columns.length > 0 ? [await fitColumns(dataset)] : [];
  if (dataset.channels.length > 0 && settings.architecture !== "feedforward") {
    return [await fitCurves(dataset, curveSettings(settings)), ...plain];
  }
  if (settings.architecture === "process") {
    throw new OptionError("model", "can be process only for curves; for a table, use feedforward.");
  }
  for (const option of ["basis", "basisSize", "basisTolerance"] as const) {
    if (settings[option] !== undefined)
      throw new OptionError(option, "applies only to a process network on curves.");
  }
  return dataset.channels.length > 0 ? [fitSamples(dataset), ...plain] : plain;
}

function curveSettings({
  basis = "legendre",
  basisSize,
  basisTolerance,
}: NetworkSpecification): CurveSettings {
  const given = { size: basisSize ?? LARGEST_BASIS_BY_TOLERANCE, tolerance: basisTolerance };
  return { basis, ...((basisSize ?? basisTolerance) ? given : USUAL_BASIS) };
}

function shapeOf(inputs: number, { targets, classes }: Problem, settings: NetworkSpecification): Shape {
  const { activation = "logsig", outputActivation = classes ? "softmax" : "linear" } = settings;
  if (!classes && outputActivation !== "linear") {
    throw new OptionError("outputActivation", "must be linear when the target is a quantity.");
  }
  // Fewer hidden units than classes would squeeze the classes together.
  const hidden = settings.hidden ?? [clamp(classes ? targets.columns : 0, USUAL_HIDDEN, 64)];
  const output: Layer = { units: targets.columns, activation: outputActivation, bias: true };
  return { inputs, layers: [...hidden.map((units) => ({ units, activation, bias: true })), output] };
}

function checkSize(shape: Shape, cases: number): void {
  if (shape.inputs === 0) throw new InputError("The data has no inputs to learn from: they are all empty.");
  const weights = weightCount(shape);
  if (weights > MAX_WEIGHTS) {
    throw new InputError(
      `This network would have ${counted(weights, "weight")}, past the limit of ${counted(MAX_WEIGHTS, "weight")}; use fewer hidden units or inputs.`,
    );
  }
  if (cases * shape.inputs > MAX_ENCODED_NUMBERS) {
    throw new InputError(
      `${counted(cases, "case")} of ${counted(shape.inputs, "input")} are past a network's limit of ${counted(MAX_ENCODED_NUMBERS, "number")}; use a smaller basis, or the automatic model.`,
    );
  }
}

function nameOf([first]: Encoder[], { inputs, layers }: Shape): string {
  const sizes = [inputs, ...layers.map(({ units }) => units)].join("-");
  if (first.kind !== "curves") return `feed-forward network ${sizes}`;
  return `process network ${sizes} on a ${first.channels[0].basis.name} basis`;
}
