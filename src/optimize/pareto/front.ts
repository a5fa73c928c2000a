import type { Point } from "../evaluators/evaluator.js";
import { compareValues, spreadOut, type Values, weaklyDominates } from "./dominance.js";

/** A front that outgrows the first size is thinned to the second, so that time and checkpoints stay bounded. */
const MOST_POINTS = 10_000;
const THINNED_POINTS = 5000;

/** A feasible point that no other beats in one objective without being worse in another. */
export interface FrontPoint<X = Point> {
  x: X;
  values: number[];
}

/** Its values are as samplers take them. */
export interface FrontMember {
  x: Point;
  values: Values;
  trial: number;
}

/**
 * Adds a feasible trial to the front unless a member dominates it, and says whether the front advanced. Of equal points
 * the one with the lowest trial number stays, so that the order of finishing is irrelevant.
 */
export function addToFront(
  front: FrontMember[],
  values: Values,
  trial: number,
  pointOf: () => Point,
): boolean {
  const rival = front.findLastIndex((member) => weaklyDominates(member.values, values));
  if (rival >= 0) {
    if (trial < front[rival].trial && compareValues(front[rival].values, values) === 0)
      front[rival] = { x: pointOf(), values, trial };
    return false;
  }
  let kept = 0;
  for (const member of front) if (!weaklyDominates(values, member.values)) front[kept++] = member;
  front.length = kept;
  front.push({ x: pointOf(), values, trial });
  return true;
}

/** In the order of the first objective. */
export function sortedFront(front: readonly FrontMember[]): FrontMember[] {
  return front.toSorted((a, b) => compareValues(a.values, b.values));
}

export function thinnedFront(front: FrontMember[]): FrontMember[] {
  return front.length > MOST_POINTS ? spreadOut(sortedFront(front), THINNED_POINTS) : front;
}
