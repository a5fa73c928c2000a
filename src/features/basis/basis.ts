import * as v from "valibot";
import { finite, wholeNumber } from "../../common/options.js";
import { addOuterProduct, factorize, solveLower } from "../../math/cholesky.js";

export const BASES = ["legendre", "fourier", "bspline"] as const;
export type BasisName = (typeof BASES)[number];
export const MAX_BASIS_SIZE = 512;

/** `size` functions of time, orthonormal in the mean over the times from `start` to `end`. */
export interface Basis {
  name: BasisName;
  size: number;
  start: number;
  end: number;
}

export const basisSchema: v.GenericSchema<Basis> = v.object({
  name: v.picklist(BASES),
  size: wholeNumber(1, MAX_BASIS_SIZE),
  start: finite,
  end: finite,
});

/** Writes every function's value at `u`, which runs from 0 at the basis's start to 1 at its end. */
export type BasisFunctions = (u: number, values: Float64Array) => void;

export function basisFunctions({ name, size }: Basis): BasisFunctions {
  return { legendre, fourier, bspline }[name](size);
}

/** The length of the basis's time range. A range of one instant counts as one unit long. */
export function duration({ start, end }: Basis): number {
  return end - start || 1;
}

/** The curve with these coefficients, read at `times`. Beyond the basis's range it stays level. */
export function expand(basis: Basis, coefficients: ArrayLike<number>, times: ArrayLike<number>): number[] {
  const functions = basisFunctions(basis);
  const values = new Float64Array(basis.size);
  return Array.from(times, (time) => {
    functions(Math.min(1, Math.max(0, (time - basis.start) / duration(basis))), values);
    return values.reduce((sum, value, l) => sum + value * coefficients[l], 0);
  });
}

/** √(2l+1)·Pₗ(2u−1), by Bonnet's recurrence. */
function legendre(size: number): BasisFunctions {
  const norms = Float64Array.from({ length: size }, (_, l) => Math.sqrt(2 * l + 1));
  return (u, values) => {
    const x = 2 * u - 1;
    let previous = 0;
    let current = 1;
    for (let l = 0; l < size; l++) {
      values[l] = norms[l] * current;
      const next = ((2 * l + 1) * x * current - l * previous) / (l + 1);
      previous = current;
      current = next;
    }
  };
}

/** A constant, then a sine and a cosine for each harmonic. */
function fourier(size: number): BasisFunctions {
  return (u, values) => {
    values[0] = 1;
    for (let l = 1; l < size; l++) {
      const angle = 2 * Math.PI * Math.ceil(l / 2) * u;
      values[l] = Math.SQRT2 * (l % 2 === 1 ? Math.sin(angle) : Math.cos(angle));
    }
  };
}

/** Four-point Gauss–Legendre nodes and weights on [−1, 1]: exact for a product of two cubics. */
const GAUSS = [-1, 1].flatMap((sign) =>
  [-1, 1].map((outer) => ({
    node: sign * Math.sqrt(3 / 7 + (outer * 2 * Math.sqrt(6 / 5)) / 7),
    weight: (18 - outer * Math.sqrt(30)) / 36,
  })),
);

/** Cubic B-splines on even knots, made orthonormal by the Cholesky factor of their Gram matrix. */
function bspline(size: number): BasisFunctions {
  const degree = Math.min(3, size - 1);
  const pieces = size - degree;
  const splines = clampedSplines(degree, pieces);
  const gram = new Float64Array(size * size);
  const sample = new Float64Array(size);
  for (let piece = 0; piece < pieces; piece++) {
    for (const { node, weight } of GAUSS) {
      splines((piece + (node + 1) / 2) / pieces, sample);
      addOuterProduct(gram, sample, weight / (2 * pieces));
    }
  }
  const factor = factorize(gram, size);
  return (u, values) => {
    splines(u, values);
    solveLower(factor, values, degree);
  };
}

/** The Cox–de Boor recurrence, raising the degree in place. */
function clampedSplines(degree: number, pieces: number): BasisFunctions {
  const knot = (i: number): number => Math.min(1, Math.max(0, (i - degree) / pieces));
  return (u, values) => {
    const last = degree + Math.min(pieces - 1, Math.floor(u * pieces));
    values.fill(0);
    values[last] = 1;
    for (let d = 1; d <= degree; d++) {
      for (let i = last - d + 1; i <= last; i++) {
        const rise = (u - knot(i)) / (knot(i + d) - knot(i));
        values[i - 1] += (1 - rise) * values[i];
        values[i] *= rise;
      }
    }
  };
}
