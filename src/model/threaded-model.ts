import * as v from "valibot";
import { parseOptions, wholeNumber } from "../common/options.js";
import type { DataInput } from "../io/memory.js";
import { range } from "../math/matrix.js";
import type { Evaluation, PredictionOf, TaskName } from "../tasks/tasks.js";
import { scoringOf } from "./evaluate.js";
import type { Model } from "./model.js";
import { answerOnThreads, detailsOnThreads, guessesOnThreads } from "./on-threads.js";
import type { ThreadOptions } from "./options.js";
import { casesOf, withIds } from "./predict.js";
import { checkOptions } from "./predict-options.js";

/** A model's methods for many cases, each with a promise of the same result. */
export type ThreadedModel<Own extends Record<Method, (...args: never[]) => unknown> = Model> = {
  [Name in Method]: (...args: Parameters<Own[Name]>) => Promise<ReturnType<Own[Name]>>;
};

type Method = "predict" | "predictInDetail" | "evaluate";

const OPTIONS = v.strictObject({
  threads: v.optional(wholeNumber(1, 1024)),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
});

/** Predicts and evaluates on several threads, where the cases are enough to gain, and keeps the event loop alive. */
export function onThreads<Name extends TaskName, Detail extends PredictionOf<Name>>(
  model: Model<Name, Detail>,
  options?: ThreadOptions,
): ThreadedModel<Model<Name, Detail>>;
export function onThreads(
  { data }: Model,
  given: ThreadOptions = {},
): Record<Method, (input: DataInput, options?: object) => Promise<unknown>> {
  const threads = parseOptions(OPTIONS, given);
  return {
    async predict(input, own) {
      const options = checkOptions("predict", own);
      const dataset = casesOf(data, input, options);
      return answerOnThreads(
        { kind: "predictions", predictor: data, dataset, options },
        range(0, dataset.size),
        threads,
      );
    },
    async predictInDetail(input, own) {
      const options = checkOptions("predictInDetail", own);
      const dataset = casesOf(data, input, options);
      const details = await detailsOnThreads(data, dataset, range(0, dataset.size), options, threads);
      return options.latest ? withIds(details, dataset) : details;
    },
    async evaluate(input, own): Promise<Evaluation> {
      const { dataset, cases, level, scoresOf } = scoringOf(data, input, own);
      return scoresOf(await guessesOnThreads(data, dataset, cases, { level }, threads));
    },
  };
}
