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

export function outputLayer({ layers }: Shape): Layer {
  return layers[layers.length - 1];
}

export function weightCount({ inputs, layers }: Shape): number {
  return layers.reduce(
    (sum, { units, bias }, i) => sum + units * ((i === 0 ? inputs : layers[i - 1].units) + Number(bias)),
    0,
  );
}

/** Where a weight sits in its network. */
export interface WeightPosition {
  /** The number of inputs to its layer. */
  fanIn: number;
  /** Its unit, counted within the layer. */
  unit: number;
  isOutput: boolean;
  isBias: boolean;
}

/** One number for each weight, in the order of `Network.weights`. */
export function perWeight(shape: Shape, valueAt: (place: WeightPosition) => number): Float64Array {
  const values = new Float64Array(weightCount(shape));
  let at = 0;
  for (const [i, { units, bias }] of shape.layers.entries()) {
    const fanIn = i === 0 ? shape.inputs : shape.layers[i - 1].units;
    const isOutput = i === shape.layers.length - 1;
    for (let unit = 0; unit < units; unit++) {
      values.fill(valueAt({ fanIn, unit, isOutput, isBias: false }), at, at + fanIn);
      at += fanIn;
      if (bias) values[at++] = valueAt({ fanIn, unit, isOutput, isBias: true });
    }
  }
  return values;
}

/** For each input, its squared weights summed over the units of the first layer. */
export function squaredWeights({ inputs, layers: [{ units, bias }], weights }: Network): Float64Array {
  const sums = new Float64Array(inputs);
  for (let unit = 0, first = 0; unit < units; unit++, first += inputs + Number(bias)) {
    for (let j = 0; j < inputs; j++) sums[j] += weights[first + j] ** 2;
  }
  return sums;
}
