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
  const free: number[] = [];
  for (let d = 0; d < lower.length; d++) if (lower[d] < upper[d]) free.push(d);
  return free;
}

export function realCoordinates(box: Box): number[] {
  return freeCoordinates(box).filter((d) => !box.lattices?.[d]);
}

export function discreteCoordinates(box: Box): number[] {
  return freeCoordinates(box).filter((d) => box.lattices?.[d]);
}

/** The real and integer coordinates: those along which a slope means something. */
export function orderedCoordinates(box: Box): number[] {
  return freeCoordinates(box).filter((d) => box.lattices?.[d]?.ordered !== false);
}

/** Some coordinates of a box, each rescaled to [0, 1]. The others stay as they are in `base`. */
export class UnitCube {
  readonly size: number;
  /** The point of the cube that `write` writes. */
  readonly point: Float64Array;

  constructor(
    private readonly box: Box,
    private readonly coordinates: readonly number[],
    private readonly base: Float64Array,
  ) {
    this.size = coordinates.length;
    this.point = new Float64Array(this.size);
  }

  read(point: Float64Array): Float64Array {
    const { lower, upper } = this.box;
    return this.point.map((_, k) => {
      const d = this.coordinates[k];
      return (point[d] - lower[d]) / (upper[d] - lower[d]);
    });
  }

  /** Writes `point`, held within the walls, as one row of a batch. */
  write(rows: Float64Array, row: number): void {
    const { point, coordinates } = this;
    const { lower, upper } = this.box;
    const at = row * lower.length;
    if (this.size < lower.length) rows.set(this.base, at);
    for (let k = 0; k < point.length; k++) {
      const d = coordinates[k];
      const x = (1 - point[k]) * lower[d] + point[k] * upper[d];
      rows[at + d] = x > lower[d] && x < upper[d] ? x : clamp(x, lower[d], upper[d]);
    }
  }
}
