import { clamp } from "../math/bounds.js";
import { type Matrix, zeros } from "../math/matrix.js";

export const STACKING = {
  /** A weight below this is not worth its member's size and time. */
  smallestWeight: 0.04,
};
const SWEEPS = 200;

/**
 * Stacking (Breiman, 1996): the weights, at least 0 and summing to 1, whose blend of held-out outputs has the least
 * squared error. To the summed error of all cases, each model adds its entry of `penalties` × its squared weight.
 */
export function chooseWeights(
  heldOut: readonly Matrix[],
  wanted: Matrix,
  penalties: readonly number[] = [],
): number[] {
  const products = heldOut.map((a) => heldOut.map((b) => errorProduct(a, b, wanted)));
  for (const [i, penalty] of penalties.entries()) products[i][i] += penalty;

  let active = heldOut.map((_, i) => i);
  for (;;) {
    const weights = leastOnSimplex(products, active);
    const kept = active.filter((i) => weights[i] >= STACKING.smallestWeight);
    if (kept.length === active.length) return weights;
    active = kept;
  }
}

/** The weighted sum of the models' held-out outputs, which have the shape of `wanted`. */
export function blend(
  models: readonly { heldOut: Matrix }[],
  weights: readonly number[],
  wanted: Matrix,
): Matrix {
  const sum = zeros(wanted.rows, wanted.columns);
  models.forEach(({ heldOut: { values } }, m) => {
    for (let k = 0; k < values.length; k++) sum.values[k] += weights[m] * values[k];
  });
  return sum;
}

function errorProduct(a: Matrix, b: Matrix, { values }: Matrix): number {
  let sum = 0;
  for (let k = 0; k < values.length; k++) sum += (a.values[k] - values[k]) * (b.values[k] - values[k]);
  return sum;
}

/** Minimises wᵀ·P·w by moving weight between pairs of the active models. */
export function leastOnSimplex(products: number[][], active: number[]): number[] {
  const weights = products.map((_, i) => (active.includes(i) ? 1 / active.length : 0));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const i of active) {
      for (const j of active) {
        const curvature = products[i][i] - 2 * products[i][j] + products[j][j];
        if (j <= i || !(curvature > 0)) continue;
        const slope = weights.reduce((sum, weight, k) => sum + weight * (products[i][k] - products[j][k]), 0);
        const moved = clamp(-slope / curvature, -weights[i], weights[j]);
        weights[i] += moved;
        weights[j] -= moved;
      }
    }
  }
  return weights;
}
