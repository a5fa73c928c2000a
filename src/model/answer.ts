import { type Dataset, subset } from "../data/dataset.js";
import type { PredictOptions, Predictor } from "../tasks/task.js";
import { guessesOf, type Task, taskKind } from "../tasks/tasks.js";
import type { ModelData } from "./model-data.js";
import { detailsOf } from "./predict.js";

/** What to ask of a model about some of a dataset's cases. */
export interface Question {
  kind: "predictions" | "details" | "guesses";
  predictor: Predictor<Task>;
  dataset: Dataset;
  options: PredictOptions;
}

export function answer({ kind, predictor, dataset, options }: Question, cases: Int32Array): unknown[] {
  if (kind === "guesses") return guessesOf(predictor, dataset, cases, options.level);
  const some = subset(dataset, cases);
  return kind === "details"
    ? detailsOf(predictor as ModelData, some, options)
    : taskKind(predictor.task.kind).predict(predictor, some, options);
}
