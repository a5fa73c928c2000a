import { type Matrix, rowOf } from "../math/matrix.js";
import { padded } from "./algebra.js";
import { binary } from "./generated/column-sums.js";
import { shared } from "./shared.js";

interface Kernels {
  addRow(row: number, count: number, sums: number, squares: number): void;
}

/** Each column's sum and sum of squares over the given rows. They last until the shared workspace's next use. */
export function columnSums(matrix: Matrix, rows: Int32Array): { sums: Float64Array; squares: Float64Array } {
  const { columns } = matrix;
  const width = padded(columns);
  const kernels = shared.kernels<Kernels>(binary);
  const scratch = shared.scratch(2.5 * width).fill(0, 0, 2.5 * width);
  const [sums, squares] = [0, width].map((start) => scratch.subarray(start, start + columns));
  const row = shared.f32(scratch.byteOffset + 16 * width, width);
  for (const i of rows) {
    row.set(rowOf(matrix, i));
    kernels.addRow(row.byteOffset, width, sums.byteOffset, squares.byteOffset);
  }
  return { sums, squares };
}
