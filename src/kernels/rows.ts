import { binary } from "./generated/combine-rows.js";
import { Workspace } from "./workspace.js";

interface Kernels {
  combineRows(
    rows: number,
    width: number,
    weights: number,
    count: number,
    level: number,
    result: number,
  ): void;
}

/** One stretch of kernel memory, which holds the rows last used and then their weights and their sum. */
let scratch: { kernels: Kernels; workspace: Workspace; address: number; numbers: Float64Array } | undefined;
let loaded: Rows | undefined;

/** A table of f64 rows whose weighted sums are taken on a SIMD kernel. */
export class Rows {
  readonly #count: number;
  /** The rows' length, padded for the kernel. */
  readonly #width: number;
  readonly #values: Float64Array;

  constructor(count: number, length: number) {
    this.#count = count;
    this.#width = 8 * Math.ceil(length / 8);
    this.#values = new Float64Array(count * this.#width);
  }

  get size(): number {
    return this.#values.length;
  }

  row(index: number, length: number): Float64Array {
    return this.#values.slice(index * this.#width, index * this.#width + length);
  }

  /** Adds `weight` × `values` to a row. */
  add(row: number, values: Float64Array, weight: number): void {
    const table = this.#values;
    for (let l = 0, at = row * this.#width; l < values.length; l++) table[at++] += weight * values[l];
    if (loaded === this) loaded = undefined;
  }

  /** Writes the sum of the rows, each times its weight less `level`. */
  combine(weights: Float64Array, level: number, result: Float64Array): void {
    const [weightsAt, resultAt] = [this.size, this.size + this.#count];
    const { kernels, address, numbers } = reserve(resultAt + this.#width);
    if (loaded !== this) numbers.set(this.#values);
    loaded = this;
    numbers.set(weights, weightsAt);
    kernels.combineRows(
      address,
      this.#width,
      address + 8 * weightsAt,
      this.#count,
      level,
      address + 8 * resultAt,
    );
    for (let l = 0; l < result.length; l++) result[l] = numbers[resultAt + l];
  }
}

function reserve(count: number): NonNullable<typeof scratch> {
  if (scratch && scratch.numbers.length >= count) return scratch;
  const workspace = scratch?.workspace ?? new Workspace();
  // Nothing else allocates here, so the stretch stays ours after its scope has ended.
  const address = workspace.scoped(() => workspace.allocate(8 * count));
  loaded = undefined;
  scratch = {
    kernels: workspace.kernels(binary),
    workspace,
    address,
    numbers: workspace.f64(address, count),
  };
  return scratch;
}
