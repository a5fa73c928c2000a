import type { Activation, Network } from "../../../learners/network/shape.js";
import type { Graph, Tensor } from "../graph.js";

/** Where the kernels' exponential levels off. */
const LARGEST_EXPONENT = 40 * Math.LN2;

const OPERATORS: Record<Exclude<Activation, "logsig">, string> = {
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
    values = activation === "logsig" ? logsig(graph, sums) : graph.apply(OPERATORS[activation], [sums]);
    fanIn = units;
  }
  return values;
}

/**
 * Spelt out as the kernels compute it. A runtime's own Sigmoid saturates at other sums than theirs, which
 * changes the winner among outputs that are all near 0, or near 1.
 */
function logsig(graph: Graph, sums: Tensor): Tensor {
  const limits = [graph.scalar(-LARGEST_EXPONENT), graph.scalar(LARGEST_EXPONENT)];
  const odds = graph.apply("Exp", [graph.apply("Neg", [graph.apply("Clip", [sums, ...limits])])]);
  return graph.apply("Reciprocal", [graph.apply("Add", [odds, graph.scalar(1)])]);
}
