import { InputError, OptionError } from "../common/errors.js";
import { type Dataset, subset } from "../data/dataset.js";
import type { Warning } from "../data/misfit.js";
import { checkKnown } from "../data/windows/known.js";
import { CaseStream } from "../io/stream/case-stream.js";
import { range } from "../math/matrix.js";
import type { Prediction } from "../tasks/task.js";
import { taskKind } from "../tasks/tasks.js";
import type { ModelData } from "./model-data.js";
import type { StreamOptions } from "./options.js";
import { checkApplicable, detailsOf, misfitsOf } from "./predict.js";
import { checkOptions } from "./predict-options.js";
import { warn } from "./warnings.js";

/** The first case of a stream is checked for inputs that do not fit, and then one in this many. */
const CHECK_EVERY = 256;

interface Answered {
  dataset: Dataset;
  details: Prediction[];
}

/** A stream's cases and their predictions, for the library and the command alike. */
export class Answers {
  readonly cases: CaseStream;
  readonly options: StreamOptions;
  #untilCheck = 0;
  /** The keys of the misfits that have been reported, which a stream does once. */
  readonly #misfits = new Set<string>();

  constructor(
    readonly data: ModelData,
    given?: StreamOptions,
  ) {
    const { schema, task } = data;
    this.options = checkOptions("stream", given);
    checkApplicable(data, this.options);
    const history = taskKind(task.kind).history?.(task);
    this.cases = new CaseStream(schema, history, this.options, (warning) => this.#warn([warning]));
  }

  /** Predicts the cases that the rows have completed since the last call. */
  *take(): Generator<Answered> {
    for (const dataset of this.cases.take()) yield* this.#answered(dataset);
  }

  /** A task may refuse a case, such as one of numbers too large to add up. That must cost no other its answer. */
  #answered(dataset: Dataset): Answered[] {
    try {
      checkKnown(dataset, [0]);
      const details = detailsOf(this.data, dataset, this.options);
      this.#checkSome(dataset);
      return [{ dataset, details }];
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof OptionError) throw error;
      if (dataset.size > 1)
        return Array.from(range(0, dataset.size), (i) => this.#answered(subset(dataset, [i]))).flat();
      this.#warn([{ key: "refused", message: `Left a row unanswered. ${error.message}` }]);
      return [];
    }
  }

  #checkSome(dataset: Dataset): void {
    for (; this.#untilCheck < dataset.size; this.#untilCheck += CHECK_EVERY) {
      const misfits = misfitsOf(this.data, subset(dataset, [this.#untilCheck]));
      this.#warn(misfits.filter(({ key }) => !this.#misfits.has(key) && this.#misfits.add(key)));
    }
    this.#untilCheck -= dataset.size;
  }

  #warn(warnings: Warning[]): void {
    warn(warnings, this.data.schema, this.options.onWarning);
  }
}
