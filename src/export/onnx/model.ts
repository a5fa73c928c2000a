import type { Encoder } from "../../features/encoder.js";
import type { ModelData } from "../../model/model-data.js";
import type { Task, TaskName } from "../../tasks/tasks.js";
import { Graph, type Tensor } from "./graph.js";
import { addInputs, type Inputs } from "./inputs.js";
import { inputLayout, type OnnxLayout, type OnnxOptions } from "./layout.js";
import { refuseForecast } from "./refusal.js";
import { classify } from "./tasks/classify.js";
import type { TaskWriter } from "./tasks/kind.js";
import { novelty } from "./tasks/novelty.js";
import { regress } from "./tasks/regress.js";

/** A task that is missing here does not compile. */
const WRITERS: { [Name in TaskName]: TaskWriter<Task<Name>> } = {
  classify,
  regress,
  novelty,
  forecast: { layout: refuseForecast, write: refuseForecast },
};

export function onnxModel(data: ModelData, options: OnnxOptions): { bytes: Uint8Array; layout: OnnxLayout } {
  const { schema, task, members } = data;
  const writer = WRITERS[task.kind] as TaskWriter<Task>;
  const output = writer.layout(
    task,
    [...schema.channels, ...schema.columns].map(({ name }) => name),
  );
  const kinds = new Set(members.flatMap(({ encoders }) => encoders.flatMap(kindsIn)));
  const isNetwork = kinds.has("curves") || kinds.has("samples");
  const layout = {
    ...inputLayout(schema, isNetwork, options),
    ...(kinds.has("age") && { age: true as const }),
    output,
  };
  const graph = new Graph();
  const inputs = addInputs(graph, layout, schema);
  writer.write(graph, inputs, data, refusedCases(graph, inputs, isNetwork));
  return { bytes: graph.serialize({ layout: JSON.stringify(layout) }), layout };
}

function kindsIn(encoder: Encoder): Encoder["kind"][] {
  return [encoder.kind, ...(encoder.kind === "rbf" ? encoder.inputs.flatMap(kindsIn) : [])];
}

/**
 * Per case, NaN if it gets no prediction in place of a wrong one, and otherwise 0. An infinite reading is refused,
 * and so is a gap in a network's curve, which is then on another grid than the graph's.
 */
function refusedCases(graph: Graph, { grids, readings }: Inputs, isNetwork: boolean): Tensor | undefined {
  if (grids.every(({ length }) => length === 0)) return undefined;
  const all = readings(0, grids.length);
  const checked = isNetwork ? all : graph.orElse(all, 0);
  return graph.total(graph.cast(graph.sub(checked, checked), "float"));
}
