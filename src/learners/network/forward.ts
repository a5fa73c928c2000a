import { binary } from "../../kernels/generated/forward.js";
import { cached } from "../../kernels/shared.js";
import type { Workspace } from "../../kernels/workspace.js";
import { type Matrix, zeros } from "../../math/matrix.js";
import { SPARE, storeLayers } from "./layout.js";
import { type Network, outputLayer } from "./shape.js";

interface Kernels {
  forward(firstLayer: number, inputs: number, rows: number, outputs: number): void;
}

/** Rows are copied into kernel memory about this many numbers at a time. */
const BATCH_NUMBERS = 2048;

/** A network in kernel memory, with room for one batch of rows. */
class LoadedNetwork {
  readonly #workspace: Workspace;
  readonly #kernels: Kernels;
  readonly #firstLayer: number;
  readonly #units: number;
  readonly #batchRows: number;
  readonly #inputsAt: number;
  readonly #outputsAt: number;
  #inputs: Float32Array = new Float32Array(0);
  #outputs: Float32Array = new Float32Array(0);

  constructor(network: Network, workspace: Workspace) {
    this.#workspace = workspace;
    const { first, weights } = storeLayers(workspace, network, 1);
    this.#kernels = workspace.kernels<Kernels>(binary);
    this.#firstLayer = first;
    this.#units = outputLayer(network).units;
    this.#batchRows = Math.ceil(BATCH_NUMBERS / Math.max(network.inputs, this.#units));
    this.#inputsAt = workspace.allocate(4 * this.#batchRows * network.inputs + SPARE);
    this.#outputsAt = workspace.allocate(4 * this.#batchRows * this.#units + SPARE);
    workspace.f32(weights, network.weights.length).set(network.weights);
  }

  forward({ rows, columns, values }: Matrix): Matrix {
    const units = this.#units;
    // Views are empty at first, and again whenever a neighbour has made the memory grow.
    if (this.#outputs.length === 0) {
      this.#inputs = this.#workspace.f32(this.#inputsAt, this.#batchRows * columns);
      this.#outputs = this.#workspace.f32(this.#outputsAt, this.#batchRows * units);
    }
    const result = zeros(rows, units);
    for (let start = 0; start < rows; start += this.#batchRows) {
      const count = Math.min(this.#batchRows, rows - start);
      // For a single row, making a view would cost more than the network itself.
      const whole = values.length === count * columns;
      this.#inputs.set(whole ? values : values.subarray(start * columns, (start + count) * columns));
      this.#kernels.forward(this.#firstLayer, this.#inputsAt, count, this.#outputsAt);
      for (let i = 0; i < count * units; i++) result.values[start * units + i] = this.#outputs[i];
    }
    return result;
  }
}

const load = (network: Network, workspace: Workspace): LoadedNetwork => new LoadedNetwork(network, workspace);

/**
 * The network's outputs for each row of `inputs`. A row's outputs never depend on the other rows.
 * The weights are cached, so new weights need a new `network` object.
 */
export function forward(network: Network, inputs: Matrix): Matrix {
  if (inputs.columns !== network.inputs) {
    throw new RangeError(`The network has ${network.inputs} inputs, but was given ${inputs.columns}.`);
  }
  return cached(network, load).forward(inputs);
}
