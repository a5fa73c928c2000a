import * as v from "valibot";
import { wholeNumber } from "../../common/options.js";
import type { LearnerKind } from "../kind.js";
import { forward } from "./forward.js";
import { ACTIVATIONS, type Network, outputLayer, type Shape, weightCount } from "./shape.js";

/** A dense network. A ridge regression is one of a single linear layer. */
export interface NetworkLearner extends Network {
  kind: "network";
}

export function givesProbabilities(shape: Shape): boolean {
  return ["softmax", "logsig"].includes(outputLayer(shape).activation);
}

export const network: LearnerKind<NetworkLearner> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("network"),
      inputs: wholeNumber(0),
      layers: v.array(
        v.object({ units: wholeNumber(1), activation: v.picklist(ACTIVATIONS), bias: v.boolean() }),
      ),
      weights: v.instance(Float32Array),
    }),
    v.check((own) => own.layers.length > 0 && own.weights.length === weightCount(own)),
  ),
  size: (own) => ({
    inputs: own.inputs,
    outputs: outputLayer(own).units,
    widest: own.layers.reduce((most, { units }) => Math.max(most, units), own.inputs),
  }),
  predict: forward,
  logits: (own) =>
    givesProbabilities(own)
      ? { ...own, layers: own.layers.with(-1, { ...outputLayer(own), activation: "linear" }) }
      : undefined,
  withOutputs(own, sources) {
    const last = outputLayer(own);
    const stride = (own.layers.at(-2)?.units ?? own.inputs) + Number(last.bias);
    const start = own.weights.length - last.units * stride;
    const weights = new Float32Array(start + sources.length * stride);
    weights.set(own.weights.subarray(0, start));
    for (const [k, source] of sources.entries()) {
      const from = start + source * stride;
      if (source >= 0) weights.set(own.weights.subarray(from, from + stride), start + k * stride);
    }
    return { ...own, layers: own.layers.with(-1, { ...last, units: sources.length }), weights };
  },
  explain: ({ layers }) =>
    layers.length === 1 ? "A linear part adds up its inputs, each with its own weight." : undefined,
};
