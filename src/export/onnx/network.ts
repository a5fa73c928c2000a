import type { Activation, Network } from "../../network/shape.js";
import type { Graph, Tensor } from "./graph.js";

const OPERATORS: Record<Activation, string> = {
  logsig: "Sigmoid",
  tanh: "Tanh",
  relu: "Relu",
  linear: "Identity",
  softmax: "Softmax",
};

/** The network's outputs. */
export function addNetwork(graph: Graph, inputs: Tensor, network: Network): Tensor {
  let values = inputs;
  let fanIn = network.inputs;
  let at = 0;
  for (const { units, activation, bias } of network.layers) {
    const weights = new Float32Array(units * fanIn);
    const biases = new Float32Array(units);
    for (let unit = 0; unit < units; unit++) {
      weights.set(network.weights.subarray(at, at + fanIn), unit * fanIn);
      at += fanIn;
      if (bias) biases[unit] = network.weights[at++];
    }
    const sums = graph.apply("Gemm", [values, graph.constant(weights, [units, fanIn]), biases], {
      transB: 1,
    });
    values = graph.apply(OPERATORS[activation], [sums]);
    fanIn = units;
  }
  return values;
}
