import { counted } from "../common/text.js";
import type { Dataset } from "../data/dataset.js";
import { countCopies } from "../data/groups.js";
import { schemaOf } from "../data/schema.js";
import { splitInWords } from "../data/splits.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import type { Model } from "../model/model.js";
import { onThreads } from "../model/threaded-model.js";
import { taskFitter } from "../tasks/fitters.js";
import type { EvaluateOptions } from "../tasks/task.js";
import { type Evaluation, taskKind } from "../tasks/tasks.js";
import { DeviceError } from "./device.js";
import type { TrainOptions } from "./options.js";
import { type CrossValidation, whyNoneHeldOut } from "./study.js";
import { studyOf } from "./train.js";

export interface ScoredModel {
  model: Model;
  /** Absent if no case could be held out, or if the signal aborted first. */
  evaluation?: Evaluation | CrossValidation;
  /** How the cases were held out, such as ", forward in time", or why none could be. */
  method: string;
  /** All that may make the score misleading, a sentence each. */
  warnings: string[];
}

/** Trains a model, and scores it on the `test` cases or else by cross-validation, which shares its refits. */
export async function trainAndScore(
  input: DataInput,
  { test, healthy, ...options }: TrainOptions & Pick<EvaluateOptions, "healthy"> & { test?: DataInput } = {},
): Promise<ScoredModel> {
  const study = await studyOf(input, options);
  const { dataset, canHoldOut } = study;
  const { threads, signal } = study.job.specification;
  const schema = test && schemaOf(dataset);
  const unseen = test && schema && conform(test, schema);
  // A fault in the test cases must not cost a finished model.
  if (unseen) taskKind(study.task).scorable(unseen, schema, { healthy });
  const model = await study.train({ willCrossValidate: !test });
  let evaluation: ScoredModel["evaluation"];
  try {
    options.signal?.throwIfAborted();
    if (test)
      evaluation = await onThreads(model, { threads, signal }).evaluate(test, { healthy, onWarning() {} });
    else if (canHoldOut) evaluation = await study.crossValidate();
  } catch (error) {
    if (error instanceof DeviceError) error.model = model;
    if (!options.signal?.aborted) throw error;
  }
  const howHeldOut = taskFitter(study.task).folds ? ", forward in time" : splitInWords(dataset);
  return {
    model,
    evaluation,
    method: canHoldOut ? howHeldOut : whyNoneHeldOut(dataset),
    warnings: [
      ...model.training.warnings,
      ...(evaluation?.warnings ?? []),
      ...overlapWarnings(dataset, unseen),
    ],
  };
}

function overlapWarnings(training: Dataset, test?: Dataset): string[] {
  const copies = test ? countCopies(test, training) : 0;
  if (!test || copies === 0) return [];
  return [
    `The training data also holds ${copies} of the ${counted(test.size, "test case")}, which flatters the score.`,
  ];
}
