import { type Matrix, rowOf, zeros } from "../../common/matrix.js";
import type { Dataset } from "../../data/dataset.js";
import { binary } from "../../kernels/generated/sliding.js";
import { Workspace } from "../../kernels/workspace.js";
import { place, writeGrid } from "./grid.js";
import {
  type Bank,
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

/** Output k is (its raw value − `means[k]`) × `gains[k]`, held within ±`limit` and rounded to 1/`steps`. */
export interface Scaling {
  means: Float32Array;
  gains: Float32Array;
  limit: number;
  steps: number;
}

/** The addresses that one case is worked in. */
interface Room {
  length: number;
  sums: number;
  signal: number;
  responses: number;
  rows: number;
}

/** A sliding layer in kernel memory. Each case is worked alone, so its outputs never depend on another. */
export class Runner {
  readonly #workspace = new Workspace();
  readonly #kernels = this.#workspace.kernels<Kernels>(binary);
  readonly #layer: SlidingLayer;
  readonly #banks: { at: number; weights: number }[];
  readonly #width: number;
  readonly #outputs: number;
  readonly #margin: number;
  readonly #conditions: number;
  #standardise?: () => void;

  constructor(layer: SlidingLayer) {
    this.#layer = layer;
    this.#banks = layer.banks.map((bank) => this.#storeBank(bank));
    this.#width = outputCount(layer);
    this.#outputs = this.#workspace.allocate(4 * this.#width + SPARE);
    this.#margin = (MOST_LAG + (TAPS >> 1)) * Math.max(...layer.banks.map((bank) => bank.dilation)) + 16;
    this.#conditions = Math.max(...layer.banks.map((bank) => 2 * neuronCount(bank) + bank.spans.length / 2));
  }

  /** From now on `outputs` are scaled. `raw` outputs from before are scaled in place. */
  scale({ means, gains, limit, steps }: Scaling, raw?: Matrix): void {
    const addresses = [this.#workspace.store(means), this.#workspace.store(gains)];
    this.#standardise = () =>
      this.#kernels.standardise(this.#outputs, this.#width, ...addresses, limit, steps);
    const row = this.#workspace.f32(this.#outputs, this.#width);
    for (let i = 0; raw && i < raw.rows; i++) {
      row.set(rowOf(raw, i));
      this.#standardise();
      rowOf(raw, i).set(row);
    }
  }

  setWeights(bank: number, weights: Float32Array): void {
    this.#workspace.f32(this.#banks[bank].weights, weights.length).set(weights);
  }

  outputs(dataset: Dataset): Matrix {
    const { banks, typicalLength } = this.#layer;
    const matrix = zeros(dataset.size, this.#width);
    for (let i = 0; i < dataset.size; i++) {
      this.#withCase(dataset, i, ({ length, sums, signal, responses, rows }) => {
        // Halfway between a share of the case's time and an amount of time.
        const gain = Math.sqrt(length / typicalLength);
        for (let b = 0, out = this.#outputs; b < banks.length; out += 4 * termCount(banks[b++])) {
          this.#kernels.slide(this.#banks[b].at, sums, length, gain, signal, responses, rows, out);
        }
      });
      this.#standardise?.();
      matrix.values.set(this.#workspace.f32(this.#outputs, this.#width), i * this.#width);
    }
    return matrix;
  }

  /** Lends `work` a function that gives any neuron's responses to one case, valid until its next call. */
  withResponses(
    dataset: Dataset,
    index: number,
    work: (respond: (bank: number, neuron: number) => Float32Array) => void,
  ): void {
    this.#withCase(dataset, index, ({ length, sums, signal, responses }) =>
      work((bank, neuron) => {
        const count = this.#kernels.respond(this.#banks[bank].at, neuron, sums, length, signal, responses);
        return this.#workspace.f32(responses, count);
      }),
    );
  }

  #withCase(dataset: Dataset, index: number, work: (room: Room) => void): void {
    const workspace = this.#workspace;
    const { axes } = this.#layer;
    const placed = place(axes, dataset, index);
    const { length } = placed;
    workspace.scoped(() => {
      const grid = workspace.allocate(8 * axes.length * length);
      const room = {
        length,
        sums: workspace.allocate(8 * SIGNALS * axes.length * (length + 1)),
        signal: workspace.allocate(4 * (length + 2 * this.#margin) + SPARE),
        responses: workspace.allocate(4 * length + SPARE),
        rows: workspace.allocate(8 * this.#conditions * Math.ceil(length / 64)),
      };
      writeGrid(axes, placed, workspace.f64(grid, axes.length * length));
      this.#kernels.accumulate(grid, axes.length, length, room.sums);
      work(room);
    });
  }

  #storeBank(bank: Bank): { at: number; weights: number } {
    const [wiring, weights, spans, terms] = [bank.wiring, bank.weights, bank.spans, bank.terms].map((array) =>
      this.#workspace.store(array),
    );
    const { stride, dilation, smoothing } = bank;
    const fields = [
      stride,
      dilation,
      smoothing,
      neuronCount(bank),
      wiring,
      weights,
      bank.spans.length / 2,
      spans,
      termCount(bank),
      terms,
    ];
    return { at: this.#workspace.store(Int32Array.from(fields)), weights };
  }
}
