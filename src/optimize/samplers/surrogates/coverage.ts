import type { Random } from "../../../common/random.js";
import { addOuterProduct, factorize, solve } from "../../../math/cholesky.js";
import { dot } from "../../../math/statistics.js";
import { addScaled, norm } from "../local/algebra.js";

/** What any direction counts as covered by, in points. */
const RIDGE = 0.01;

/** How well the points within about `radius` of a target cover each direction from it. */
export class Coverage {
  readonly #scatter: Float64Array;
  readonly #sum: Float64Array;

  constructor(
    private readonly target: Float64Array,
    private readonly radius: number,
  ) {
    const n = target.length;
    this.#sum = new Float64Array(n);
    this.#scatter = new Float64Array(n * n);
    for (let k = 0; k < n; k++) this.#scatter[k * n + k] = RIDGE;
  }

  add(point: Float64Array): void {
    const gap = point.map((at, k) => (at - this.target[k]) / this.radius);
    const weight = 1 / (1 + dot(gap, gap) ** 2);
    addOuterProduct(this.#scatter, gap, weight);
    addScaled(this.#sum, weight, gap);
  }

  /** A random step of that radius, turned by inverse iteration to where there are fewest points, and to their far side. */
  leastCovered(random: Random): Float64Array {
    const factor = factorize(this.#scatter.slice(), this.target.length);
    const direction = this.target.map(() => random.normal());
    solve(factor, direction);
    solve(factor, direction);
    const scale = (dot(direction, this.#sum) > 0 ? -this.radius : this.radius) / norm(direction);
    return direction.map((part) => scale * part);
  }
}
