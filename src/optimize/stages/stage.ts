import { type Box, clamp, type Scored, type Search } from "../search.js";

/** A search that comes to an end of its own, after which it must not be asked again. */
export interface Stage extends Search {
  readonly state: { done: boolean };
}

/** Whether `cost` trails the best point of earlier stages by more than this stage still stands to gain. */
export function isHopeless(cost: number, gainInSight: number, rival?: Scored): boolean {
  return rival?.violation === 0 && cost - rival.cost > gainInSight;
}

/** The coordinates that have room to move. */
export function freeCoordinates({ lower, upper }: Box): number[] {
  return [...lower.keys()].filter((d) => lower[d] < upper[d]);
}

export function realCoordinates(box: Box): number[] {
  return freeCoordinates(box).filter((d) => !box.lattices?.[d]);
}

/** The real and integer coordinates: those along which a slope means something. */
export function orderedCoordinates(box: Box): number[] {
  return freeCoordinates(box).filter((d) => box.lattices?.[d]?.ordered !== false);
}

/** Some coordinates of a box, each rescaled to [0, 1]. The others stay as they are in `base`. */
export class UnitCube {
  readonly size: number;

  constructor(
    private readonly box: Box,
    readonly coordinates: readonly number[],
    private readonly base: Float64Array,
  ) {
    this.size = coordinates.length;
  }

  read(point: Float64Array): Float64Array {
    const { lower, upper } = this.box;
    return Float64Array.from(this.coordinates, (d) => (point[d] - lower[d]) / (upper[d] - lower[d]));
  }

  /** Writes a point of the cube as one row of a batch. */
  write(unit: Float64Array, rows: Float64Array, row: number): void {
    const { lower, upper } = this.box;
    const at = row * lower.length;
    if (this.size < lower.length) rows.set(this.base, at);
    for (let k = 0; k < this.size; k++) {
      const d = this.coordinates[k];
      rows[at + d] = clamp((1 - unit[k]) * lower[d] + unit[k] * upper[d], lower[d], upper[d]);
    }
  }

  /** A new batch of the given points of the cube. */
  batch(units: readonly Float64Array[]): Float64Array {
    const rows = new Float64Array(units.length * this.base.length);
    for (const [row, unit] of units.entries()) this.write(unit, rows, row);
    return rows;
  }
}
