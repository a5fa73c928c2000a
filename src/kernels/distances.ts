import { type Matrix, rowOf, zeros } from "../common/matrix.js";
import { binary } from "./generated/distances.js";
import { Workspace } from "./workspace.js";

interface Kernels {
  distances(row: number, centres: number, count: number, width: number, squared: boolean, out: number): void;
}

/** Makes the function that gives each row's distance to every centre: summed squared or absolute differences. */
export function distancesTo(centres: Matrix, squared: boolean): (rows: Matrix) => Matrix {
  const workspace = new Workspace();
  const { distances } = workspace.kernels<Kernels>(binary);
  const width = Math.ceil(centres.columns / 8) * 8;
  const [centresAt, rowAt, outAt] = [centres.rows * width, width, centres.rows].map((size) =>
    workspace.allocate(4 * size),
  );
  const stored = workspace.f32(centresAt, centres.rows * width);
  for (let i = 0; i < centres.rows; i++) stored.set(rowOf(centres, i), i * width);
  const [row, out] = [workspace.f32(rowAt, width), workspace.f32(outAt, centres.rows)];
  return (rows) => {
    const result = zeros(rows.rows, centres.rows);
    for (let i = 0; i < rows.rows; i++) {
      row.set(rowOf(rows, i));
      distances(rowAt, centresAt, centres.rows, width, squared, outAt);
      result.values.set(out, i * centres.rows);
    }
    return result;
  };
}
