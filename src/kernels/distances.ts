import { type Matrix, rowOf, zeros } from "../math/matrix.js";
import { binary } from "./generated/distances.js";
import { cached, shared } from "./shared.js";
import type { Workspace } from "./workspace.js";

interface Kernels {
  distances(row: number, centres: number, count: number, width: number, squared: boolean, out: number): void;
}

/** Centres in kernel memory, with room for one row and its distances. */
class LoadedCentres {
  readonly #workspace: Workspace;
  readonly #kernels: Kernels;
  readonly #count: number;
  readonly #width: number;
  readonly #centresAt: number;
  readonly #rowAt: number;
  readonly #outAt: number;
  #row: Float32Array = new Float32Array(0);
  #out: Float32Array = new Float32Array(0);

  constructor(centres: Matrix, workspace: Workspace) {
    const width = Math.ceil(centres.columns / 8) * 8;
    this.#workspace = workspace;
    this.#kernels = workspace.kernels<Kernels>(binary);
    this.#count = centres.rows;
    this.#width = width;
    [this.#centresAt, this.#rowAt, this.#outAt] = [centres.rows * width, width, centres.rows].map((size) =>
      workspace.allocate(4 * size),
    );
    const stored = workspace.f32(this.#centresAt, centres.rows * width);
    for (let i = 0; i < centres.rows; i++) stored.set(rowOf(centres, i), i * width);
  }

  distances(rows: Matrix, squared: boolean): Matrix {
    // Views are empty at first, and again whenever a neighbour has made the memory grow.
    if (this.#out.length === 0) {
      this.#row = this.#workspace.f32(this.#rowAt, this.#width);
      this.#out = this.#workspace.f32(this.#outAt, this.#count);
    }
    const result = zeros(rows.rows, this.#count);
    for (let i = 0; i < rows.rows; i++) {
      this.#row.set(rowOf(rows, i));
      this.#kernels.distances(this.#rowAt, this.#centresAt, this.#count, this.#width, squared, this.#outAt);
      result.values.set(this.#out, i * this.#count);
    }
    return result;
  }
}

const load = (centres: Matrix, workspace: Workspace): LoadedCentres => new LoadedCentres(centres, workspace);

/**
 * Makes the function that gives each row's distance to every centre: summed squared or absolute differences.
 * It keeps the centres as they are now.
 */
export function distancesTo(centres: Matrix, squared: boolean): (rows: Matrix) => Matrix {
  const own = { ...centres, values: centres.values.slice() };
  return (rows) => cached(own, load).distances(rows, squared);
}

/** Lends `work` such a function, which is cheaper to make. It must not pause, or use the shared workspace otherwise. */
export function withDistancesTo<T>(
  centres: Matrix,
  squared: boolean,
  work: (measure: (rows: Matrix) => Matrix) => T,
): T {
  return shared.scoped(() => {
    const loaded = load(centres, shared);
    return work((rows) => loaded.distances(rows, squared));
  });
}
