// The encoders of src/features as ONNX operators. As there, values are centred in 64 bits and only then narrowed.

import { InputError, option } from "../../common/errors.js";
import { sameTimes } from "../../data/channels.js";
import type { ChannelCode } from "../../features/basis/encoder.js";
import { projectorFor } from "../../features/basis/projection.js";
import { type ColumnCode, columnWidth } from "../../features/columns.js";
import type { Cycle } from "../../features/dates.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import type { OrdinalCode } from "../../features/ordinal.js";
import type { RbfEncoder } from "../../features/rbf.js";
import type { SampledChannel } from "../../features/samples.js";
import { locate } from "../../math/interpolation.js";
import { range } from "../../math/matrix.js";
import { LARGEST_INPUT } from "../../math/scaling.js";
import type { Graph, Tensor } from "./graph.js";
import type { OnnxLayout } from "./layout.js";

const COLUMNS_AT_ONCE = 8;

interface Curves {
  readings: Tensor;
  times: Float64Array;
}

/** The graph's inputs, taken apart. */
export interface Inputs {
  channels: Curves[];
  numbers(): Tensor;
  /** The kth column of categories. */
  category(k: number): Tensor;
}

export function addInputs(graph: Graph, { channels, numbers, categories }: OnnxLayout): Inputs {
  const width = channels.reduce((sum, { times }) => sum + times.length, numbers.length);
  const input = width > 0 ? graph.input("input", "double", width) : "";
  const texts = categories.length > 0 ? graph.input("categories", "string", categories.length) : "";
  const slice = (start: number, count: number): Tensor =>
    count === width
      ? input
      : graph.apply("Slice", [input, Int32Array.of(start), Int32Array.of(start + count), Int32Array.of(1)]);
  let start = 0;
  return {
    channels: channels.map(({ times }) => {
      const readings = slice(start, times.length);
      start += times.length;
      return { readings, times: Float64Array.from(times) };
    }),
    numbers: () => slice(width - numbers.length, numbers.length),
    category: (k) => graph.columns(texts, [k]),
  };
}

type Writer<E> = (graph: Graph, inputs: Inputs, encoder: E) => Tensor[];

const WRITERS: { [Kind in Encoder["kind"]]?: Writer<Encoder & { kind: Kind }> } = {
  columns: (graph, inputs, { columns, weight }) => [
    graph.apply("Mul", [encodeColumns(graph, inputs, columns), graph.scalar(weight)]),
  ],
  curves: (graph, inputs, { channels }) =>
    channels.map((code, c) => project(graph, inputs.channels[c], code)),
  samples: (graph, inputs, { channels }) =>
    channels.map((code, c) => sample(graph, inputs.channels[c], code)),
  ordinal: (graph, inputs, { columns }) => [encodeOrdinal(graph, inputs, columns)],
  rbf: (graph, inputs, encoder) => [rbfFeatures(graph, encode(graph, inputs, encoder.inputs), encoder)],
};

/** The encoders' matrices, side by side. */
export function encode(graph: Graph, inputs: Inputs, encoders: readonly Encoder[]): Tensor {
  const partsOf = (encoder: Encoder): Tensor[] => {
    const write = WRITERS[encoder.kind] as Writer<Encoder> | undefined;
    if (write) return write(graph, inputs, encoder);
    throw new InputError(
      "This model has no ONNX form: on curves, only process and feed-forward networks have one. " +
        `Use the JavaScript export, which holds every model, or train with ${option("model", "process")}.`,
    );
  };
  return graph.join(encoders.filter((encoder) => encodedWidth([encoder]) > 0).flatMap(partsOf));
}

/** On a fixed grid, a curve's coefficients are a linear function of its readings. */
function project(
  graph: Graph,
  { readings, times }: Curves,
  { basis, level, means, scale }: ChannelCode,
): Tensor {
  const matrix = graph.constant(projectorFor(basis).matrixFor(times), [times.length, basis.size]);
  const levelled = graph.apply("Sub", [readings, Float64Array.of(level)]);
  return standardise(graph, graph.apply("MatMul", [levelled, matrix]), means, Float64Array.of(scale));
}

function sample(graph: Graph, curves: Curves, { times, means, scale }: SampledChannel): Tensor {
  const readings = sameTimes(curves.times, times) ? curves.readings : interpolate(graph, curves, times);
  return standardise(graph, readings, means, Float64Array.of(scale));
}

function interpolate(graph: Graph, { readings, times }: Curves, at: Float64Array): Tensor {
  const places = Array.from(at, (time) => locate(times, time));
  const [before, after] = (["left", "right"] as const).map((side) =>
    graph.columns(
      readings,
      places.map((place) => place[side]),
    ),
  );
  const fractions = Float64Array.from(places, ({ fraction }) => fraction);
  return graph.apply("Add", [before, graph.apply("Mul", [graph.apply("Sub", [after, before]), fractions])]);
}

