// From a model's outputs to its labels and units, as each task does it.

import { DEFAULT_LEVEL, marginsAt, SMALLEST_OUTPUT, type Temperature } from "../../ensemble/calibration.js";
import {
  type ClassesDecoder,
  type CurveDecoder,
  type NumbersDecoder,
  shapesOf,
} from "../../features/targets/decoder.js";
import type { Task } from "../../tasks/tasks.js";
import type { Graph, Tensor } from "./graph.js";

/** Adds a task's outputs to the graph. Per case, `gaps` is NaN if nothing can be predicted, and otherwise 0. */
type Writer<T> = (graph: Graph, outputs: Tensor, gaps: Tensor | undefined, task: T) => void;

const WRITERS: { [Name in "classify" | "regress"]: Writer<Task<Name>> } = {
  classify(graph, outputs, gaps, { decoder, temperature }) {
    graph.output("prediction", labelOf(graph, outputs, gaps, decoder), "string");
    const chances = blanked(graph, probabilities(graph, outputs, temperature), gaps);
    graph.output("probabilities", chances, "float", decoder.labels.length);
  },
  regress(graph, outputs, gaps, { decoder, residuals }) {
    const values = decode(graph, graph.cast(blanked(graph, outputs, gaps), "double"), decoder);
    const width = decoder.means.length;
    graph.output("prediction", values, "double", width);
    if (!residuals) return;
    const margins = graph.constant(marginsAt(residuals, DEFAULT_LEVEL));
    graph.output("lower", graph.apply("Sub", [values, margins]), "double", width);
    graph.output("upper", graph.apply("Add", [values, margins]), "double", width);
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
