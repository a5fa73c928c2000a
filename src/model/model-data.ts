import type { Schema } from "../data/schema.js";
import type { Predictor } from "../tasks/task.js";
import type { Task } from "../tasks/tasks.js";

/** How a model came about. */
export interface Training {
  /** The number of cases trained on, and of those left out for having no target. */
  cases: number;
  skipped: number;
  seed: number;
  trainer: string;
  /** With `device: "gpu"`, the adapter that ran. A software adapter's name ends in "(software)". */
  adapter?: string;
  /** The loss after each iteration, for trainers that have iterations. */
  history: number[];
  /** Training was stopped by a signal, and these are the best weights found until then. */
  interrupted: boolean;
  /** Things about the data that may make a score misleading. */
  warnings: string[];
  /** The threads that did some of the work. A file does not store it, and so is the same for any number. */
  threads?: number;
  /** It was trained by release 0.1.0, whose models hold some of their training cases. */
  holdsCases?: boolean;
}

export interface ModelData extends Required<Predictor<Task>> {
  /** The inputs that the model was trained on. */
  schema: Schema;
  training: Training;
}