/** Encodes all numbers at once and each category alone, then puts the results in the columns' order. */
function encodeColumns(graph: Graph, inputs: Inputs, codes: ColumnCode[]): Tensor {
  const numbers = codes.filter((code) => "mean" in code);
  const categories = codes.filter((code) => "categories" in code);
  const parts = categories.flatMap(({ categories: known }, k) =>
    known.length > 0 ? [oneHot(graph, inputs.category(k), known)] : [],
  );
  if (numbers.length > 0) {
    const values = inputs.numbers();
    const means = Float64Array.from(numbers, ({ mean }) => mean);
    const scales = Float64Array.from(numbers, ({ scale }) => scale);
    const missing = graph.cast(graph.apply("IsNaN", [graph.cast(values, "float")]), "float");
    parts.unshift(standardise(graph, values, means, scales), missing);
  }
  let nextNumber = 0;
  let nextCategory = 2 * numbers.length;
  let nextCycle = categories.reduce((sum, code) => sum + columnWidth(code), nextCategory);
  const places = codes.flatMap((code) => {
    if ("categories" in code) {
      nextCategory += columnWidth(code);
      return [...range(nextCategory - columnWidth(code), nextCategory)];
    }
    const k = nextNumber++;
    const waves = (code.cycles ?? []).flatMap((cycle) =>
      harmonicsOf(graph, graph.columns(inputs.numbers(), [k]), cycle),
    );
    parts.push(...waves);
    return [k, ...(code.marksMissing ? [numbers.length + k] : []), ...waves.map(() => nextCycle++)];
  });
  return graph.columns(graph.join(parts), places);
}

function phaseOf(graph: Graph, seconds: Tensor, period: number): Tensor {
  const turns = graph.apply("Div", [seconds, Float64Array.of(period)]);
  return graph.cast(graph.apply("Sub", [turns, graph.apply("Floor", [turns])]), "float");
}

function harmonicsOf(graph: Graph, seconds: Tensor, { period, harmonics }: Cycle): Tensor[] {
  const phase = phaseOf(graph, seconds, period);
  return Array.from(range(1, harmonics + 1)).flatMap((harmonic) => {
    const angle = graph.apply("Mul", [phase, graph.scalar(2 * Math.PI * harmonic)]);
    return ["Cos", "Sin"].map((wave) => zeroIfMissing(graph, graph.apply(wave, [angle])));
  });
}

/** An unseen category is −1, which is in no set, as a missing one is. */
function encodeOrdinal(graph: Graph, inputs: Inputs, codes: OrdinalCode[]): Tensor {
  let [nextNumber, nextCategory] = [0, 0];
  const parts = codes.flatMap((code) => {
    if ("categories" in code) {
      const names = code.categories.length > 0 ? code.categories : [""];
      const attributes = { cats_strings: names, cats_int64s: range(0, names.length), default_int64: -1 };
      return [
        graph.cast(
          graph.apply("ai.onnx.ml.CategoryMapper", [inputs.category(nextCategory++)], attributes),
          "float",
        ),
      ];
    }
    const values = graph.columns(inputs.numbers(), [nextNumber++]);
    const phases = (code.periods ?? []).map((period) => phaseOf(graph, values, period));
    return [centred(graph, values, Float64Array.of(code.mean), Float64Array.of(code.scale)), ...phases];
  });
  return graph.join(parts);
}

function oneHot(graph: Graph, column: Tensor, categories: string[]): Tensor {
  const flags = graph.apply("ai.onnx.ml.OneHotEncoder", [column], { cats_strings: categories, zeros: 1 });
  return graph.apply("Flatten", [flags], { axis: 1 });
}

/** Distances are summed a few columns at a time, so that cases × centres × columns is never held at once. */
function rbfFeatures(graph: Graph, rows: Tensor, { centres, squared, decay }: RbfEncoder): Tensor {
  const all = graph.constant(centres.values, [centres.rows, centres.columns]);
  const parts: Tensor[] = [];
  for (let start = 0; start < centres.columns; start += COLUMNS_AT_ONCE) {
    const places = range(start, Math.min(start + COLUMNS_AT_ONCE, centres.columns));
    const own = graph.apply("Unsqueeze", [graph.columns(rows, places), Int32Array.of(1)]);
    const differences = graph.apply("Sub", [own, graph.columns(all, places)]);
    const sizes = squared
      ? graph.apply("Mul", [differences, differences])
      : graph.apply("Abs", [differences]);
    parts.push(graph.apply("ReduceSum", [sizes, Int32Array.of(2)], { keepdims: 0 }));
  }
  const exponents = graph.apply("Mul", [graph.cast(graph.sum(parts), "double"), Float64Array.of(-decay)]);
  return graph.cast(graph.apply("Sub", [graph.apply("Exp", [exponents]), Float64Array.of(1)]), "float");
}

/** (value − mean) × scale within its limits, and 0 for a missing value. */
function standardise(graph: Graph, values: Tensor, means: Float64Array, scales: Float64Array): Tensor {
  const filled = zeroIfMissing(graph, centred(graph, values, means, scales));
  return graph.apply("Clip", [filled, graph.scalar(-LARGEST_INPUT), graph.scalar(LARGEST_INPUT)]);
}

function centred(graph: Graph, values: Tensor, means: Float64Array, scales: Float64Array): Tensor {
  return graph.cast(graph.apply("Mul", [graph.apply("Sub", [values, means]), scales]), "float");
}

function zeroIfMissing(graph: Graph, values: Tensor): Tensor {
  return graph.apply("Where", [graph.apply("IsNaN", [values]), graph.scalar(0), values]);
}
