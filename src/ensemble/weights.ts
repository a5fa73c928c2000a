import { type Matrix, zeros } from "../math/matrix.js";

/** A share below this is not worth its member's size and time. */
const SMALLEST_SHARE = 0.04;
const SWEEPS = 200;

/**
 * The shares, which are at least 0 and sum to 1, whose blend of held-out outputs has the least squared error.
 * To the summed error of all cases, each view adds its entry of `doubts` × its squared share.
 */
export function chooseShares(
  heldOut: readonly Matrix[],
  wanted: Matrix,
  doubts: readonly number[],
): number[] {
  const products = heldOut.map((a) => heldOut.map((b) => errorProduct(a, b, wanted)));
  for (const [i, row] of products.entries()) row[i] += doubts[i];

  let active = heldOut.map((_, i) => i);
  for (;;) {
    const shares = leastOnSimplex(products, active);
    const kept = active.filter((i) => shares[i] >= SMALLEST_SHARE);
    if (kept.length === active.length) return shares;
    active = kept;
  }
}

export function blend(outputs: readonly Matrix[], shares: readonly number[]): Matrix {
  const sum = zeros(outputs[0].rows, outputs[0].columns);
  outputs.forEach(({ values }, m) => {
    for (let k = 0; k < values.length; k++) sum.values[k] += shares[m] * values[k];
  });
  return sum;
}

function errorProduct(a: Matrix, b: Matrix, { values }: Matrix): number {
  let sum = 0;
  for (let k = 0; k < values.length; k++) sum += (a.values[k] - values[k]) * (b.values[k] - values[k]);
  return sum;
}

/** Minimises sᵀ·P·s by moving share between pairs of the active views. */
function leastOnSimplex(products: number[][], active: number[]): number[] {
  const shares = products.map((_, i) => (active.includes(i) ? 1 / active.length : 0));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const i of active) {
      for (const j of active) {
        const curvature = products[i][i] - 2 * products[i][j] + products[j][j];
        if (j <= i || !(curvature > 0)) continue;
        const slope = shares.reduce((sum, share, k) => sum + share * (products[i][k] - products[j][k]), 0);
        const moved = Math.min(Math.max(-slope / curvature, -shares[i]), shares[j]);
        shares[i] += moved;
        shares[j] -= moved;
      }
    }
  }
  return shares;
}
