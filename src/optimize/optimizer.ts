import { InputError } from "../common/errors.js";
import { parseOptions } from "../common/options.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Point } from "./evaluators/evaluator.js";
import { type Cost, outcomeOf } from "./evaluators/outcome.js";
import { optimizerSchema } from "./option-schemas.js";
import type { OptimizerOptions } from "./options.js";
import type { FrontPoint } from "./pareto/front.js";
import { Search } from "./search.js";
import type { Bounds, PointOf, Space } from "./space.js";
import type { Best } from "./trial-log.js";

/** A search whose loop the caller owns. */
export class Optimizer<X = number[]> {
  readonly #search: Search;

  constructor(search: Search) {
    this.#search = search;
  }

  /** The best point so far; undefined until an evaluation succeeds. */
  get best(): Best<X> | undefined {
    return this.#search.log.best as Best<X> | undefined;
  }

  /** The Pareto front so far, of a search with several objectives. */
  get front(): FrontPoint<X>[] | undefined {
    return this.#search.log.front as FrontPoint<X>[] | undefined;
  }

  get evaluations(): number {
    return this.#search.log.state.evaluations;
  }

  get failures(): number {
    return this.#search.log.state.failures;
  }

  get iterations(): number {
    return this.#search.log.state.iterations;
  }

  get seed(): number {
    return this.#search.plan.seed;
  }

  /**
   * The points that await a cost: the same ones until `tell`. A swarm gives one per particle, in
   * order. The quantum swarm gives every particle's cosine point, then every sine point.
   */
  ask(): X[] {
    return this.#search.pending().map((trial) => this.#search.log.userPoint(trial) as X);
  }

  /** Takes one cost for each point of `ask`, in order. NaN stands for a failure. */
  tell(costs: ArrayLike<Cost>): void {
    const trials = this.#search.pending();
    if (costs?.length !== trials.length) {
      throw new InputError(
        `tell() needs one cost for each of the ${trials.length} points, not ${costs?.length}.`,
      );
    }
    if (Array.from(costs).some((cost) => cost instanceof Promise)) {
      throw new InputError("tell() was given promises. Await them first, with Promise.all.");
    }
    // All are read first, so that a refused result leaves the whole batch to be told again.
    const outcomes = Array.from(costs, outcomeOf);
    for (const [index, trial] of trials.entries()) this.#search.finish(trial, outcomes[index]);
    this.#search.advance();
  }

  toJSON(): Checkpoint {
    return this.#search.checkpoint();
  }
}

export function createOptimizer<const S extends Space>(
  options: OptimizerOptions<PointOf<S>> & { space: S },
): Optimizer<PointOf<S>>;
export function createOptimizer(
  options: OptimizerOptions<number[]> & { bounds: Bounds },
): Optimizer<number[]>;
export function createOptimizer(options: unknown): Optimizer<unknown> {
  return new Optimizer(new Search(parseOptions(optimizerSchema, options)));
}

/** Goes on from a checkpoint or its JSON text. JSON holds no functions, so give those again in `options`. */
export function restoreOptimizer<X extends Point = number[]>(
  checkpoint: Checkpoint | string,
  options: OptimizerOptions<X> = {},
): Optimizer<X> {
  return new Optimizer(new Search(parseOptions(optimizerSchema, options), checkpoint ?? null));
}
