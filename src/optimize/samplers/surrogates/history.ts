import type { Random } from "../../../common/random.js";
import { clamp } from "../../../math/bounds.js";
import { type Box, coordinatesOf, scatter } from "../../box.js";
import type { Observation } from "../../observation.js";
import type { SearchSpace } from "../../space.js";

/** The finished trials, and the points that are under way or already chosen. */
export class History {
  readonly box: Box;
  /** The free coordinates, and which of them are choices. */
  readonly coordinates: number[];
  readonly isChoice: boolean[];

  constructor(
    private readonly space: SearchSpace,
    readonly trials: readonly Observation[],
    readonly pending: Float64Array[],
  ) {
    const { box } = space;
    this.box = box;
    this.coordinates = coordinatesOf(box);
    this.isChoice = this.coordinates.map((d) => box.lattices?.[d]?.kind === "choice");
  }

  isNew(point: Float64Array): boolean {
    const { lower, upper } = this.box;
    // A logarithm near 0 has more digits than the value that it stands for.
    const rounding = point.map((at, d) => 1e-15 * Math.max(Math.abs(at), Math.min(1, upper[d] - lower[d])));
    const differs = (other: Float64Array): boolean => {
      for (let d = 0; d < point.length; d++) if (Math.abs(point[d] - other[d]) > rounding[d]) return true;
      return false;
    };
    return (
      point.every(Number.isFinite) &&
      this.trials.every((trial) => differs(trial.point)) &&
      this.pending.every(differs)
    );
  }

  /** Makes a point pending, unless it has been tried. */
  claim(point: Float64Array): boolean {
    if (!this.isNew(point)) return false;
    this.pending.push(point);
    return true;
  }

  /** A point's free coordinates, each rescaled to [0, 1]. */
  unit(point: Float64Array): Float64Array {
    const { lower, upper } = this.box;
    const unit = new Float64Array(this.coordinates.length);
    for (let k = 0; k < unit.length; k++) {
      const d = this.coordinates[k];
      unit[k] = (point[d] - lower[d]) / (upper[d] - lower[d]);
    }
    return unit;
  }

  /** The squared distance between two points of the unit cube. */
  distance(a: Float64Array, b: Float64Array): number {
    let sum = 0;
    for (let k = 0; k < a.length; k++) sum += this.isChoice[k] && a[k] !== b[k] ? 1 : (a[k] - b[k]) ** 2;
    return sum;
  }

  randomPoint(random: Random): Float64Array {
    return this.snap(scatter(this.box.lower.slice(), this.box, random));
  }

  snap(point: Float64Array): Float64Array {
    return snap(point, this.space);
  }

  /** Whether a coordinate matters to the objective at a point. */
  isActive(point: Float64Array, d: number): boolean {
    const [low, high] = [this.box.lower, this.box.upper].map((ends) => this.snap(point.with(d, ends[d]))[d]);
    return low !== high;
  }
}

/** Moves a point, in place, into the box and onto its integers and choices. Inactive parameters go to their middles. */
export function snap(point: Float64Array, space: SearchSpace): Float64Array {
  const { lower, upper, lattices } = space.box;
  for (let d = 0; d < point.length; d++) {
    const inside = clamp(point[d], lower[d], upper[d]);
    point[d] = lattices?.[d]?.neighbour(inside, 0) ?? inside;
  }
  if (!space.conditional || !point.every(Number.isFinite)) return point;
  for (const [d, at] of space.encode(space.decode(point, 0), "point").entries())
    if (at === (lower[d] + upper[d]) / 2) point[d] = at;
  return point;
}

export function isSame(a: Float64Array, b: Float64Array): boolean {
  for (let d = 0; d < a.length; d++) if (a[d] !== b[d]) return false;
  return true;
}

/** At most `most` items of a sorted list: half from its head, and half evenly from the rest. */
export function thin<T>(sorted: T[], most: number): T[] {
  if (sorted.length <= most) return sorted;
  const head = most / 2;
  const stride = (sorted.length - head) / head;
  return Array.from(
    { length: most },
    (_, k) => sorted[k < head ? k : head + Math.floor((k - head) * stride)],
  );
}
