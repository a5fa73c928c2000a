import * as v from "valibot";
import { finite, wholeNumber } from "../../common/options.js";
import type { Label } from "../../data/dataset.js";

/** Output k is the score of `labels[k]`. */
export interface ClassesDecoder {
  kind: "classes";
  name: string;
  labels: Label[];
  /** The number of training cases in each class. */
  counts: number[];
}

/** Number k is `means[k] + scales[k]` × output k. */
export interface NumbersDecoder {
  kind: "numbers";
  names: string[];
  means: Float64Array;
  scales: Float64Array;
}

/** The curve at `times` is `means` plus `scale` × a sum of `size` shapes, each times its output. */
export interface CurveDecoder {
  kind: "curve";
  name: string;
  times: Float64Array;
  means: Float64Array;
  scale: number;
  size: number;
  /** Point by point, the values of the last shapes, which were learned. Those before them are the discrete cosines. */
  shapes?: Float64Array;
}

export type ValuesDecoder = NumbersDecoder | CurveDecoder;

/** Turns a learner's outputs into the user's labels and units. */
export type Decoder = ClassesDecoder | ValuesDecoder;

/** A label, a number, or an array: one entry per target, or per time of a curve. */
export type Value = Label | number[];

const numbers = v.instance(Float64Array);

export const classesSchema: v.GenericSchema<ClassesDecoder> = v.pipe(
  v.object({
    kind: v.literal("classes"),
    name: v.string(),
    labels: v.array(v.union([v.string(), v.number(), v.boolean()])),
    counts: v.array(wholeNumber(0)),
  }),
  v.check(({ labels, counts }) => labels.length === counts.length),
);

export const valuesSchema: v.GenericSchema<ValuesDecoder> = v.pipe(
  v.variant("kind", [
    v.object({ kind: v.literal("numbers"), names: v.array(v.string()), means: numbers, scales: numbers }),
    v.object({
      kind: v.literal("curve"),
      name: v.string(),
      times: numbers,
      means: numbers,
      scale: finite,
      size: wholeNumber(1),
      shapes: v.optional(numbers),
    }),
  ]),
  v.check((decoder) => {
    const { length } = decoder.means;
    if (decoder.kind === "numbers")
      return decoder.names.length === length && decoder.scales.length === length;
    const learned = learnedCount(decoder);
    return decoder.times.length === length && Number.isInteger(learned) && learned <= decoder.size;
  }),
);

/** The number of outputs that a learner needs. */
export function outputCount(decoder: ValuesDecoder): number {
  return decoder.kind === "numbers" ? decoder.names.length : decoder.size;
}

/** One case's outputs in the user's units: a value per name, or per time of the curve's grid. */
export function decodeValues(decoder: ValuesDecoder, outputs: ArrayLike<number>): Float64Array {
  if (decoder.kind === "numbers")
    return decoder.means.map((mean, k) => mean + decoder.scales[k] * outputs[k]);
  const valueAt = curveReader(decoder);
  return decoder.means.map((_, point) => valueAt(outputs, point));
}

/** Makes the function that decodes one point of a case's curve. */
export function curveReader(decoder: CurveDecoder): (outputs: ArrayLike<number>, point: number) => number {
  const table = shapesOf(decoder);
  const { means, size, scale } = decoder;
  return (outputs, point) => {
    let sum = 0;
    for (let l = 0; l < size; l++) sum += table[point * size + l] * outputs[l];
    return means[point] + scale * sum;
  };
}

/** What a curve is a weighted sum of. */
export type Shapes = Pick<CurveDecoder, "times" | "size" | "shapes">;

const tables = new WeakMap<object, Float64Array>();

/** Point by point, the value of each output's shape. The shapes are orthonormal in the mean over the grid. */
export function shapesOf(decoder: Shapes): Float64Array {
  const table = tables.get(decoder) ?? tableOf(decoder);
  tables.set(decoder, table);
  return table;
}

function learnedCount({ times, shapes }: Shapes): number {
  return shapes ? shapes.length / times.length : 0;
}

function tableOf(decoder: Shapes): Float64Array {
  const { times, size, shapes } = decoder;
  const learned = learnedCount(decoder);
  const cosines = size - learned;
  return new Float64Array(times.length * size).map((_, at) => {
    const [point, l] = [Math.floor(at / size), at % size];
    if (shapes && l >= cosines) return shapes[point * learned + l - cosines];
    return l === 0 ? 1 : Math.SQRT2 * Math.cos((Math.PI * l * (point + 0.5)) / times.length);
  });
}
