/**
 * Writes the Cholesky factor of a small matrix, and says whether that is positive definite. Only the lower
 * triangles are used, and the two may be the same array.
 */
export function factorizeInto(matrix: Float64Array, size: number, factor: Float64Array): boolean {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let sum = matrix[i * size + j];
      for (let k = 0; k < j; k++) sum -= factor[i * size + k] * factor[j * size + k];
      if (i === j && !(sum > 0)) return false;
      factor[i * size + j] = i === j ? Math.sqrt(sum) : sum / factor[j * size + j];
    }
  }
  return true;
}

/** Overwrites a positive definite matrix with its Cholesky factor, and any other with NaN. */
export function factorize(matrix: Float64Array, size: number): Float64Array {
  return factorizeInto(matrix, size, matrix) ? matrix : matrix.fill(Number.NaN);
}

/** Solves L·y = x in place, where L is zero beyond `band` places below its diagonal. */
export function solveLower(factor: Float64Array, x: Float64Array, band: number = x.length): void {
  const size = x.length;
  for (let i = 0; i < size; i++) {
    let sum = x[i];
    for (let k = Math.max(0, i - band); k < i; k++) sum -= factor[i * size + k] * x[k];
    x[i] = sum / factor[i * size + i];
  }
}

/** Solves L·Lᵀ·y = x in place. */
export function solve(factor: Float64Array, x: Float64Array): void {
  const size = x.length;
  solveLower(factor, x);
  for (let i = size - 1; i >= 0; i--) {
    let sum = x[i];
    for (let k = i + 1; k < size; k++) sum -= factor[k * size + i] * x[k];
    x[i] = sum / factor[i * size + i];
  }
}

/** Adds weight·x·xᵀ to a matrix's lower triangle. */
export function addOuterProduct(matrix: Float64Array, x: Float64Array, weight: number): void {
  const size = x.length;
  for (let i = 0; i < size; i++) {
    const scaled = weight * x[i];
    for (let j = 0; j <= i; j++) matrix[i * size + j] += scaled * x[j];
  }
}
