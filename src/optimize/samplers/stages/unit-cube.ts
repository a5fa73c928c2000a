import { clamp } from "../../../math/bounds.js";
import type { Box } from "../../box.js";

/** Some coordinates of a box, each rescaled to [0, 1]. The others stay as they are in `base`. */
export class UnitCube {
  readonly size: number;

  constructor(
    private readonly box: Box,
    private readonly coordinates: readonly number[],
    private readonly base: Float64Array,
  ) {
    this.size = coordinates.length;
  }

  read(point: Float64Array): Float64Array {
    const { lower, upper } = this.box;
    return new Float64Array(this.coordinates.map((d) => (point[d] - lower[d]) / (upper[d] - lower[d])));
  }

  /** Room for a batch, with the coordinates outside the cube filled in. */
  batch(count: number): Float64Array {
    const rows = new Float64Array(count * this.base.length);
    if (this.size < this.base.length)
      for (let row = 0; row < count; row++) rows.set(this.base, row * this.base.length);
    return rows;
  }

  /** Sets the cube's k-th coordinate in the first `count` rows of a batch, clamped to the bounds. */
  write(rows: Float64Array, k: number, units: Float64Array, count: number): void {
    const d = this.coordinates[k];
    const lower = this.box.lower[d];
    const upper = this.box.upper[d];
    const dimensions = this.base.length;
    for (let row = 0; row < count; row++) {
      const x = (1 - units[row]) * lower + units[row] * upper;
      const at = row * dimensions + d;
      rows[at] = x;
      if (x < lower || x > upper) rows[at] = clamp(x, lower, upper);
    }
  }
}
