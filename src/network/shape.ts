export const ACTIVATIONS = ["logsig", "tanh", "relu", "linear", "softmax"] as const;
export type Activation = (typeof ACTIVATIONS)[number];

export interface Layer {
  units: number;
  activation: Activation;
  /** False only in the paper's output neuron, whose threshold is fixed at 0. */
  bias: boolean;
}

export interface Shape {
  inputs: number;
  /** The hidden layers, then the output layer. */
  layers: Layer[];
}

export interface Network extends Shape {
  /** Layer by layer, unit by unit: the unit's input weights, then its bias if it has one. */
  weights: Float32Array;
}

export function weightCount({ inputs, layers }: Shape): number {
  return layers.reduce(
    (sum, { units, bias }, i) => sum + units * ((i === 0 ? inputs : layers[i - 1].units) + Number(bias)),
    0,
  );
}
