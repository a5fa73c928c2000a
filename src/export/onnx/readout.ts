// From a model's outputs to its labels and units, as each task does it.

import { DEFAULT_LEVEL, SMALLEST_OUTPUT, type Temperature } from "../../ensemble/calibration.js";
import type { Offsets } from "../../ensemble/local-errors.js";
import {
  type ClassesDecoder,
  type CurveDecoder,
  type NumbersDecoder,
  shapesOf,
} from "../../features/targets/decoder.js";
import { withinLimits } from "../../features/targets/limits.js";
import { hasIntervals, intervalOffsets, type Regression } from "../../tasks/regress/intervals.js";
import type { Task } from "../../tasks/tasks.js";
import type { Graph, Tensor } from "./graph.js";

/** Adds a task's outputs to the graph. Per case, `gaps` is NaN if nothing can be predicted, and otherwise 0. */
type Writer<T> = (graph: Graph, outputs: Tensor, gaps: Tensor | undefined, task: T) => void;

const WRITERS: { [Name in "classify" | "regress"]: Writer<Task<Name>> } = {
  classify(graph, outputs, gaps, { decoder, temperature, costs }) {
    const { length } = decoder.labels;
    const chances = probabilities(graph, outputs, temperature);
    const gains = costs && Float32Array.from(costs.flat(), (cost) => -cost);
    const scores = gains
      ? graph.apply("MatMul", [chances, graph.constant(gains, [length, length])])
      : outputs;
    graph.output("prediction", labelOf(graph, scores, gaps, decoder), "string");
    graph.output("probabilities", blanked(graph, chances, gaps), "float", length);
  },
  regress(graph, outputs, gaps, task) {
    const width = task.decoder.means.length;
    // Gaps are added last, since runtimes differ in what Min and Max make of NaN.
    const blanks = gaps && graph.cast(gaps, "double");
    const values = limited(graph, decode(graph, graph.cast(outputs, "double"), task.decoder), task);
    graph.output("prediction", blanked(graph, values, blanks), "double", width);
    if (!hasIntervals(task)) return;
    const [lower, upper] = intervalOffsets(task, DEFAULT_LEVEL);
    for (const [name, offsets] of Object.entries({ lower, upper })) {
      const end = limited(graph, graph.sum([values, ...offsetTerms(graph, values, offsets)]), task);
      graph.output(name, blanked(graph, end, blanks), "double", width);
    }
  },
};

type OnnxTask = Task<keyof typeof WRITERS>;

export function hasOnnxForm(task: Task): task is OnnxTask {
  return task.kind in WRITERS;
}

export const addOutputs: Writer<OnnxTask> = (graph, outputs, gaps, task) =>
  (WRITERS[task.kind] as Writer<OnnxTask>)(graph, outputs, gaps, task);

function blanked(graph: Graph, values: Tensor, gaps: Tensor | undefined): Tensor {
  return gaps ? graph.apply("Add", [values, gaps]) : values;
}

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

/** A case with gaps gets the empty text, which is listed after the labels. */
function labelOf(
  graph: Graph,
  outputs: Tensor,
  gaps: Tensor | undefined,
  { labels }: ClassesDecoder,
): Tensor {
  const refusal =
    gaps &&
    graph.apply("Where", [graph.apply("IsNaN", [gaps]), graph.scalar(Infinity), graph.scalar(-Infinity)]);
  const scores = graph.join(refusal ? [outputs, refusal] : [outputs]);
  const winners = graph.apply("ArgMax", [scores], { axis: 1, keepdims: 0 });
  return graph.apply("Gather", [[...labels.map(String), ""], winners]);
}

function probabilities(
  graph: Graph,
  outputs: Tensor,
  { logarithmic, inverseTemperature }: Temperature,
): Tensor {
  const scores = logarithmic
    ? graph.apply("Log", [graph.apply("Max", [outputs, graph.scalar(SMALLEST_OUTPUT)])])
    : outputs;
  return graph.apply("Softmax", [graph.apply("Mul", [scores, graph.scalar(inverseTemperature)])]);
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
