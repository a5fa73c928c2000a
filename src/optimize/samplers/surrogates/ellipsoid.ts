import { clamp } from "../../../math/bounds.js";
import { addScaled } from "../local/algebra.js";
import type { Eigensystem } from "./eigen.js";

/** The image of the unit ball under `axes`. Both matrices are lists of rows. */
export interface Ellipsoid {
  axes: Float64Array[];
  inverse: Float64Array[];
}

/** The most that a curvature's logarithm counts for, above or below the mean. */
const MAX_CONTRAST = 3;

export function diagonal(entries: readonly number[]): Float64Array[] {
  return entries.map((entry, k) => new Float64Array(entries.length).with(k, entry));
}

export function alignedEllipsoid(radii: readonly number[]): Ellipsoid {
  return { axes: diagonal(radii), inverse: diagonal(radii.map((radius) => 1 / radius)) };
}

export function resize({ axes, inverse }: Ellipsoid, factor: number): void {
  for (const row of axes) for (let k = 0; k < row.length; k++) row[k] *= factor;
  for (const row of inverse) for (let k = 0; k < row.length; k++) row[k] /= factor;
}

/**
 * Stretches an ellipsoid, at the same volume, towards the shape in whose ball the curvature is the same in all
 * directions; a `rate` of ½ goes all the way. Curvature below `floor` counts for little. Gives the symmetric matrix
 * that takes the new ball's coordinates to the old one's.
 */
export function reshape(
  ellipsoid: Ellipsoid,
  { values, vectors }: Eigensystem,
  floor: number,
  rate: number,
): Float64Array[] {
  const logs = values.map((value) => Math.log(Math.abs(value) + floor));
  const mean = logs.reduce((sum, log) => sum + log) / logs.length;
  const stretches = logs.map((log) => Math.exp(rate * clamp(mean - log, -MAX_CONTRAST, MAX_CONTRAST)) || 1);
  const power = (exponent: number): Float64Array[] =>
    product(
      vectors.map((_, d) => stretches.map((stretch, k) => stretch ** exponent * vectors[k][d])),
      vectors,
    );
  const stretch = power(1);
  ellipsoid.axes = product(ellipsoid.axes, stretch);
  ellipsoid.inverse = product(power(-1), ellipsoid.inverse);
  return stretch;
}

export function product(a: readonly Float64Array[], b: readonly Float64Array[]): Float64Array[] {
  return a.map((row) => {
    const sum = new Float64Array(row.length);
    for (let k = 0; k < row.length; k++) addScaled(sum, row[k], b[k]);
    return sum;
  });
}
