import { InputError } from "../../common/errors.js";
import type { Predictor } from "../../model/model-data.js";
import { addInputs, encode, type Inputs } from "./encoders.js";
import { Graph, type Tensor } from "./graph.js";
import { layoutOf, type OnnxLayout, type OnnxOptions } from "./layout.js";
import { addNetwork } from "./network.js";
import { addReadout } from "./readout.js";

export function onnxModel(
  predictor: Predictor,
  options: OnnxOptions,
): { bytes: Uint8Array; layout: OnnxLayout } {
  const unfit = predictor.detector ? "fault detector" : predictor.schema.windowing?.horizon && "forecast";
  if (unfit)
    throw new InputError(`A ${unfit} cannot be exported to ONNX; use --format js, which holds every model.`);
  const layout = layoutOf(predictor, options);
  const graph = new Graph();
  const inputs = addInputs(graph, layout);
  const parts = predictor.members.map(({ encoders, network, share }) =>
    graph.apply("Mul", [addNetwork(graph, encode(graph, inputs, encoders), network), graph.scalar(share)]),
  );
  addReadout(graph, graph.sum(parts), findGaps(graph, inputs), predictor);
  return { bytes: graph.serialize({ layout: JSON.stringify(layout) }), layout };
}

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
