import { conform } from "../data/conform.js";
import { type Label, subset } from "../data/dataset.js";
import type { DataInput } from "../data/memory.js";
import type { Task } from "../data/targets.js";
import { type Evaluation, guessesOf, scorableCases, score } from "./evaluation.js";
import { fromModelFile, type ModelFile, toModelFile } from "./file.js";
import type { ModelData, Training } from "./model-data.js";
import {
  outputsOf,
  type Prediction,
  type PredictOptions,
  predict,
  predictInDetail,
  type Value,
} from "./predict.js";
import { type ProcessNeuron, processNeurons } from "./weight-functions.js";

/** A trained model. `JSON.stringify` saves it, and `loadModel` brings it back. */
export class Model {
  constructor(
    /** Encoders, weights and decoder, as plain data. Never change it. */
    readonly data: ModelData,
  ) {}

  get task(): Task {
    return this.data.decoder.kind === "classes" ? "classify" : "regress";
  }

  /** The classes, in the order of their probabilities. Empty for regression. */
  get labels(): Label[] {
    return this.data.decoder.kind === "classes" ? [...this.data.decoder.labels] : [];
  }

  /** The times at which a predicted curve is read by default. Empty for other targets. */
  get times(): number[] {
    return this.data.decoder.kind === "curve" ? Array.from(this.data.decoder.times) : [];
  }

  /** What the model is made of, in a few words. */
  get description(): string {
    const { members } = this.data;
    if (members.length === 1) return members[0].name;
    return members.map(({ name, share }) => `${name} (${Math.round(100 * share)}%)`).join(" + ");
  }

  get training(): Training {
    return this.data.training;
  }

  /** A label, a number or an array for each case. */
  predict(input: DataInput, options: Pick<PredictOptions, "times"> = {}): Value[] {
    return predict(this.data, input, options);
  }

  /** Each case's prediction with its class probabilities, or its prediction interval. */
  predictInDetail(input: DataInput, options: PredictOptions = {}): Prediction[] {
    return predictInDetail(this.data, input, options);
  }

  /** Scores the model on cases whose targets are known, beside a trivial baseline. */
  evaluate(input: DataInput, { level }: Pick<PredictOptions, "level"> = {}): Evaluation {
    const dataset = conform(input, this.data.schema);
    const cases = scorableCases(dataset, this.data.schema);
    const outputs = outputsOf(this.data.members, subset(dataset, cases));
    return score(this.data.decoder, dataset, guessesOf(this.data, outputs, cases, level));
  }

  /** The process neurons' learned weight functions w(t), in the user's units. Empty where there are none. */
  weightFunctions({ times }: Pick<PredictOptions, "times"> = {}): ProcessNeuron[] {
    return processNeurons(this.data, times);
  }

  toJSON(): ModelFile {
    return toModelFile(this.data);
  }
}

/** Opens a saved model from its text or its parsed JSON. Nothing in it is ever executed. */
export function loadModel(source: string | object): Model {
  return new Model(fromModelFile(source, "The model"));
}
