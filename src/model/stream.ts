import { InputError } from "../common/errors.js";
import type { Prediction } from "../tasks/task.js";
import { Answers } from "./answers.js";
import type { ModelData } from "./model-data.js";
import type { StreamOptions } from "./options.js";
import { withIds } from "./predict.js";

/** Answers rows as they arrive. It keeps only each unit's latest. A bad or late row goes to `onWarning`, and is left out. */
export class Stream<Detail extends Prediction = Prediction> {
  readonly #answers: Answers;

  constructor(data: ModelData, options?: StreamOptions) {
    this.#answers = new Answers(data, options);
  }

  /** The detail of the window that a row completes, or undefined until a window is full and between steps. */
  push(row: object): Detail | undefined {
    this.#answers.cases.add(row);
    let last: Prediction | undefined;
    for (const { details } of this.#answers.take()) last = details.at(-1);
    return last as Detail | undefined;
  }

  /** The details of all the windows that some rows complete, each with its unit's id. It is quicker than `push`. */
  pushAll(rows: Iterable<object>): (Detail & { id?: string })[] {
    if (typeof rows !== "object" || typeof rows?.[Symbol.iterator] !== "function")
      throw new InputError("pushAll takes an array of rows. For one row, call push.");
    return this.#each(rows, (row) => this.#answers.cases.add(row));
  }

  /**
   * Forgets a unit, or all of them, so that later rows start anew. It gives the details that waited for a later row,
   * as that of a summed period does.
   */
  end(id?: string | number): (Detail & { id?: string })[] {
    const { cases } = this.#answers;
    return this.#each(id === undefined ? cases.units() : [`${id}`], (one) => cases.finish(one));
  }

  #each<T>(items: Iterable<T>, use: (item: T) => void): (Detail & { id?: string })[] {
    const blocks: Prediction[][] = [];
    const take = (): void => {
      const isNamed = this.#answers.cases.reader.idName !== undefined;
      for (const { dataset, details } of this.#answers.take())
        blocks.push(isNamed ? withIds(details, dataset) : details);
    };
    for (const item of items) {
      use(item);
      if (this.#answers.cases.isFull) take();
    }
    take();
    return blocks.flat() as Detail[];
  }
}
