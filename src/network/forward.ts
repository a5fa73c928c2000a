import { type Matrix, zeros } from "../common/matrix.js";
import { binary } from "../kernels/generated/forward.js";
import { Workspace } from "../kernels/workspace.js";
import { SPARE, storeLayers } from "./layout.js";
import { type Network, outputLayer } from "./shape.js";

interface Kernels {
  forward(firstLayer: number, inputs: number, rows: number, outputs: number): void;
}

/** Rows are copied into kernel memory about this many numbers at a time. */
const BATCH_NUMBERS = 2048;

/** Browsers allow only about a hundred kernel memories, so networks share one until it holds this much. */
const SHARED_BYTES = 2 ** 23;
let latest: Workspace | undefined;

/** A memory is freed once all the networks in it are. */
function sharedWorkspace(): Workspace {
  if (!latest || latest.allocate(0) > SHARED_BYTES) latest = new Workspace();
  return latest;
}

/** A network in kernel memory, with room for one batch of rows. */
class LoadedNetwork {
  readonly #workspace = sharedWorkspace();
  readonly #kernel: Kernels["forward"];
  readonly #firstLayer: number;
  readonly #units: number;
  readonly #batchRows: number;
  readonly #inputsAt: number;
  readonly #outputsAt: number;
  #inputs: Float32Array = new Float32Array(0);
  #outputs: Float32Array = new Float32Array(0);

  constructor(network: Network) {
    const workspace = this.#workspace;
    const { first, weights } = storeLayers(workspace, network, 1);
    this.#kernel = workspace.kernels<Kernels>(binary).forward;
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
      this.#kernel(this.#firstLayer, this.#inputsAt, count, this.#outputsAt);
      for (let i = 0; i < count * units; i++) result.values[start * units + i] = this.#outputs[i];
    }
    return result;
  }
}

const loaded = new WeakMap<Network, LoadedNetwork>();

/**
 * The network's outputs for each row of `inputs`. A row's outputs never depend on the other rows.
 * The weights are read on the first call, so new weights need a new `network` object.
 */
export function forward(network: Network, inputs: Matrix): Matrix {
  if (inputs.columns !== network.inputs) {
    throw new RangeError(`The network has ${network.inputs} inputs, but was given ${inputs.columns}.`);
  }
  let ready = loaded.get(network);
  if (!ready) {
    ready = new LoadedNetwork(network);
    loaded.set(network, ready);
  }
  return ready.forward(inputs);
}
