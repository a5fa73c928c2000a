import { dot } from "../../../math/statistics.js";
import { addScaled, norm } from "../local/algebra.js";
import { type HalfSpace, quadraticStep } from "../local/quadratic-step.js";
import { halfSpace } from "../local/sqp.js";
import type { Eigensystem } from "./eigen.js";
import { changeAt, type Quadratic } from "./quadratic-model.js";

/** Models about the origin. */
export interface Subproblem {
  gradient: Float64Array;
  /** Of the Lagrangian. */
  curvature: Eigensystem;
  /** Each constraint's value at the origin, and its model. */
  limits: readonly number[];
  constraints: readonly Quadratic[];
  bounds: readonly HalfSpace[];
}

/** The multipliers are those of the constraints, scaled to unit gradients, and then of the bounds. */
type Solution = ReturnType<typeof quadraticStep>;

const BISECTIONS = 12;

/** The best step within a radius and the linearised constraints, corrected once for their curvature. */
export function trustStep(problem: Subproblem, radius: number): Solution {
  const { gradient, limits, constraints } = problem;
  const bounds = problem.bounds.filter(({ value }) => value > -radius);
  const correctedAt = (z: Float64Array): Solution => {
    const spaces = constraints.map((model, k) =>
      halfSpace(
        limits[k] + changeAt(model, z) - dot(model.gradient, z),
        model.gradient,
        norm(model.gradient) || Infinity,
      ),
    );
    return dampedStep(problem, [...spaces, ...bounds], radius);
  };
  const first = correctedAt(new Float64Array(gradient.length));
  return constraints.length > 0 ? correctedAt(first.step) : first;
}

/**
 * Damps the Hessian until the step is short enough: Nocedal and Wright (2006), "Numerical Optimization", section 4.3.
 * Unlike theirs, negative curvature counts as none, since across an active constraint it would damp the steps along it.
 */
function dampedStep(
  { gradient, curvature }: Subproblem,
  spaces: readonly HalfSpace[],
  radius: number,
): Solution {
  const { values, vectors } = curvature;
  const damped = (damping: number): Solution => {
    const timesInverse = (vector: Float64Array): Float64Array => {
      const product = new Float64Array(vector.length);
      for (let k = 0; k < vectors.length; k++)
        addScaled(product, dot(vectors[k], vector) / (Math.max(values[k], 0) + damping), vectors[k]);
      return product;
    };
    return quadraticStep(gradient, timesInverse, spaces);
  };
  let high = (2 * norm(gradient)) / radius || 1;
  let low = 1e-7 * high;
  let best = damped(low);
  if (norm(best.step) <= radius) return best;
  best = damped(high);
  for (let round = 0; round < BISECTIONS && norm(best.step) < 0.95 * radius; round++) {
    const middle = Math.sqrt(low * high);
    const found = damped(middle);
    if (norm(found.step) <= radius) [high, best] = [middle, found];
    else low = middle;
  }
  // Half-spaces that lie beyond the radius are approached as far as it allows.
  const fraction = Math.min(1, radius / norm(best.step));
  return { ...best, step: best.step.map((part) => fraction * part) };
}
