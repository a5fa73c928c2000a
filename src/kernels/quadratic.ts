import { type Matrix, rowOf } from "../math/matrix.js";
import { padded } from "./algebra.js";
import { binary } from "./generated/quadratic.js";
import { cached } from "./shared.js";
import type { Workspace } from "./workspace.js";

interface Kernels {
  quadratic(
    rows: number,
    count: number,
    width: number,
    matrix: number,
    stride: number,
    squares: number,
  ): number;
}

/** The most rows in one call. */
export const MOST_ROWS = 32;

/** A symmetric matrix M in kernel memory. */
export class QuadraticForm {
  /** Room for rows x, one after another. They must be finite. */
  rows: Float32Array = new Float32Array(0);
  /** After `sum`: for each entry of Mx, its sum of squares over the rows. */
  squares: Float32Array = new Float32Array(0);
  readonly #workspace: Workspace;
  readonly #kernels: Kernels;
  readonly #width: number;
  readonly #stride: number;
  readonly #matrixAt: number;
  readonly #rowsAt: number;
  readonly #squaresAt: number;

  constructor(matrix: Matrix, workspace: Workspace) {
    const [width, stride] = [matrix.columns, padded(matrix.columns, 16)];
    this.#workspace = workspace;
    this.#kernels = workspace.kernels<Kernels>(binary);
    this.#width = width;
    this.#stride = stride;
    [this.#matrixAt, this.#rowsAt, this.#squaresAt] = [
      width * stride,
      MOST_ROWS * width + stride,
      stride,
    ].map((size) => workspace.allocate(4 * size));
    const stored = workspace.f32(this.#matrixAt, width * stride);
    for (let k = 0; k < width; k++) stored.set(rowOf(matrix, k), k * stride);
  }

  /** Views are empty at first, and again whenever a neighbour has made the memory grow. */
  attached(): this {
    if (this.rows.length === 0) {
      this.rows = this.#workspace.f32(this.#rowsAt, MOST_ROWS * this.#width);
      this.squares = this.#workspace.f32(this.#squaresAt, this.#width);
    }
    return this;
  }

  /** The sum of x·Mx over the first `count` rows. */
  sum(count: number): number {
    return this.#kernels.quadratic(
      this.#rowsAt,
      count,
      this.#width,
      this.#matrixAt,
      this.#stride,
      this.#squaresAt,
    );
  }
}

const load = (matrix: Matrix, workspace: Workspace): QuadraticForm => new QuadraticForm(matrix, workspace);

/** The form lasts until the next use of the shared workspace. The matrix must not change. */
export function quadraticForm(matrix: Matrix): QuadraticForm {
  return cached(matrix, load).attached();
}
