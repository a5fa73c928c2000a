import { yieldToEventLoop } from "../common/pauses.js";
import type { Label } from "../data/dataset.js";
import type { DataInput } from "../io/memory.js";
import type { Model } from "../model/model.js";
import type { ClassPrediction } from "../tasks/classify/task.js";
import { taskFitter, taskOf } from "../tasks/fitters.js";
import type { RegressionPrediction } from "../tasks/regress/task.js";
import type { TaskName } from "../tasks/tasks.js";
import { casesToTrainOn } from "./cases.js";
import type { TrainOptions } from "./options.js";
import { resolveOptions } from "./resolve.js";
import { type CrossValidation, Study } from "./study.js";

/** What a regression on such cases predicts. For a file it may be either. */
type QuantityOf<Input> = Input extends { targets: ArrayLike<infer Target> }
  ? NonNullable<Target> extends number
    ? number
    : NonNullable<Target> extends object
      ? number[]
      : number | number[]
  : number | number[];

/** The labels of such cases. */
type LabelOf<Input> = Input extends { targets: ArrayLike<infer Target> } ? Extract<Target, Label> : Label;

type WithHorizon = TrainOptions & { horizon: number | string };

/**
 * Fits a model to every case that has a target. Once `signal` aborts, it resolves with the best model so
 * far, marked `training.interrupted`, or rejects with the signal's reason if there is none yet.
 */
export function train(input: DataInput, options: WithHorizon): Promise<Model<"forecast">>;
export function train<Input extends DataInput>(
  input: Input,
  options: TrainOptions & { task: "regress"; window?: undefined },
): Promise<Model<"regress", RegressionPrediction<QuantityOf<Input>>>>;
export function train<Input extends DataInput>(
  input: Input,
  options: TrainOptions & { task: "classify"; window?: undefined },
): Promise<Model<"classify", ClassPrediction & { prediction: LabelOf<Input> }>>;
export function train<Name extends TaskName = TaskName>(
  input: DataInput,
  options?: TrainOptions & { task?: Name },
): Promise<Model<Name>>;
export async function train(input: DataInput, options: TrainOptions = {}): Promise<Model> {
  return (await studyOf(input, options)).train();
}

/**
 * Scores the model that `train` would fit, on cases held out from its scaling, choices and weights.
 * Repeated ids, groups and duplicate cases stay on one side, and a lone recording is split forward in time.
 */
export function crossValidate(input: DataInput, options: WithHorizon): Promise<CrossValidation<"forecast">>;
export function crossValidate<Name extends TaskName = TaskName>(
  input: DataInput,
  options?: TrainOptions & { task?: Name },
): Promise<CrossValidation<Name>>;
export async function crossValidate(input: DataInput, options: TrainOptions = {}): Promise<CrossValidation> {
  return (await studyOf(input, options, true)).crossValidate();
}

/** It copies cases in memory before its first pause, so the caller may then change them. */
export async function studyOf(
  input: DataInput,
  options: TrainOptions,
  allFolds: boolean = options.folds !== undefined,
): Promise<Study> {
  const specification = resolveOptions(options);
  const { task: named } = options;
  const dataset = await casesToTrainOn(input, { ...options });
  const task = taskOf(dataset, named);
  await yieldToEventLoop();
  const prepared = await taskFitter(task).prepare(dataset, specification);
  await yieldToEventLoop();
  return new Study(dataset, task, prepared, { allFolds });
}
