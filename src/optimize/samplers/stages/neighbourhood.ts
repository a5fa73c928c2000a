import { clamp } from "../../../math/bounds.js";
import type { Box } from "../../box.js";

/**
 * The size of each coordinate at a point: its magnitude or, if that is small, 1, and at most its range. Bounds are
 * often far wider than the region of interest, so first steps are fractions of this.
 */
export function scalesAt(point: Float64Array, { lower, upper }: Box): Float64Array {
  return point.map((at, d) => clamp(Math.abs(at), 1, upper[d] - lower[d]));
}

/** The part of a box within so many scales of a point. */
const WIDTH = 20;

/** The part of the box that a local search from a point takes its steps from. Integers and choices keep their range. */
export function neighbourhood(point: Float64Array, box: Box): Pick<Box, "lower" | "upper"> {
  const radii = scalesAt(point, box).map((scale, d) => (box.lattices?.[d] ? Infinity : WIDTH * scale));
  return {
    lower: box.lower.map((low, d) => Math.max(low, point[d] - radii[d])),
    upper: box.upper.map((high, d) => Math.min(high, point[d] + radii[d])),
  };
}

/** Whether a point lies on a side of a neighbourhood that is not a side of the box. */
export function isAtEdge(
  point: Float64Array,
  box: Box,
  { lower, upper }: Pick<Box, "lower" | "upper"> = box,
): boolean {
  return point.some(
    (at, d) => (at === lower[d] && at > box.lower[d]) || (at === upper[d] && at < box.upper[d]),
  );
}
