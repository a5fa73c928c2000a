import { factorizeInto, solve } from "../../../math/cholesky.js";
import { dot } from "../../../math/statistics.js";
import { addScaled } from "../local/algebra.js";

/** gradient·z + ½ zᵀ·hessian·z: the change from the origin. */
export interface Quadratic {
  gradient: Float64Array;
  hessian: Float64Array[];
}

/** The logarithms of two standard deviations beside that of the second-order terms: of higher ones, and of noise. */
export type Roughness = [higherOrder: number, noise: number];

const ROUGHNESS_RANGE = [
  [-14, 1.5],
  [-16, 2],
];
/**
 * Prior variances beside that of a second-order term: of the constant and linear terms, and of the last Hessian's
 * multiple. Then, beside the roughness, those of the cubic terms and of each point's own third-order error.
 */
const VARIANCES = { linear: 400, previous: 1000, cubic: 2, error: 0.03 };

export function times(matrix: readonly Float64Array[], vector: Float64Array): Float64Array {
  const product = new Float64Array(matrix.length);
  for (let i = 0; i < product.length; i++) product[i] = dot(matrix[i], vector);
  return product;
}

export function changeAt({ gradient, hessian }: Quadratic, z: Float64Array): number {
  return dot(gradient, z) + dot(z, times(hessian, z)) / 2;
}

/**
 * Bayesian regression on a Taylor series about the origin. With few points it gives the Hessian nearest to a
 * multiple of the last one, as in Powell (2004), "Least Frobenius norm updating of quadratic models that satisfy
 * interpolation conditions". With many it is least squares, in which a point counts for less the further away it is.
 */
export class QuadraticRegression {
  readonly #products: Float64Array;
  readonly #curvatures: Float64Array;
  readonly #previous: Float64Array[];
  #fit?: { roughness: Roughness; noise: number; factor: Float64Array; score: number };

  constructor(
    private readonly points: readonly Float64Array[],
    previous: readonly Float64Array[],
  ) {
    const n = points.length;
    const size = Math.sqrt(previous.reduce((sum, row) => sum + dot(row, row), 0)) || 1;
    this.#previous = previous.map((row) => row.map((entry) => entry / size));
    this.#curvatures = Float64Array.from(points, (z) => dot(z, times(this.#previous, z)));
    this.#products = new Float64Array(n * n);
    for (let i = 0; i < n; i++)
      for (let j = 0; j <= i; j++) this.#products[i * n + j] = dot(points[i], points[j]);
  }

  /**
   * Takes a step from the last roughness towards that of greatest marginal likelihood, and gives it with the standard
   * deviation of the noise. Undefined if none fits.
   */
  chooseRoughness(
    from: Roughness,
    values: Float64Array,
  ): { roughness: Roughness; noise: number } | undefined {
    this.#try(from, values);
    for (const [k, [least, most]] of ROUGHNESS_RANGE.entries()) {
      const towards = (step: number): boolean => {
        const now = this.#fit?.roughness ?? from;
        const next = Math.max(least, Math.min(now[k] + step, most));
        return next !== now[k] && this.#try(now.with(k, next) as Roughness, values);
      };
      const step = k === 0 ? 1 : 3;
      if (towards(-step)) towards(-2 * step);
      else if (towards(step)) towards(2 * step);
    }
    return this.#fit;
  }

  /** The quadratic for one value per point, under the chosen roughness. */
  fit(values: Float64Array): Quadratic {
    const weights = values.slice();
    solve(this.#fit?.factor as Float64Array, weights);
    const scale = 2 * VARIANCES.previous * dot(weights, this.#curvatures);
    const gradient = new Float64Array(this.#previous.length);
    const hessian = this.#previous.map((row) => row.map((entry) => scale * entry));
    for (const [i, z] of this.points.entries()) {
      addScaled(gradient, VARIANCES.linear * weights[i], z);
      for (let d = 0; d < z.length; d++) addScaled(hessian[d], 2 * weights[i] * z[d], z);
    }
    return { gradient, hessian };
  }

  #try(roughness: Roughness, values: Float64Array): boolean {
    const n = values.length;
    const higher = Math.exp(2 * roughness[0]);
    const noise = Math.exp(2 * roughness[1]);
    const cubic = higher * VARIANCES.cubic;
    const { linear, previous, error } = VARIANCES;
    const factor = new Float64Array(n * n);
    for (let i = 0; i < n; i++) {
      for (let j = 0; j <= i; j++) {
        const s = this.#products[i * n + j];
        factor[i * n + j] =
          linear * (1 + s) + previous * this.#curvatures[i] * this.#curvatures[j] + s * s * (1 + cubic * s);
      }
      const s = this.#products[i * n + i];
      factor[i * n + i] += noise + higher * s ** 3 * (error + higher * s) + 1e-14 * factor[i * n + i];
    }
    if (!factorizeInto(factor, n, factor)) return false;
    const weights = values.slice();
    solve(factor, weights);
    const variance = dot(weights, values) / n;
    // A faint preference for little noise settles the many cases in which it makes no difference.
    let score = (n / 2) * Math.log(variance) + 0.02 * roughness[1];
    for (let i = 0; i < n; i++) score += Math.log(factor[i * n + i]);
    if (this.#fit && !(score < this.#fit.score)) return false;
    this.#fit = { roughness, noise: Math.sqrt(noise * variance), factor, score };
    return true;
  }
}
