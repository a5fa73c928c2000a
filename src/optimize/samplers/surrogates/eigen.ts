import { rotate } from "../local/algebra.js";

export interface Eigensystem {
  values: Float64Array;
  vectors: Float64Array[];
}

const MAX_SWEEPS = 30;

/** The eigenvalues and unit eigenvectors of a symmetric matrix, by cyclic Jacobi rotations. */
export function eigen(matrix: readonly Float64Array[]): Eigensystem {
  const n = matrix.length;
  const a = matrix.map((row) => row.slice());
  const vectors = a.map((_, i) => new Float64Array(n).with(i, 1));
  for (let sweep = 0, turned = true; turned && sweep < MAX_SWEEPS; sweep++) {
    turned = false;
    for (let p = 0; p < n; p++) {
      for (let q = p + 1; q < n; q++) {
        if (!(Math.abs(a[p][q]) > 1e-14 * (Math.abs(a[p][p]) + Math.abs(a[q][q])))) continue;
        turned = true;
        const angle = Math.atan((2 * a[p][q]) / (a[q][q] - a[p][p])) / 2;
        const cos = Math.cos(angle);
        const sin = Math.sin(angle);
        rotate(a[p], a[q], cos, sin);
        rotate(vectors[p], vectors[q], cos, sin);
        for (const row of a) {
          const first = row[p];
          row[p] = cos * first - sin * row[q];
          row[q] = sin * first + cos * row[q];
        }
      }
    }
  }
  return { values: Float64Array.from(a, (row, i) => row[i]), vectors };
}
