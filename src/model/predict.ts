import { OptionError } from "../common/errors.js";
import { anchorsOf, type Dataset, type Label, subset } from "../data/dataset.js";
import { findMisfits } from "../data/misfit.js";
import { asChanges } from "../data/readings.js";
import { type Time, timeOf } from "../data/windows/times.js";
import { marginsAt, probabilitiesOf } from "../ensemble/calibration.js";
import type { Member } from "../ensemble/member.js";
import { encode } from "../features/encoder.js";
import { type Decoder, decodeValues, outputCount } from "../features/targets/decoder.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import { forward } from "../learners/network/forward.js";
import { interpolate } from "../math/interpolation.js";
import { type Matrix, range, rowOf, zeros } from "../math/matrix.js";
import { argmax } from "../math/statistics.js";
import { noveltyOf } from "../tasks/novelty/novelty.js";
import { verdictOn } from "../tasks/novelty/task.js";
import type { Predictor, Readout } from "./model-data.js";
import { asOneRow } from "./one-row.js";
import type { PredictOptions } from "./predict-options.js";
import { warn } from "./warnings.js";

/** Cases are encoded in blocks of about this many numbers, which bounds the memory used. */
const BLOCK_SIZE = 2 ** 16;
export const DEFAULT_LEVEL = 0.9;

/** A label, a number, or an array: one entry per target, or per time of a curve. */
export type Value = Label | number[];

export interface Prediction {
  prediction: Value;
  /** For classes: one per label, in the order of the model's labels. */
  probabilities?: number[];
  /** For numbers and curves: the ends of the prediction interval, shaped like the prediction. */
  lower?: number | number[];
  upper?: number | number[];
  /** From 0 to 1: the share of cases like the training ones that are less unusual than this. */
  novelty?: number;
  /** For a window of a recording: the time of its last row. */
  time?: Time;
}

export type { PredictOptions };

export function predict(predictor: Predictor, input: DataInput, options: PredictOptions = {}): Value[] {
  const read = valueReader(predictor.decoder, options);
  const dataset = casesOf(predictor, input, options);
  if (predictor.detector) return detailsOf(predictor, dataset, options).map(({ prediction }) => prediction);
  const values = mapRows(outputsOf(predictor.members, dataset), read);
  const anchors = anchorsOf(dataset.target);
  return anchors ? values.map((value, i) => raised(value, anchors[i])) : values;
}

export function predictInDetail(
  predictor: Predictor,
  input: DataInput,
  options: PredictOptions = {},
): Prediction[] {
  return detailsOf(predictor, casesOf(predictor, input, options), options);
}

function casesOf({ schema }: Predictor, input: DataInput, { onWarning }: PredictOptions): Dataset {
  const row = asOneRow(input, schema);
  const dataset = row ?? conform(input, schema);
  const misfits = findMisfits(dataset, schema);
  if (misfits.length === 0) return dataset;
  warn(misfits, schema, onWarning);
  // The callback may itself have predicted a row, which replaces this one.
  return (row && asOneRow(input, schema)) ?? dataset;
}

/** `predictInDetail` for a dataset that has the inputs of training, in their order. */
export function detailsOf(predictor: Predictor, dataset: Dataset, options: PredictOptions): Prediction[] {
  const { members, detector } = predictor;
  const { windows, target } = dataset;
  const read = predictionReader(predictor, options);
  const novelty = noveltyOf(predictor.novelty, dataset);
  const anchors = anchorsOf(target);
  const predictions: Prediction[] = detector
    ? Array.from(novelty, (score) => ({ prediction: verdictOn(score, detector) }))
    : mapRows(outputsOf(members, dataset), read);
  return predictions.map((prediction, i) => ({
    ...(anchors ? anchored(prediction, anchors[i]) : prediction),
    novelty: novelty[i],
    ...(windows && { time: timeOf(windows, i) }),
  }));
}

/** A forecast of changes as one of values. */
export function anchored({ prediction, lower, upper }: Prediction, anchor: number): Prediction {
  const interval = lower && upper && { lower: raised(lower, anchor), upper: raised(upper, anchor) };
  return { prediction: raised(prediction, anchor), ...(interval || {}) };
}

export function raised(changes: Value, anchor: number): number[] {
  return (changes as number[]).map((change) => anchor + change);
}

/** The members' outputs, weighted by their shares. The dataset has the inputs of training, in their order. */
export function outputsOf(members: readonly Member[], dataset: Dataset): Matrix {
  const outputs = zeros(dataset.size, members[0].network.layers.at(-1)?.units ?? 0);
  for (const { encoders, network, share, relative } of members) {
    const widest = network.layers.reduce((most, { units }) => Math.max(most, units), network.inputs);
    const step = Math.ceil(BLOCK_SIZE / widest);
    for (let start = 0; start < dataset.size; start += step) {
      const end = Math.min(start + step, dataset.size);
      const block = end - start === dataset.size ? dataset : subset(dataset, range(start, end));
      const { values } = forward(network, encode(encoders, relative ? asChanges(block) : block));
      for (let k = 0, at = start * outputs.columns; k < values.length; k++)
        outputs.values[at++] += share * values[k];
    }
  }
  return outputs;
}

/** Makes the function that turns one case's outputs into its plain prediction. */
export function valueReader(decoder: Decoder, { times }: PredictOptions): (outputs: Float32Array) => Value {
  const shape = shaper(decoder, times);
  if (decoder.kind === "classes") return (outputs) => decoder.labels[argmax(outputs)];
  return (outputs) => shape(decodeValues(decoder, outputs));
}

/** Makes the function that turns one case's outputs into its prediction with probabilities or an interval. */
export function predictionReader(
  { decoder, temperature, residuals }: Readout,
  options: PredictOptions,
): (outputs: Float32Array) => Prediction {
  const { level = DEFAULT_LEVEL, times } = options;
  const read = valueReader(decoder, options);
  if (temperature) {
    return (outputs) => ({ prediction: read(outputs), probabilities: probabilitiesOf(outputs, temperature) });
  }
  if (decoder.kind === "classes" || !residuals) return (outputs) => ({ prediction: read(outputs) });
  const shape = shaper(decoder, times);
  const margins = marginsAt(residuals, level);
  return (outputs) => {
    const values = decodeValues(decoder, outputs);
    return {
      prediction: shape(values),
      lower: shape(values.map((value, k) => value - margins[k])),
      upper: shape(values.map((value, k) => value + margins[k])),
    };
  };
}

export function mapRows<T>(matrix: Matrix, read: (row: Float32Array) => T): T[] {
  // For a single row, making a view would cost more than the prediction itself.
  if (matrix.rows === 1) return [read(matrix.values)];
  const results: T[] = [];
  for (let i = 0; i < matrix.rows; i++) results.push(read(rowOf(matrix, i)));
  return results;
}

/** Gives decoded values the shape that the user sees. */
function shaper(decoder: Decoder, times?: ArrayLike<number>): (values: Float64Array) => number | number[] {
  if (times === undefined) {
    const single = decoder.kind === "numbers" && outputCount(decoder) === 1;
    return (values) => (single ? values[0] : Array.from(values));
  }
  if (decoder.kind !== "curve")
    throw new OptionError("times", "applies only to a model that predicts a curve.");
  return (values) => Array.from(interpolate({ times: decoder.times, values }, times));
}
