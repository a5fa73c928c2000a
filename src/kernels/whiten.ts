import { type Matrix, rowOf } from "../math/matrix.js";
import { padded } from "./algebra.js";
import { binary } from "./generated/whiten.js";
import type { Workspace } from "./workspace.js";

interface Kernels {
  scaleAlong(vector: number, width: number, directions: number, changes: number, count: number): void;
}

/** Orthonormal directions in kernel memory, and a factor for a vector's part along each. */
export class Whitening {
  readonly #workspace: Workspace;
  readonly #kernels: Kernels;
  readonly #count: number;
  readonly #width: number;
  readonly #directionsAt: number;
  readonly #changesAt: number;
  readonly #vectorAt: number;
  #vector: Float64Array = new Float64Array(0);

  constructor(directions: Matrix, factors: Float64Array, workspace: Workspace) {
    const width = padded(directions.columns, 8);
    this.#workspace = workspace;
    this.#kernels = workspace.kernels<Kernels>(binary);
    this.#count = directions.rows;
    this.#width = width;
    this.#changesAt = workspace.store(factors.map((factor) => factor - 1));
    this.#vectorAt = workspace.allocate(8 * width);
    this.#directionsAt = workspace.allocate(4 * directions.rows * width);
    const stored = workspace.f32(this.#directionsAt, directions.rows * width);
    for (let k = 0; k < directions.rows; k++) stored.set(rowOf(directions, k), k * width);
  }

  /** The row at `start` less `mean`, whitened and padded with zeros. It lasts until the workspace's next use. */
  apply(values: Float32Array, start: number, mean: Float32Array): Float64Array {
    // The view is empty at first, and again whenever a neighbour has made the memory grow.
    if (this.#vector.length === 0) this.#vector = this.#workspace.f64(this.#vectorAt, this.#width);
    const vector = this.#vector;
    for (let k = 0; k < mean.length; k++) vector[k] = values[start + k] - mean[k];
    for (let k = mean.length; k < vector.length; k++) vector[k] = 0;
    this.#kernels.scaleAlong(this.#vectorAt, this.#width, this.#directionsAt, this.#changesAt, this.#count);
    return vector;
  }
}
