/** Overwrites the lower triangle of a small positive definite matrix with its Cholesky factor. */
export function factorize(matrix: Float64Array, size: number): Float64Array {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let sum = matrix[i * size + j];
      for (let k = 0; k < j; k++) sum -= matrix[i * size + k] * matrix[j * size + k];
      matrix[i * size + j] = i === j ? Math.sqrt(sum) : sum / matrix[j * size + j];
    }
  }
  return matrix;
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
    x[i] /= factor[i * size + i];
    for (let k = 0; k < i; k++) x[k] -= factor[i * size + k] * x[i];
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
