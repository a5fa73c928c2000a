import { InputError } from "../../common/errors.js";
import type { Learner } from "../../learners/learner.js";
import type { ModelData } from "../../model/model-data.js";
import { taskKind } from "../../tasks/tasks.js";
import { addInputs, encode, type Inputs } from "./encoders.js";
import { Graph, type Tensor } from "./graph.js";
import { layoutOf, type OnnxLayout, type OnnxOptions } from "./layout.js";
import { addNetwork } from "./network.js";
import { addOutputs, hasOnnxForm } from "./readout.js";
import { addTrees } from "./trees.js";

type Writer<L> = (graph: Graph, features: Tensor, learner: L) => Tensor;

const WRITERS: { [Kind in Learner["kind"]]: Writer<Learner & { kind: Kind }> } = {
  network: addNetwork,
  trees: addTrees,
};

export function onnxModel(
  predictor: ModelData,
  options: OnnxOptions,
): { bytes: Uint8Array; layout: OnnxLayout } {
  const { task, members } = predictor;
  if (!hasOnnxForm(task)) {
    throw new InputError(
      `A ${taskKind(task.kind).words.noun} cannot be exported to ONNX; use the JavaScript export, which holds every model.`,
    );
  }
  const layout = layoutOf(predictor.schema, task.decoder, options);
  const graph = new Graph();
  const inputs = addInputs(graph, layout);
  const parts = members.map(({ encoders, learner, weight }) =>
    graph.apply("Mul", [addLearner(graph, encode(graph, inputs, encoders), learner), graph.scalar(weight)]),
  );
  addOutputs(graph, graph.sum(parts), findGaps(graph, inputs), task);
  return { bytes: graph.serialize({ layout: JSON.stringify(layout) }), layout };
}

const addLearner: Writer<Learner> = (graph, features, learner) =>
  (WRITERS[learner.kind] as Writer<Learner>)(graph, features, learner);

/**
 * Per case, NaN if a curve lacks a reading, and otherwise 0. A curve with gaps is on another grid than the
 * graph's, so it gets no prediction in place of a wrong one.
 */
function findGaps(graph: Graph, { channels }: Inputs): Tensor | undefined {
  if (channels.length === 0) return undefined;
  const readings = graph.join(channels.map((channel) => channel.readings));
  const zeros = graph.cast(graph.apply("Sub", [readings, readings]), "float");
  return graph.apply("ReduceSum", [zeros, Int32Array.of(1)]);
}
