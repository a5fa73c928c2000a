import type { DataInput } from "../io/memory.js";
import type { Model } from "../model/model.js";
import { DetectorStudy } from "../tasks/novelty/fit.js";
import { casesToTrainOn } from "./cases.js";
import { settingsOf, type TrainOptions } from "./options.js";
import { type CrossValidation, Study } from "./study.js";

/**
 * Fits a model to every case that has a target. Once `signal` aborts, it resolves with the best model so
 * far, marked `training.interrupted`, or rejects with the signal's reason if there is none yet.
 */
export async function train(input: DataInput, options: TrainOptions = {}): Promise<Model> {
  return studyOf(input, options).train();
}

/**
 * Scores the model that `train` would fit, on cases held out from its scaling, choices and weights.
 * Repeated ids, groups and duplicate cases stay on one side, and a lone recording is split forward in time.
 */
export async function crossValidate(input: DataInput, options: TrainOptions = {}): Promise<CrossValidation> {
  return studyOf(input, options).crossValidate();
}

export function studyOf(input: DataInput, options: TrainOptions): Study | DetectorStudy {
  const settings = settingsOf(options);
  const dataset = casesToTrainOn(input, settings);
  return settings.task === "novelty" ? new DetectorStudy(dataset, settings) : new Study(dataset, settings);
}
