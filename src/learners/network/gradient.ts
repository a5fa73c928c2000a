import { binary } from "../../kernels/generated/gradient.js";
import { Workspace } from "../../kernels/workspace.js";
import { allocateTiles, SPARE, storeJob, type TrainingSet, tileCount, writeTiles } from "./layout.js";
import { weightCount } from "./shape.js";

interface Kernels {
  lossAndGradient(job: number, point: number, startTile: number, endTile: number, gradient: number): number;
}

export interface LossAndGradient {
  loss: number;
  gradient: Float64Array;
}

/** Backpropagation over one set of cases. Each is copied in when it is first needed, so a thread holds only those it has had. */
export class Gradient {
  readonly #kernels: Kernels;
  readonly #job: number;
  readonly #point: Float64Array;
  readonly #gradient: Float64Array;
  readonly #write: (startTile: number, endTile: number) => void;
  /** For each tile, 1 once it is written. */
  readonly #isWritten: Uint8Array;

  constructor(set: TrainingSet) {
    const workspace = new Workspace();
    const count = weightCount(set.shape);
    this.#kernels = workspace.kernels<Kernels>(binary);
    const inputs = allocateTiles(workspace, set.inputs);
    this.#write = (startTile, endTile) => writeTiles(workspace, inputs, set.inputs, startTile, endTile);
    this.#isWritten = new Uint8Array(tileCount(set.inputs.rows));
    this.#job = storeJob(workspace, set, inputs);
    const point = workspace.allocate(8 * count + SPARE);
    this.#gradient = workspace.f64(workspace.allocate(8 * count + SPARE), count);
    this.#point = workspace.f64(point, count);
  }

  /** The loss and its gradient, each summed over a range of tiles. The next call overwrites the gradient. */
  sumOver(weights: Float64Array, startTile: number, endTile: number): LossAndGradient {
    const unwritten = this.#isWritten.indexOf(0, startTile);
    if (unwritten >= 0 && unwritten < endTile) {
      this.#write(unwritten, endTile);
      this.#isWritten.fill(1, unwritten, endTile);
    }
    const gradient = this.#gradient.fill(0);
    this.#point.set(weights);
    const loss = this.#kernels.lossAndGradient(
      this.#job,
      this.#point.byteOffset,
      startTile,
      endTile,
      gradient.byteOffset,
    );
    return { loss, gradient };
  }
}
