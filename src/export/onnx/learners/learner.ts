import type { Member } from "../../../ensemble/member.js";
import type { Learner } from "../../../learners/learner.js";
import { encode } from "../features/encoder.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { refuseForecast } from "../refusal.js";
import { addNetwork } from "./network.js";
import { addTrees } from "./trees.js";

/** Gives a learner's float32 outputs. */
type Writer<L> = (graph: Graph, features: Tensor, learner: L) => Tensor;

/** A kind of learner that is missing here does not compile. */
const WRITERS: { [Kind in Learner["kind"]]: Writer<Learner & { kind: Kind }> } = {
  network: addNetwork,
  trees: addTrees,
};

/** The weighted sum of the members' outputs. */
export function outputsOf(graph: Graph, inputs: Inputs, members: readonly Member[]): Tensor {
  const parts = members.map(({ transform, encoders, learner, weight }) => {
    // Only a forecast's members have one.
    if (transform) refuseForecast();
    const outputs = (WRITERS[learner.kind] as Writer<Learner>)(
      graph,
      encode(graph, inputs, encoders),
      learner,
    );
    return graph.mul(outputs, graph.scalar(weight));
  });
  return graph.sum(parts);
}
