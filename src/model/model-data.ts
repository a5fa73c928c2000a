import type { Schema } from "../data/schema.js";
import type { Residuals, Temperature } from "../ensemble/calibration.js";
import type { Member } from "../ensemble/member.js";
import type { Decoder } from "../features/targets/decoder.js";
import type { Novelty } from "../tasks/novelty/novelty.js";
import type { Detector } from "../tasks/novelty/task.js";

/** What turns outputs into predictions. */
export interface Readout {
  decoder: Decoder;
  /** For classes. */
  temperature?: Temperature;
  /** For numbers and curves, where cases could be held out. */
  residuals?: Residuals;
}

/** All that prediction needs, as plain data. */
export interface Predictor extends Readout {
  /** The inputs that the model was trained on. */
  schema: Schema;
  members: Member[];
  novelty: Novelty;
  detector?: Detector;
}

/** How a model came about. */
export interface Training {
  /** The number of cases trained on, and of those left out for having no target. */
  cases: number;
  skipped: number;
  seed: number;
  trainer: string;
  /** The loss after each iteration, for trainers that have iterations. */
  history: number[];
  /** Training was stopped by a signal, and these are the best weights found until then. */
  interrupted: boolean;
  /** Things about the data that may make a score misleading. */
  warnings: string[];
  /** It was trained by release 0.1.0, whose models hold some of their training cases. */
  holdsCases?: boolean;
}

export interface ModelData extends Predictor {
  training: Training;
}
