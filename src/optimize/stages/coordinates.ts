import { type Box, clamp, type Lattice } from "../search.js";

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
