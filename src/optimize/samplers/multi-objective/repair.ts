// Gradient-based repair of a point that misses its constraints: Chootinan and Chen (2006). The gradients cost no
// evaluations here, as they are fitted to recent points.
import { clamp } from "../../../math/bounds.js";
import { addOuterProduct, factorizeInto, solve } from "../../../math/cholesky.js";
import { dot } from "../../../math/statistics.js";
import { type Box, coordinatesOf } from "../../box.js";
import type { Observation } from "../../observation.js";
import { addScaled, norm } from "../local/algebra.js";
import { type HalfSpace, quadraticStep } from "../local/quadratic-step.js";

/** Beyond so many real coordinates the fit takes too long. */
const MOST_COORDINATES = 100;
/** The fit takes two points for each coordinate, and these. */
const SPARE_POINTS = 6;
const RIDGE = 1e-3;
/** A repair aims inside an inequality by this fraction of its violation, to allow for curvature. */
const MARGIN = 0.1;

export type Measured = Pick<Observation, "point" | "limits">;

/** How many recent points the gradients are fitted among. */
export function memoryFor(box: Box): number {
  const count = coordinatesOf(box, "real").length;
  return count > MOST_COORDINATES ? 0 : 100 + 2 * count;
}

/** The nearest point that meets the linearised constraints, if they show one. The last limits are pairs, one for each equality. */
export function repaired(
  from: Measured,
  equalities: number,
  recent: readonly Measured[],
  box: Box,
): Float64Array | undefined {
  const { point, limits } = from;
  const reals = coordinatesOf(box, "real");
  const ranges = reals.map((d) => box.upper[d] - box.lower[d]);
  const gradients = gradientsAt(from, recent, (other) =>
    Float64Array.from(reals, (d, j) => (other[d] - point[d]) / ranges[j]),
  );
  if (!gradients) return undefined;
  const firstPair = limits.length - 2 * equalities;
  const spaces = gradients.flatMap((gradient, k): HalfSpace[] => {
    const other = firstPair + ((k - firstPair) ^ 1);
    const value =
      k < firstPair ? limits[k] + MARGIN * Math.max(0, limits[k]) : (limits[k] - limits[other]) / 2;
    const length = norm(gradient);
    return length > 0 ? [{ normal: gradient.map((slope) => slope / length), value: value / length }] : [];
  });
  const zero = new Float64Array(reals.length);
  for (const [j, d] of reals.entries()) {
    spaces.push({ normal: zero.with(j, 1), value: (point[d] - box.upper[d]) / ranges[j] });
    spaces.push({ normal: zero.with(j, -1), value: (box.lower[d] - point[d]) / ranges[j] });
  }
  const { step } = quadraticStep(zero, (vector) => vector.slice(), spaces);
  const moved = point.slice();
  for (const [j, d] of reals.entries())
    moved[d] = clamp(point[d] + step[j] * ranges[j], box.lower[d], box.upper[d]);
  return step.every(Number.isFinite) && moved.some((x, d) => x !== point[d]) ? moved : undefined;
}

/** Least-squares slopes towards the nearest points. Broyden's update makes the nearest exact, so repeated repairs are secant steps. */
function gradientsAt(
  { limits }: Measured,
  recent: readonly Measured[],
  offsetOf: (point: Float64Array) => Float64Array,
): Float64Array[] | undefined {
  const others = recent
    .filter((other) => other.limits.length === limits.length)
    .map((other) => {
      const offset = offsetOf(other.point);
      const distance = norm(offset);
      return {
        distance,
        direction: offset.map((x) => x / distance),
        slopes: other.limits.map((g, k) => (g - limits[k]) / distance),
      };
    })
    .filter(({ distance }) => distance > 0)
    .sort((a, b) => a.distance - b.distance);
  if (others.length === 0) return undefined;
  const size = others[0].direction.length;
  const nearest = others.slice(0, 2 * size + SPARE_POINTS);
  const matrix = new Float64Array(size * size);
  for (let j = 0; j < size; j++) matrix[j * size + j] = RIDGE;
  for (const { direction } of nearest) addOuterProduct(matrix, direction, 1);
  if (!factorizeInto(matrix, size, matrix)) return undefined;
  return limits.map((_, k) => {
    const gradient = new Float64Array(size);
    for (const { direction, slopes } of nearest) addScaled(gradient, slopes[k], direction);
    solve(matrix, gradient);
    addScaled(gradient, nearest[0].slopes[k] - dot(gradient, nearest[0].direction), nearest[0].direction);
    return gradient;
  });
}
