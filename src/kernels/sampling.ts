import type { Random } from "../common/random.js";

/** Chebyshev fits in t² for |t| ≤ ½, good to 5·10⁻¹¹: sin(πt/2)/t and cos(πt/2). */
const SINE = [
  1.5707963267880989, -0.6459640961467292, 0.07969258272440714, -0.004681266248964948, 1.5820628792786513e-4,
];
const COSINE = [
  0.9999999999524891, -1.2337005406331254, 0.2536692036544627, -0.02086006949632079, 9.036280586426939e-4,
];
/** The series of 2·atanh(t)/t in t². */
const ATANH = [2, 2 / 3, 2 / 5, 2 / 7, 2 / 9];

/** The sampling kernels' polynomials, with each coefficient in both lanes. */
export const POLYNOMIALS: Float64Array = Float64Array.from(
  [...SINE, ...COSINE, ...ATANH].flatMap((c) => [c, c]),
);

/** A state for the kernels' random numbers. It must not be all zeros. */
export function seedGenerator(random: Random): Int32Array {
  return new Int32Array(8).map(() => random.seed() | 1);
}
