import type { RowOptions } from "../io/stream/options.js";
import type { PredictOptions } from "../tasks/task.js";

export interface BatchOptions extends PredictOptions {
  /** For a recording: only the last window of each unit. */
  latest?: boolean;
}

export interface StreamOptions extends PredictOptions, RowOptions {}
