import type { Dataset } from "../../data/dataset.js";
import { binary } from "../../kernels/generated/sliding.js";
import { cached } from "../../kernels/shared.js";
import { Workspace } from "../../kernels/workspace.js";
import { type Matrix, rowOf, zeros } from "../../math/matrix.js";
import { place, writeGrid, writeMixes } from "./grid.js";
import {
  conditionCount,
  MOST_LAG,
  neuronCount,
  outputCount,
  SIGNALS,
  type SlidingLayer,
  TAPS,
  termCount,
} from "./layer.js";

type Kernels = Record<"accumulate" | "respond" | "slide" | "standardise", (...values: number[]) => number>;

/** Kernels read and write whole vectors, so up to this many bytes past the end of an array. */
const SPARE = 128;
/** The size of the kernel's `Bank`, and the place in it of the weights' address, in 32-bit fields. */
const BANK_FIELDS = 10;
const WEIGHTS_FIELD = 5;

/** Output k is (its raw value − `means[k]`) × `scales[k]`, held within ±`limit` and rounded to 1/`steps`. */
export interface Scaling {
  means: Float32Array;
  scales: Float32Array;
  limit: number;
  steps: number;
}

/** Scratch space for a case of up to `capacity` grid points. */
interface Scratch {
  capacity: number;
  /** The end of what was allocated when the scratch space was laid out, beyond which it lies. */
  start: number;
  grid: Float64Array;
  outputs: Float32Array;
  sums: number;
  signal: number;
  responses: number;
  rows: number;
}

/** A sliding layer in kernel memory. Each case is worked alone, so its outputs never depend on another. */
export class Runner {
  readonly #workspace: Workspace;
  readonly #kernels: Kernels;
  readonly #layer: SlidingLayer;
  readonly #width: number;
  readonly #banksAt: number;
  readonly #outputsAt: number;
  readonly #meansAt: number;
  readonly #scalesAt: number;
  #scaling?: Scaling;
  #scratch: Scratch;

  constructor(layer: SlidingLayer, workspace: Workspace = new Workspace()) {
    this.#workspace = workspace;
    this.#kernels = workspace.kernels<Kernels>(binary);
    const fields = layer.banks.flatMap((bank) => [
      bank.stride,
      bank.dilation,
      bank.smoothing,
      neuronCount(bank),
      workspace.store(bank.wiring),
      workspace.store(bank.weights),
      bank.spans.length / 2,
      workspace.store(bank.spans),
      termCount(bank),
      workspace.store(bank.terms),
    ]);
    this.#layer = layer;
    this.#width = outputCount(layer);
    this.#banksAt = workspace.store(Int32Array.from(fields));
    [this.#outputsAt, this.#meansAt, this.#scalesAt] = [0, 1, 2].map(() =>
      workspace.allocate(4 * this.#width + SPARE),
    );
    this.#scratch = this.#scratchFor(1);
  }

  /** One row per case, scaled if `scaling` is given. */
  outputs(dataset: Dataset, scaling?: Scaling, matrix: Matrix = zeros(dataset.size, this.#width)): Matrix {
    const { banks, typicalLength } = this.#layer;
    for (let i = 0; i < dataset.size; i++) {
      const length = this.#load(dataset, i);
      const { sums, signal, rows, outputs } = this.#scratch;
      // The geometric mean of two poolings: the fraction of the case's time, and the amount of time.
      const scale = Math.sqrt(length / typicalLength);
      this.#kernels.slide(this.#banksAt, banks.length, sums, length, scale, signal, rows, this.#outputsAt);
      if (scaling) this.#standardise(scaling);
      matrix.values.set(outputs, i * this.#width);
    }
    return matrix;
  }

  /** Scales unscaled outputs, in place or `into` another matrix. */
  scale(scaling: Scaling, matrix: Matrix, into: Matrix = matrix): void {
    const outputs = this.#workspace.f32(this.#outputsAt, this.#width);
    for (let i = 0; i < matrix.rows; i++) {
      outputs.set(rowOf(matrix, i));
      this.#standardise(scaling);
      into.values.set(outputs, i * this.#width);
    }
  }

  /** Makes the function that gives any neuron's responses to one case. Each result lasts until the runner's next use. */
  responsesTo(dataset: Dataset, index: number): (bank: number, neuron: number) => Float32Array {
    const length = this.#load(dataset, index);
    const { sums, signal, responses } = this.#scratch;
    return (bank, neuron) => {
      const at = this.#banksAt + 4 * BANK_FIELDS * bank;
      return this.#workspace.f32(
        responses,
        this.#kernels.respond(at, neuron, sums, length, signal, responses),
      );
    };
  }

  setWeights(bank: number, weights: Float32Array): void {
    const fields = this.#workspace.i32(this.#banksAt + 4 * BANK_FIELDS * bank, BANK_FIELDS);
    this.#workspace.f32(fields[WEIGHTS_FIELD], weights.length).set(weights);
  }

  #standardise(scaling: Scaling): void {
    if (scaling !== this.#scaling) {
      this.#workspace.f32(this.#meansAt, this.#width).set(scaling.means);
      this.#workspace.f32(this.#scalesAt, this.#width).set(scaling.scales);
      this.#scaling = scaling;
    }
    this.#kernels.standardise(
      this.#outputsAt,
      this.#width,
      this.#meansAt,
      this.#scalesAt,
      scaling.limit,
      scaling.steps,
    );
  }

  /** Puts a case's running sums in the scratch space, and returns its number of grid points. */
  #load(dataset: Dataset, index: number): number {
    const { axes, mixes } = this.#layer;
    const placed = place(axes, dataset, index);
    const { capacity, start, outputs } = this.#scratch;
    // In a shared workspace, another user may have overwritten the scratch space or grown the memory.
    if (placed.length > capacity || start !== this.#workspace.allocated || outputs.length === 0)
      this.#scratch = this.#scratchFor(placed.length);
    const { grid, sums } = this.#scratch;
    writeGrid(axes, placed, grid);
    writeMixes(mixes, axes.length, placed.length, grid);
    this.#kernels.accumulate(grid.byteOffset, axes.length + mixes.length, placed.length, sums);
    return placed.length;
  }

  /** The scratch space is the last thing in the workspace, and kernels write before they read, so any other can overlay it. */
  #scratchFor(capacity: number): Scratch {
    const workspace = this.#workspace;
    const { axes, mixes, banks } = this.#layer;
    const sources = axes.length + mixes.length;
    const margin = (MOST_LAG + (TAPS >> 1)) * Math.max(...banks.map(({ dilation }) => dilation)) + 16;
    const start = workspace.allocated;
    return workspace.scoped(() => {
      const grid = workspace.allocate(8 * sources * capacity);
      return {
        capacity,
        start,
        sums: workspace.allocate(8 * SIGNALS * sources * (capacity + 1)),
        signal: workspace.allocate(4 * (capacity + 2 * margin) + SPARE),
        responses: workspace.allocate(4 * capacity + SPARE),
        rows: workspace.allocate(8 * Math.max(...banks.map(conditionCount)) * Math.ceil(capacity / 64)),
        grid: workspace.f64(grid, sources * capacity),
        outputs: workspace.f32(this.#outputsAt, this.#width),
      };
    });
  }
}

const load = (layer: SlidingLayer, workspace: Workspace): Runner => new Runner(layer, workspace);

/** The runner lasts until the next use of the shared workspace. The layer must not change. */
export function runnerOf(layer: SlidingLayer): Runner {
  return cached(layer, load);
}
