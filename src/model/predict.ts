import { OptionError } from "../common/errors.js";
import { type Matrix, range, rowOf, zeros } from "../common/matrix.js";
import { conform } from "../data/conform.js";
import { type Dataset, type Label, subset } from "../data/dataset.js";
import type { DataInput } from "../data/memory.js";
import { type Decoder, decodeValues, outputCount } from "../encoding/decoder.js";
import { encode } from "../encoding/encoder.js";
import { interpolate } from "../encoding/readings.js";
import { forward } from "../network/forward.js";
import { marginsAt, probabilitiesOf, winnerOf } from "./calibration.js";
import type { Member } from "./member.js";
import type { Predictor, Readout } from "./model-data.js";
import { asOneRow } from "./one-row.js";

/** Cases are encoded in blocks of about this many numbers, which bounds the memory used. */
const BLOCK_SIZE = 2 ** 22;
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
}

export interface PredictOptions {
  /** When to read a predicted curve. By default, at the times of the training curves. */
  times?: ArrayLike<number>;
  /** The share of true values that intervals should hold: 0.9 by default. */
  level?: number;
}

export function predict(predictor: Predictor, input: DataInput, options: PredictOptions = {}): Value[] {
  const read = valueReader(predictor.decoder, options);
  return mapRows(outputsFor(predictor, input), read);
}

export function predictInDetail(
  predictor: Predictor,
  input: DataInput,
  options: PredictOptions = {},
): Prediction[] {
  const read = predictionReader(predictor, options);
  return mapRows(outputsFor(predictor, input), read);
}

function outputsFor({ members, schema }: Predictor, input: DataInput): Matrix {
  return outputsOf(members, asOneRow(input, schema) ?? conform(input, schema));
}

/** The members' outputs, weighted by their shares. The dataset has the inputs of training, in their order. */
export function outputsOf(members: readonly Member[], dataset: Dataset): Matrix {
  const outputs = zeros(dataset.size, members[0].network.layers.at(-1)?.units ?? 0);
  for (const { encoders, network, share } of members) {
    const widest = network.layers.reduce((most, { units }) => Math.max(most, units), network.inputs);
    const step = Math.ceil(BLOCK_SIZE / widest);
    for (let start = 0; start < dataset.size; start += step) {
      const end = Math.min(start + step, dataset.size);
      const block = end - start === dataset.size ? dataset : subset(dataset, range(start, end));
      const { values } = forward(network, encode(encoders, block));
      for (let k = 0, at = start * outputs.columns; k < values.length; k++)
        outputs.values[at++] += share * values[k];
    }
  }
  return outputs;
}

/** Makes the function that turns one case's outputs into its plain prediction. */
export function valueReader(decoder: Decoder, { times }: PredictOptions): (outputs: Float32Array) => Value {
  const shape = shaper(decoder, times);
  if (decoder.kind === "classes") return (outputs) => decoder.labels[winnerOf(outputs)];
  return (outputs) => shape(decodeValues(decoder, outputs));
}

/** Makes the function that turns one case's outputs into its prediction with probabilities or an interval. */
export function predictionReader(
  { decoder, temperature, residuals }: Readout,
  options: PredictOptions,
): (outputs: Float32Array) => Prediction {
  const { level = DEFAULT_LEVEL, times } = options;
  if (!(level > 0 && level < 1)) throw new OptionError("level", `must be between 0 and 1, not ${level}.`);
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
  if (!(times?.length > 0 && Array.from(times).every(Number.isFinite))) {
    throw new OptionError("times", "must be a list of finite numbers.");
  }
  return (values) => Array.from(interpolate({ times: decoder.times, values }, times));
}
