import type { Schema } from "../../data/schema.js";
import type { Graph, Tensor } from "./graph.js";
import type { OnnxLayout } from "./layout.js";

/** The graph's inputs, taken apart. A part enters the graph when it is first asked for. */
export interface Inputs {
  /** Each channel's times. */
  grids: Float64Array[];
  /** Whether cases are windows of a recording, whose rows count even if they are empty. */
  areWindows: boolean;
  /** The readings of the channels from `first` up to `end`, side by side. */
  readings(first: number, end: number): Tensor;
  /** The kinds of the plain columns, in the model's order. */
  columns: Schema["columns"][number]["kind"][];
  numbers(): Tensor;
  /** The kth column of categories. */
  category(k: number): Tensor;
  age(): Tensor;
  /** A float64 column that holds `value` for every case. */
  filled(value: number): Tensor;
}

export function addInputs(
  graph: Graph,
  { channels, numbers, categories, age }: OnnxLayout,
  schema: Schema,
): Inputs {
  const starts = [0];
  for (const [c, { times }] of channels.entries()) starts.push(starts[c] + times.length);
  const width = starts[channels.length] + numbers.length;
  const input = width > 0 ? graph.input("input", "double", width) : "";
  const texts = categories.length > 0 ? graph.input("categories", "string", categories.length) : "";
  const ages = age ? graph.input("age", "double", 1) : "";
  const slice = (start: number, end: number): Tensor =>
    end - start === width ? input : graph.slice(input, start, end);
  return {
    grids: channels.map(({ times }) => Float64Array.from(times)),
    areWindows: schema.windowing !== undefined,
    readings: (first, end) => slice(starts[first], starts[end]),
    columns: schema.columns.map(({ kind }) => kind),
    numbers: () => slice(width - numbers.length, width),
    category: (k) => graph.columns(texts, [k]),
    age: () => ages,
    filled(value) {
      const shape = graph.apply("Min", [
        graph.apply("Shape", [input || texts]),
        Int32Array.of(2 ** 31 - 1, 1),
      ]);
      return graph.apply("Expand", [value, shape]);
    },
  };
}
