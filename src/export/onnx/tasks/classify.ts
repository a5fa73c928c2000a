import { SMALLEST_OUTPUT, type Temperature } from "../../../ensemble/calibration.js";
import type { ClassifyTask } from "../../../tasks/classify/task.js";
import type { Graph, Tensor } from "../graph.js";
import { outputsOf } from "../learners/learner.js";
import { labelOf, type TaskWriter } from "./kind.js";

export const classify: TaskWriter<ClassifyTask> = {
  layout: ({ decoder }) => ({ labels: decoder.labels }),
  write(graph, inputs, { task: { decoder, temperature, costs }, members }, refused) {
    const { length } = decoder.labels;
    const outputs = outputsOf(graph, inputs, members);
    const chances = probabilities(graph, outputs, temperature);
    const gains = costs && Float32Array.from(costs.flat(), (cost) => -cost);
    const scores = gains
      ? graph.apply("MatMul", [chances, graph.constant(gains, [length, length])])
      : outputs;
    graph.output("prediction", labelOf(graph, scores, decoder.labels.map(String), refused), "string");
    graph.output("probabilities", refused ? graph.add(chances, refused) : chances, "float", length);
  },
};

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
