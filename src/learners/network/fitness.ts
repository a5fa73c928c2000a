import { binary } from "../../kernels/generated/fitness.js";
import { Workspace } from "../../kernels/workspace.js";
import { type Matrix, rowOf } from "../../math/matrix.js";
import { SPARE, storeJob, TILE_CASES, type TrainingSet, tileCount } from "./layout.js";
import { weightCount } from "./shape.js";

interface Kernels {
  storeCase(job: number, index: number, row: number): void;
  losses(record: number, points: number, count: number, to: number): void;
  lead(record: number, point: number): void;
  outputs(record: number, point: number, to: number): void;
  penalty(record: number): number;
}

/** Points are copied into kernel memory about this many numbers at a time. */
const BATCH_NUMBERS = 2048;

/**
 * Evaluates a swarm's points, each a vector of all the weights, to about four digits. A loss is the
 * mean over the cases plus a penalty of ½·decay·‖weights‖².
 */
export class Fitness {
  readonly #kernels: Kernels;
  readonly #record: number;
  readonly #size: number;
  readonly #points: Float64Array;
  readonly #losses: Float64Array;
  readonly #outputs: Matrix;

  constructor(set: TrainingSet, decay: number) {
    const { shape, inputs, targets } = set;
    const workspace = new Workspace();
    const tiles = tileCount(inputs.rows);
    // Two i16 inputs share four bytes. A case has one such place more for its scale, and a unit two.
    const pairs = Math.ceil(shape.inputs / 2);
    const job = storeJob(workspace, set, workspace.allocate(4 * TILE_CASES * tiles * (pairs + 1)));
    const narrowed = workspace.allocate(4 * shape.layers[0].units * (pairs + 2) + SPARE);
    const fields = Int32Array.of(job, narrowed, workspace.allocate(16 * tiles), 0, 0, 0, 0, 0, 0, 0);
    new Float64Array(fields.buffer)[2] = decay;
    this.#record = workspace.store(fields);
    this.#kernels = workspace.kernels<Kernels>(binary);
    this.#size = weightCount(shape);

    const batch = Math.ceil(BATCH_NUMBERS / this.#size);
    const points = workspace.allocate(8 * batch * this.#size + SPARE);
    const losses = workspace.allocate(8 * batch);
    const outputs = workspace.allocate(4 * TILE_CASES * tiles * targets.columns);
    const row = workspace.f32(workspace.allocate(8 * pairs + SPARE), 2 * pairs);
    this.#points = workspace.f64(points, batch * this.#size);
    this.#losses = workspace.f64(losses, batch);
    this.#outputs = { ...targets, values: workspace.f32(outputs, targets.values.length) };
    for (let i = 0; i < inputs.rows; i++) {
      row[row.length - 1] = 0;
      row.set(rowOf(inputs, i));
      this.#kernels.storeCase(job, i, row.byteOffset);
    }
  }

  /** One loss for each row of `points`. */
  losses(points: Float64Array): Float64Array {
    const size = this.#size;
    const losses = new Float64Array(points.length / size);
    for (let start = 0; start < losses.length; start += this.#losses.length) {
      const count = Math.min(this.#losses.length, losses.length - start);
      this.#points.set(points.subarray(start * size, (start + count) * size));
      this.#kernels.losses(this.#record, this.#points.byteOffset, count, this.#losses.byteOffset);
      for (let i = 0; i < count; i++) losses[start + i] = this.#losses[i];
    }
    return losses;
  }

  /**
   * Makes `losses` a race against this point. A point that falls clearly behind it on the first
   * cases is not shown the rest, and gets an estimate that is never below the leader's loss. So the
   * cases must be in random order.
   */
  lead(point: Float64Array): void {
    this.#points.set(point);
    this.#kernels.lead(this.#record, this.#points.byteOffset);
  }

  /** The same as `losses`, for a loss that takes the outputs of all the cases. It must not keep them. */
  lossesBy(loss: (outputs: Matrix) => number, points: Float64Array): Float64Array {
    const size = this.#size;
    return new Float64Array(points.length / size).map((_, i) => {
      this.#points.set(points.subarray(i * size, (i + 1) * size));
      this.#kernels.outputs(this.#record, this.#points.byteOffset, this.#outputs.values.byteOffset);
      return loss(this.#outputs) + this.#kernels.penalty(this.#record);
    });
  }
}
