import type { Random } from "../common/random.js";

/** A coordinate that is rounded to an integer, or to a choice, before it is evaluated. */
export interface Lattice {
  /** Neighbouring integers are alike; neighbouring choices need not be. */
  kind: "integer" | "choice";
  /** The coordinate of the value that lies `steps` values on, or of the last one. */
  neighbour(coordinate: number, steps: number): number;
}

/** The region that a sampler searches. Lower may equal upper. */
export interface Box {
  lower: Float64Array;
  upper: Float64Array;
  /** Per coordinate; absent for real ones. */
  lattices?: readonly (Lattice | undefined)[];
}

/** Fills `rows` with uniform random points of the box. */
export function scatter(rows: Float64Array, { lower, upper }: Box, random: Random): Float64Array {
  for (let at = 0; at < rows.length; at += lower.length) {
    for (let d = 0; d < lower.length; d++) {
      rows[at + d] = Math.min(lower[d] + random.uniform() * (upper[d] - lower[d]), upper[d]);
    }
  }
  return rows;
}

/** The coordinates that have room to move: all of them, or those of the given kinds. */
export function coordinatesOf(
  { lower, upper, lattices }: Box,
  ...kinds: ("real" | Lattice["kind"])[]
): number[] {
  const found: number[] = [];
  for (let d = 0; d < lower.length; d++) {
    if (lower[d] < upper[d] && (kinds.length === 0 || kinds.includes(lattices?.[d]?.kind ?? "real")))
      found.push(d);
  }
  return found;
}

/** One or more points as the rows of a batch. */
export function joinRows(points: readonly Float64Array[]): Float64Array {
  const rows = new Float64Array(points.length * points[0].length);
  for (const [row, point] of points.entries()) rows.set(point, row * point.length);
  return rows;
}
