import { InputError } from "../common/errors.js";
import type { Label } from "../data/dataset.js";
import type { Schema } from "../data/schema.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import type { EvaluateOptions, Forecast, PredictOptions } from "../tasks/task.js";
import { type Evaluation, guessesOf, type PredictionOf, type TaskName, taskKind } from "../tasks/tasks.js";
import { scoringOf } from "./evaluate.js";
import { fromModelFile, type ModelFile, toModelFile } from "./file.js";
import type { ModelData, Training } from "./model-data.js";
import type { BatchOptions, StreamOptions } from "./options.js";
import { casesOf, detailsOf, withIds } from "./predict.js";
import { checkOptions } from "./predict-options.js";
import { type SlidingNeuron, slidingNeurons } from "./sliding-neurons.js";
import { Stream } from "./stream.js";
import { type ProcessNeuron, processNeurons } from "./weight-functions.js";

/**
 * A trained model. `JSON.stringify` saves it, and `loadModel` brings it back. `Detail` narrows the predictions of
 * its task, as `train` does where the type of the targets shows a number or an array.
 */
export class Model<Name extends TaskName = TaskName, Detail extends PredictionOf<Name> = PredictionOf<Name>> {
  readonly #training: Training;

  constructor(
    /** All that it has learned, as plain data. Never change it. */
    readonly data: ModelData,
    threads?: number,
  ) {
    this.#training = threads === undefined ? data.training : { ...data.training, threads };
  }

  get task(): Name {
    return this.data.task.kind as Name;
  }

  /** The inputs and target of training. Give it to `readDataset` to read a later file in the same way. */
  get schema(): Schema {
    return this.data.schema;
  }

  /** The classes, in the order of their probabilities. Empty for regression. */
  get labels(): Label[] {
    return [...(taskKind(this.task).labels?.(this.data.task) ?? [])];
  }

  /** The times at which a predicted curve is read by default. Empty for other targets. */
  get times(): number[] {
    return Array.from(taskKind(this.task).times?.(this.data.task) ?? []);
  }

  /** What the model is made of, in a few words. */
  get description(): string {
    return taskKind(this.task).describe(this.data);
  }

  get training(): Training {
    return this.#training;
  }

  /** A label, a number or an array for each case. */
  predict(input: DataInput, options?: Omit<BatchOptions, "level" | "quantiles">): Detail["prediction"][] {
    const checked = checkOptions("predict", options);
    return taskKind(this.task).predict(this.data, casesOf(this.data, input, checked), checked);
  }

  /** Each case's prediction with its class probabilities or its interval, and its novelty. `latest` adds its unit's `id`. */
  predictInDetail(input: DataInput, options?: BatchOptions): (Detail & { novelty: number; id?: string })[] {
    const checked = checkOptions("predictInDetail", options);
    const cases = casesOf(this.data, input, checked);
    const details = detailsOf(this.data, cases, checked) as (Detail & { novelty: number })[];
    return checked.latest ? withIds(details, cases) : details;
  }

  /** Answers the rows of a recording or a table one at a time, as `predictInDetail` answers them all. */
  stream(options?: StreamOptions): Stream<Detail & { novelty: number }> {
    return new Stream(this.data, options);
  }

  /** For a model trained with a horizon: what each unit of a recording does after its end. */
  forecast(input: DataInput, options?: Omit<PredictOptions, "times">): Forecast[] {
    const checked = checkOptions("forecast", options);
    const { forecast } = taskKind(this.task);
    if (!forecast) throw new InputError("Only a model that was trained with a horizon can forecast.");
    return forecast(conform(input, this.schema), (cases) => this.predictInDetail(cases, checked));
  }

  /** Scores the model on cases whose targets are known, beside a trivial baseline. */
  evaluate(input: DataInput, options?: EvaluateOptions): Evaluation<Name> {
    const { dataset, cases, level, scoresOf } = scoringOf(this.data, input, options);
    return scoresOf(guessesOf(this.data, dataset, cases, level)) as Evaluation<Name>;
  }

  /** The process neurons' learned weight functions w(t), in the user's units. Empty where there are none. */
  weightFunctions(options?: Pick<PredictOptions, "times">): ProcessNeuron[] {
    return processNeurons(this.data, checkOptions("weightFunctions", options).times);
  }

  /** The sliding neurons in the user's units, the most important first. Empty where there are none. */
  slidingNeurons(): SlidingNeuron[] {
    return slidingNeurons(this.data);
  }

  toJSON(): ModelFile {
    return toModelFile(this.data);
  }
}

/**
 * Opens a saved model from its text or its parsed JSON. Nothing in it is ever executed. Given a `task`, it refuses a
 * model of another, and the result has that task's types.
 */
export function loadModel<Name extends TaskName = TaskName>(
  source: string | object,
  task?: Name,
): Model<Name> {
  return new Model(fromModelFile(source, "The model", task));
}
