import { clamp } from "../../../math/bounds.js";
import { dot } from "../../../math/statistics.js";

export function norm(vector: Float64Array): number {
  return Math.sqrt(dot(vector, vector));
}

export function addScaled(target: Float64Array, scale: number, source: Float64Array): void {
  for (let d = 0; d < target.length; d++) target[d] += scale * source[d];
}

/** Where the parabola through three points, the middle one lowest, has its minimum. */
export function vertex(xs: readonly number[], ys: readonly number[]): number {
  const left = (xs[1] - xs[0]) * (ys[2] - ys[1]);
  const right = (xs[2] - xs[1]) * (ys[0] - ys[1]);
  const shift = (0.5 * ((xs[2] - xs[1]) * right - (xs[1] - xs[0]) * left)) / (left + right);
  return Number.isFinite(shift) ? clamp(xs[1] + shift, xs[0], xs[2]) : xs[1];
}

/** A Givens rotation of two vectors, in place. */
export function rotate(a: Float64Array, b: Float64Array, cos: number, sin: number): void {
  for (let d = 0; d < a.length; d++) {
    const first = a[d];
    a[d] = cos * first - sin * b[d];
    b[d] = sin * first + cos * b[d];
  }
}
