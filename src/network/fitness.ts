import { type Matrix, rowOf } from "../common/matrix.js";
import { binary } from "../kernels/generated/fitness.js";
import { Workspace } from "../kernels/workspace.js";
import { SPARE, storeJob, TILE_CASES, type TrainingSet, tileCount } from "./layout.js";
import { weightCount } from "./shape.js";

interface Kernels {
  storeCase(job: number, index: number, row: number): void;
  outputs(job: number, point: number, narrowed: number, to: number): void;
  penalty(job: number, decay: number): number;
  loss(...a: number[]): number;
}

/** Evaluates many weight vectors on one set of cases, to about four digits. */
export class Fitness {
  readonly #kernels: Kernels;
  readonly #job: number;
  readonly #decay: number;
  readonly #narrowed: number;
  readonly #point: Float64Array;
  readonly #outputs: Matrix;
  readonly tileLosses: Float32Array;
  readonly rival: Float32Array;

  constructor(set: TrainingSet, decay: number) {
    const { shape, inputs, targets } = set;
    const workspace = new Workspace();
    const tiles = tileCount(inputs.rows);
    const pairs = Math.ceil(shape.inputs / 2);
    const { job, tileLosses } = storeJob(
      workspace,
      set,
      workspace.allocate(4 * TILE_CASES * tiles * (pairs + 1)),
    );
    this.#kernels = workspace.kernels<Kernels>(binary);
    this.#job = job;
    this.#decay = decay;
    this.#narrowed = workspace.allocate(4 * shape.layers[0].units * (pairs + 2) + SPARE);
    const point = workspace.allocate(8 * weightCount(shape) + SPARE);
    const outputs = workspace.allocate(4 * TILE_CASES * tiles * targets.columns);
    const rival = workspace.allocate(16 * tiles);
    const row = workspace.f32(workspace.allocate(8 * pairs + SPARE), 2 * pairs);
    this.#point = workspace.f64(point, weightCount(shape));
    this.#outputs = { ...targets, values: workspace.f32(outputs, targets.values.length) };
    this.tileLosses = workspace.f32(tileLosses, 4 * tiles);
    this.rival = workspace.f32(rival, 4 * tiles);
    for (let i = 0; i < inputs.rows; i++) {
      row[row.length - 1] = 0;
      row.set(rowOf(inputs, i));
      this.#kernels.storeCase(job, i, row.byteOffset);
    }
  }

  /** The mean loss over the cases, plus ½·decay·‖weights‖². */
  loss(weights: Float64Array, rivalLoss = Infinity, rivalPenalty = 0, errors = 0): number {
    this.#point.set(weights);
    const rival = rivalLoss < Infinity ? this.rival.byteOffset : 0;
    return this.#kernels.loss(
      this.#job,
      this.#point.byteOffset,
      this.#narrowed,
      this.#decay,
      rival,
      rivalLoss,
      rivalPenalty,
      errors,
    );
  }

  /** The outputs for every case. The next call overwrites them. */
  outputs(weights: Float64Array): Matrix {
    this.#point.set(weights);
    this.#kernels.outputs(this.#job, this.#point.byteOffset, this.#narrowed, this.#outputs.values.byteOffset);
    return this.#outputs;
  }

  /** ½·decay·‖weights‖² for the weights last evaluated. */
  penalty(): number {
    return this.#kernels.penalty(this.#job, this.#decay);
  }
}
