import { type Dataset, type Label, subset } from "../data/dataset.js";
import { findMisfits } from "../data/misfit.js";
import type { Task } from "../data/targets.js";
import { thinned } from "../data/windows/select.js";
import { isForecast } from "../data/windows/windowing.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import { type Forecast, forecast } from "../tasks/forecast/task.js";
import {
  conditionsOf,
  type Evaluation,
  guessesOf,
  scorableCases,
  score,
  scoreDetections,
} from "../tasks/scoring.js";
import { fromModelFile, type ModelFile, toModelFile } from "./file.js";
import type { ModelData, Training } from "./model-data.js";
import {
  detailsOf,
  outputsOf,
  type Prediction,
  type PredictOptions,
  predict,
  predictInDetail,
  type Value,
} from "./predict.js";
import { checkOptions } from "./predict-options.js";
import { type SlidingNeuron, slidingNeurons } from "./sliding-neurons.js";
import { warn } from "./warnings.js";
import { type ProcessNeuron, processNeurons } from "./weight-functions.js";

/** A trained model. `JSON.stringify` saves it, and `loadModel` brings it back. */
export class Model {
  constructor(
    /** Encoders, weights and decoder, as plain data. Never change it. */
    readonly data: ModelData,
  ) {}

  get task(): Task {
    if (this.data.detector) return "novelty";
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
    const { members, detector } = this.data;
    if (detector)
      return `fault detector for a false-alarm rate of ${Number((100 * detector.falseAlarmRate).toPrecision(6))}%`;
    if (members[0].share === 0) return "persistence, since no model clearly beat the last value";
    if (members.length === 1) return members[0].name;
    return members.map(({ name, share }) => `${name} (${Math.round(100 * share)}%)`).join(" + ");
  }

  get training(): Training {
    return this.data.training;
  }

  /** A label, a number or an array for each case. */
  predict(input: DataInput, options?: Omit<PredictOptions, "level">): Value[] {
    return predict(this.data, input, checkOptions("predict", options));
  }

  /** Each case's prediction with its class probabilities or its interval, and its novelty. */
  predictInDetail(input: DataInput, options?: PredictOptions): Prediction[] {
    return predictInDetail(this.data, input, checkOptions("predictInDetail", options));
  }

  /** For a model trained with a horizon: what each unit of a recording does after its end. */
  forecast(input: DataInput, options?: Omit<PredictOptions, "times">): Forecast[] {
    return forecast(this.data, input, checkOptions("forecast", options));
  }

  /** Scores the model on cases whose targets are known, beside a trivial baseline. */
  evaluate(input: DataInput, options?: Omit<PredictOptions, "times">): Evaluation {
    const { level, onWarning } = checkOptions("evaluate", options);
    const { schema } = this.data;
    const dataset = conform(input, schema);
    const scores = this.#score(dataset, level);
    const misfits = findMisfits(dataset, schema);
    warn([...misfits, ...scores.warnings.map((message) => ({ key: "targets", message }))], schema, onWarning);
    return { ...scores, warnings: [...misfits.map(({ message }) => message), ...scores.warnings] };
  }

  #score(dataset: Dataset, level?: number): Evaluation {
    const { detector } = this.data;
    if (detector) {
      const conditions = conditionsOf(detector, dataset);
      const scored = detailsOf(this.data, dataset, {}).flatMap((detail, index) => {
        const actual = conditions[index];
        return actual === null ? [] : [{ index, actual, ...detail }];
      });
      return scoreDetections(detector, scored, dataset.size - scored.length);
    }
    const all = scorableCases(dataset, this.data.schema);
    const cases = isForecast(dataset) ? thinned(dataset, all) : all;
    const outputs = outputsOf(this.data.members, subset(dataset, cases));
    return score(this.data.decoder, dataset, guessesOf(this.data, outputs, cases, level));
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

/** Opens a saved model from its text or its parsed JSON. Nothing in it is ever executed. */
export function loadModel(source: string | object): Model {
  return new Model(fromModelFile(source, "The model"));
}
