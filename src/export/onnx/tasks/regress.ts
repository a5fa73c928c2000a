import { DEFAULT_LEVEL } from "../../../ensemble/calibration.js";
import type { Offsets } from "../../../ensemble/local-errors.js";
import { type CurveDecoder, type NumbersDecoder, shapesOf } from "../../../features/targets/decoder.js";
import { withinLimits } from "../../../features/targets/limits.js";
import { hasIntervals, intervalOffsets, type Regression } from "../../../tasks/regress/intervals.js";
import type { RegressTask } from "../../../tasks/regress/task.js";
import type { Graph, Tensor } from "../graph.js";
import { outputsOf } from "../learners/learner.js";
import { blanked, type TaskWriter } from "./kind.js";

export const regress: TaskWriter<RegressTask> = {
  layout: ({ decoder }) =>
    decoder.kind === "numbers"
      ? { targets: decoder.names }
      : { target: decoder.name, times: Array.from(decoder.times) },
  write(graph, inputs, { task, members }, refused) {
    const width = task.decoder.means.length;
    const outputs = graph.cast(outputsOf(graph, inputs, members), "double");
    const values = limited(graph, decode(graph, outputs, task.decoder), task);
    // Cases are blanked last, since runtimes differ in what Min and Max make of NaN.
    graph.output("prediction", blanked(graph, values, refused), "double", width);
    if (!hasIntervals(task)) return;
    const [lower, upper] = intervalOffsets(task, DEFAULT_LEVEL);
    for (const [name, offsets] of Object.entries({ lower, upper })) {
      const end = limited(graph, graph.sum([values, ...offsetTerms(graph, values, offsets)]), task);
      graph.output(name, blanked(graph, end, refused), "double", width);
    }
  },
};

function clipped(graph: Graph, values: Tensor, least: Float64Array, most: Float64Array): Tensor {
  return graph.apply("Min", [graph.apply("Max", [values, least]), most]);
}

function limited(graph: Graph, values: Tensor, { decoder, limits }: Regression): Tensor {
  if (!limits) return values;
  const [least, most] = [-Infinity, Infinity].map((end) =>
    decoder.means.map((_, k) => withinLimits(end, limits, k)),
  );
  return clipped(graph, values, least, most);
}

/** Each value's broken line as a sum: its first offset, and a ramp for each segment. A shorter line gets level ramps. */
function offsetTerms(graph: Graph, values: Tensor, lines: readonly Offsets[]): Tensor[] {
  const atKnot = (knot: number, field: keyof Offsets): Float64Array =>
    Float64Array.from(lines, (line) => line[field][Math.min(knot, line[field].length - 1)]);
  const knots = lines.reduce((most, { offsets }) => Math.max(most, offsets.length), 0);
  const ramps = Array.from({ length: knots - 1 }, (_, knot) => {
    const [from, to] = [atKnot(knot, "predictions"), atKnot(knot + 1, "predictions")];
    const [first, last] = [atKnot(knot, "offsets"), atKnot(knot + 1, "offsets")];
    const slopes = from.map((start, k) => (last[k] - first[k]) / (to[k] - start) || 0);
    return graph.apply("Mul", [graph.apply("Sub", [clipped(graph, values, from, to), from]), slopes]);
  });
  return [graph.constant(atKnot(0, "offsets")), ...ramps];
}

function decode(graph: Graph, outputs: Tensor, decoder: NumbersDecoder | CurveDecoder): Tensor {
  const offsets =
    decoder.kind === "numbers"
      ? graph.apply("Mul", [outputs, decoder.scales])
      : graph.apply("MatMul", [outputs, shapeRows(graph, decoder)]);
  return graph.apply("Add", [offsets, decoder.means]);
}

/** What one unit of each output adds to the curve. */
function shapeRows(graph: Graph, decoder: CurveDecoder): Tensor {
  const { times, size, scale } = decoder;
  const points = times.length;
  const table = shapesOf(decoder);
  const rows = table.map((_, at) => scale * table[(at % points) * size + Math.floor(at / points)]);
  return graph.constant(rows, [size, points]);
}
