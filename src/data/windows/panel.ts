// A recording as forecasters see it: whole series, in rows that are taken to be evenly spaced.
import type { Readings } from "../../math/interpolation.js";
import type { Column } from "../column.js";

/** One unit. NaN is a gap. */
export interface Series {
  /** For each target, its value in each row. They end with the unit's last row that has a value of any target. */
  targets: Float64Array[];
  /** The inputs that are not known in advance, in the same rows. */
  past: Float64Array[];
  /** The inputs that are known in advance, in those rows and in the horizon after them. */
  known: Float64Array[];
  /** Where the times are dates: the wall clock at those rows and in the horizon, in seconds since 1970. */
  clock?: Float64Array;
  /** Where the rows only sample readings that came at any time: each target's own, at times like the windows' ends. */
  readings?: Readings[];
}

export interface Panel {
  series: Series[];
  /** The names of each series' arrays. */
  targets: string[];
  past: string[];
  known: string[];
  /** What stays the same within a unit, with one value for each series. */
  columns: Column[];
  /** In rows. */
  horizon: number;
}
