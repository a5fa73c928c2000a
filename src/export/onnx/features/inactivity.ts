import { PARTS } from "../../../features/inactivity.js";
import { range } from "../../../math/matrix.js";
import { type Curves, curvesOf, toFront } from "../curves.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { differences, places } from "../math.js";

export function inactivity(graph: Graph, inputs: Inputs): Tensor {
  const ofChannels = inputs.grids.length > 0 ? [channelFeatures(graph, inputs)] : [];
  const ofColumns = inputs.columns.length > 0 ? [graph.mul(absentColumns(graph, inputs), PARTS)] : [];
  return graph.cast(graph.join([...ofChannels, ...ofColumns]), "float");
}

function channelFeatures(graph: Graph, inputs: Inputs): Tensor {
  const all = curvesOf(graph, inputs);
  const runs = graph.join(all.map((curves) => curves.perCase(longestRun(graph, curves), 1)));
  const counts = graph.join(all.map((curves) => curves.perCase(curves.count, 1)));
  const isOneRow = inputs.areWindows && inputs.grids.every(({ length }) => length <= 1);
  const absent = graph.orElse(
    graph.sub(1, graph.div(counts, graph.reduce("Max", counts))),
    Number(!isOneRow),
  );
  const channels = inputs.grids.length;
  const alternating = range(0, 2 * channels).map((k) => (k >> 1) + (k % 2) * channels);
  return graph.columns(graph.join([runs, graph.mul(absent, PARTS)]), alternating);
}

/** The places at which runs begin are moved to the front, where their differences are the runs' lengths. */
function longestRun(graph: Graph, curves: Curves): Tensor {
  const { values, count, points } = curves;
  const previous = graph.slice(graph.join([curves.repeated(Number.NaN), values]), 0, points);
  const begins = graph.apply("Not", [graph.apply("Equal", [values, previous])]);
  const starts = toFront(graph, begins, graph.where(begins, places(graph, points), count), points);
  return graph.reduce("Max", differences(graph, graph.join([starts, count]), points + 1));
}

/** 1 for each plain column that has no value. */
function absentColumns(graph: Graph, inputs: Inputs): Tensor {
  const numbers = inputs.columns.filter((kind) => kind === "number").length;
  const empty = { cats_strings: [""], cats_int64s: Int32Array.of(1), default_int64: 0 };
  const flags = [
    ...(numbers > 0 ? [graph.apply("Not", [graph.isNumber(inputs.numbers())])] : []),
    ...Array.from(range(0, inputs.columns.length - numbers), (k) =>
      graph.apply("ai.onnx.ml.CategoryMapper", [inputs.category(k)], empty),
    ),
  ];
  const next = { number: 0, category: numbers };
  return graph.columns(
    graph.join(flags.map((flag) => graph.cast(flag, "double"))),
    inputs.columns.map((kind) => next[kind]++),
  );
}
