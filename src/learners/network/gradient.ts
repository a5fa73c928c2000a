import { binary } from "../../kernels/generated/gradient.js";
import { Workspace } from "../../kernels/workspace.js";
import { SPARE, storeJob, storeTiles, type TrainingSet } from "./layout.js";
import { weightCount } from "./shape.js";

interface Kernels {
  lossAndGradient(job: number, point: number, startTile: number, endTile: number, gradient: number): number;
}

export interface LossAndGradient {
  loss: number;
  gradient: Float64Array;
}

/** Backpropagation over one set of cases. */
export class Gradient {
  readonly #kernels: Kernels;
  readonly #job: number;
  readonly #point: Float64Array;
  readonly #gradient: Float64Array;

  constructor(set: TrainingSet) {
    const workspace = new Workspace();
    const count = weightCount(set.shape);
    this.#kernels = workspace.kernels<Kernels>(binary);
    this.#job = storeJob(workspace, set, storeTiles(workspace, set.inputs));
    const point = workspace.allocate(8 * count + SPARE);
    this.#gradient = workspace.f64(workspace.allocate(8 * count + SPARE), count);
    this.#point = workspace.f64(point, count);
  }

  /** The loss and its gradient, each summed over a range of tiles. The next call overwrites the gradient. */
  sumOver(weights: Float64Array, startTile: number, endTile: number): LossAndGradient {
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
