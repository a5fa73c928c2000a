import type { SummariesEncoder } from "../../../features/summaries.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { differences, moments } from "../math.js";
import { standardFigures } from "./figures.js";

export function summaries(graph: Graph, inputs: Inputs, { channels }: SummariesEncoder): Tensor {
  return standardFigures(graph, inputs, channels, (curves) => {
    const { values, mask, count, points } = curves;
    const { mean, deviation } = moments(graph, values, mask, count);
    // With its first reading repeated, even a curve of one has a step.
    const repeated = graph.join([graph.columns(values, [0]), values]);
    const steps = graph.apply("Abs", [differences(graph, repeated, points + 1)]);
    return graph.join([
      mean,
      deviation,
      graph.sub(mean, graph.reduce("Min", values)),
      graph.sub(graph.reduce("Max", values), mean),
      graph.div(graph.total(steps), count),
      graph.reduce("Max", steps),
    ]);
  });
}
