// The functions of src/math that several writers need. Tensors are float64 unless a comment says otherwise.

import { type Matrix, range } from "../../math/matrix.js";
import { LARGEST_INPUT } from "../../math/scaling.js";
import type { Graph, Operand, Tensor } from "./graph.js";

/** The numbers from 0 up to `count`. */
export function places(graph: Graph, count: number | Tensor): Tensor {
  return graph.apply("Range", [0, count, 1]);
}

/** (value − mean) × scale within its limits, and 0 for a missing value. */
export function scaled(graph: Graph, values: Tensor, means: Operand, scales: Operand): Tensor {
  const inputs = graph.orElse(graph.mul(graph.sub(values, means), scales), 0);
  return graph.apply("Clip", [inputs, -LARGEST_INPUT, LARGEST_INPUT]);
}

/** `scaled` as float32 features. As in the library, values are centred in 64 bits and only then narrowed. */
export function standardise(graph: Graph, values: Tensor, means: Operand, scales: Operand): Tensor {
  return graph.cast(scaled(graph, values, means, scales), "float");
}

/** Each row's mean and standard deviation, of the `count` values where `mask` is 1. Sums are taken about the first. */
export function moments(
  graph: Graph,
  values: Tensor,
  mask: Operand,
  count: Operand,
): { mean: Tensor; deviation: Tensor } {
  const { add, sub, mul, div } = graph;
  const first = graph.columns(values, [0]);
  const mean = add(first, div(graph.total(mul(sub(values, first), mask)), count));
  const squares = graph.reduce("SumSquare", mul(sub(values, mean), mask));
  return { mean, deviation: graph.apply("Sqrt", [div(squares, count)]) };
}

/** Whether a deviation is more than what rounding leaves of a constant. */
export function varies(graph: Graph, { mean, deviation }: ReturnType<typeof moments>): Tensor {
  return graph.less(graph.mul(graph.apply("Abs", [mean]), 1e-13), deviation);
}

/** The change from each of a row's `width` values to the next. */
export function differences(graph: Graph, values: Tensor, width: number): Tensor {
  return graph.sub(graph.slice(values, 1, width), graph.slice(values, 0, width - 1));
}

/**
 * For each value, how many of the `sorted` numbers are less. A table of equal cells gives the count up to the
 * value's cell, and a binary search the rest, which on an even grid is one step.
 */
export function countBelow(graph: Graph, sorted: Float64Array, values: Tensor): Tensor {
  const cells = Math.ceil(1.5 * sorted.length);
  const rate = cells / (sorted[sorted.length - 1] - sorted[0] || 1);
  const sizes = new Float64Array(cells + 1);
  for (const entry of sorted) sizes[Math.floor((entry - sorted[0]) * rate)]++;
  let sum = 0;
  const before = sizes.map((size) => {
    sum += size;
    return sum - size;
  });
  const steps = Math.ceil(Math.log2(1 + sizes.reduce((a, b) => Math.max(a, b))));
  const padded = new Float64Array(sorted.length + 2 ** steps).fill(Infinity);
  padded.set(sorted);
  const cell = graph.orElse(graph.mul(graph.sub(values, sorted[0]), rate), 0);
  return range(0, steps).reduceRight(
    (count, step) => {
      const entry = graph.gather(padded, graph.add(count, 2 ** step - 1));
      return graph.where(graph.less(entry, values), graph.add(count, 2 ** step), count);
    },
    graph.gather(before, graph.apply("Clip", [cell, 0, cells])),
  );
}

/** A float32 matrix of the model, which the runtime widens when it loads the graph. */
export function widened(graph: Graph, { rows, columns, values }: Matrix): Tensor {
  return graph.cast(graph.constant(values, [rows, columns]), "double");
}

/** Each row's distance to each centre: the sum of squared differences, or of absolute ones. */
export function distancesTo(graph: Graph, centres: Matrix, squared: boolean, rows: Tensor): Tensor {
  const all = widened(graph, centres);
  return graph.eachRow([rows], "double", (row) =>
    graph.reshape(graph.reduce(squared ? "SumSquare" : "L1", graph.sub(all, row)), -1),
  );
}
