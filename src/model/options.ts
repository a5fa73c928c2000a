import type { RowOptions } from "../io/stream/options.js";
import type { PredictOptions } from "../tasks/task.js";

export interface BatchOptions extends PredictOptions {
  /** For a recording: only the last window of each unit. */
  latest?: boolean;
}

export interface StreamOptions extends PredictOptions, RowOptions {}

export interface ThreadOptions {
  /** The most threads to use. By default there is one for each core, up to 8. */
  threads?: number;
  /** Aborting it rejects the call with its reason. */
  signal?: AbortSignal;
}
