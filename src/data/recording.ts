import type { Channel, Dataset, Label } from "./dataset.js";

/** A long recording, which must be cut into windows before a model can learn from it. */
export interface Recording {
  /**
   * One case for each unit, with a target only if that holds for the whole unit. Channels hold the whole
   * recording, with NaN for gaps. Columns are what stays the same within a unit.
   */
  units: Dataset;
  /** The target at every time, one channel for each target column. They are not among the units' channels. */
  targets: Channel[];
  /** Present if the target is classes: its readings are then positions in this list. */
  classes?: Label[];
  /** Present if the times are dates: each unit's start in seconds since 1970. Its times are seconds since then. */
  starts?: Float64Array;
}
