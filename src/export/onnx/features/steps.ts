import type { StepsEncoder } from "../../../features/steps.js";
import { range } from "../../../math/matrix.js";
import { curvesOf } from "../curves.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { scaled } from "../math.js";

export function steps(graph: Graph, inputs: Inputs, { steps: count, channels }: StepsEncoder): Tensor {
  const means = curvesOf(graph, inputs).map((curves) => {
    const starts = range(0, count).map((step) => Math.floor((step * curves.points) / count));
    const ends = starts.map((start, step) => Math.max(start + 1, starts[step + 1] ?? curves.points));
    const [from, to] = [starts, ends].map((at) => graph.columns(curves.ranks, at));
    return curves.perCase(curves.meansBetween(from, to), count);
  });
  // Cases × steps × channels, so that a vector with an entry per channel applies to every step.
  const series = graph.apply("Transpose", [graph.reshape(graph.join(means), 0, channels.length, count)], {
    perm: Int32Array.of(0, 2, 1),
  });
  const [levels, scales] = (["mean", "scale"] as const).map((field) =>
    Float64Array.from(channels, (channel) => channel[field]),
  );
  const standard = graph.where(graph.isNumber(series), scaled(graph, series, levels, scales), Number.NaN);
  const order = channels[0].filter.length - 1;
  const terms = channels[0].filter.map((_, lag) =>
    graph.mul(
      graph.slice(standard, order - lag, count - lag),
      Float64Array.from(channels, ({ filter }) => filter[lag]),
    ),
  );
  return graph.cast(graph.apply("Flatten", [graph.sum(terms)]), "float");
}
