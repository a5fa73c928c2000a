import type { Progress } from "../common/progress.js";
import type { WindowOptions } from "../data/windows/windowing.js";
import type { NetworkOptions } from "../tasks/specification.js";
import type { TaskName } from "../tasks/tasks.js";

export const MODELS = ["auto", "process", "sliding", "feedforward", "trees"] as const;
export const DEVICES = ["cpu", "gpu"] as const;

/** An option of `NetworkOptions`, other than a budget or costs, asks for one network in place of the default model. */
export interface TrainOptions extends WindowOptions, NetworkOptions {
  /** By default, what the target and the horizon call for. */
  task?: TaskName;
  /** With a window or a horizon: the channel to predict, or several. */
  target?: string | readonly string[];
  /** For the task novelty: the fraction of healthy cases that may be called novel, 0.05 by default. */
  falseAlarmRate?: number;
  /** The default, auto, is an ensemble chosen on held-out cases. */
  model?: (typeof MODELS)[number];
  /** A compact model of at most this many sliding neurons. */
  neurons?: number;
  /** The folds of cross-validation: 5 by default. */
  folds?: number;
  /** False saves the refits from which a network learns its probabilities and intervals. */
  calibrate?: boolean;
  /** The same seed gives the same model, on any number of threads. By default a fresh one, which the model records. */
  seed?: number;
  /** The most threads to use: by default one for each core, up to 8. */
  threads?: number;
  /** Where a swarm finds a network's losses: cpu by default. If the GPU is absent or fails, training rejects with a `DeviceError`. */
  device?: (typeof DEVICES)[number];
  /** Once it aborts, training gives the best model so far. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
