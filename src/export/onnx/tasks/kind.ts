import type { Predictor } from "../../../tasks/task.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import type { OnnxLayout } from "../layout.js";

export interface TaskWriter<T> {
  /** What the columns of its outputs hold. `inputs` names the channels and then the plain columns. */
  layout(task: T, inputs: string[]): OnnxLayout["output"];
  /** Adds the outputs to the graph. Per case, `refused` is a float32 NaN if nothing can be predicted, and otherwise 0. */
  write(graph: Graph, inputs: Inputs, predictor: Required<Predictor<T>>, refused: Tensor | undefined): void;
}

/** Float64 `values`, or NaN for a refused case. */
export function blanked(graph: Graph, values: Tensor, refused: Tensor | undefined): Tensor {
  return refused ? graph.add(values, graph.cast(refused, "double")) : values;
}

/** The label of each row's largest float32 score. A refused case gets the empty text, which is listed after the labels. */
export function labelOf(graph: Graph, scores: Tensor, labels: string[], refused: Tensor | undefined): Tensor {
  const refusal =
    refused && graph.where(graph.isNumber(refused), graph.scalar(-Infinity), graph.scalar(Infinity));
  const winners = graph.apply("ArgMax", [graph.join(refusal ? [scores, refusal] : [scores])], {
    axis: 1,
    keepdims: 0,
  });
  return graph.apply("Gather", [[...labels, ""], winners]);
}
