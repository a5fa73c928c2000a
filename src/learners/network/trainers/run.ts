import type { Watch } from "../../../common/progress.js";
import type { TrainerOptions } from "./options.js";

export interface RunOptions extends TrainerOptions, Watch {
  seed: number;
  /** The most threads to use. The result does not depend on it. */
  threads?: number;
}

export type StopReason = "target" | "maxEvaluations" | "maxIterations" | "stall" | "signal";

/** The best loss after each iteration, and the evaluations spent by then. */
export interface History {
  evaluations: number[];
  loss: number[];
}

export interface Trained {
  trainer: string;
  weights: Float32Array;
  loss: number;
  history: History;
  iterations: number;
  evaluations: number;
  stopReason: StopReason;
}

/** A longer history keeps every second entry, then every fourth, so that memory does not grow. */
const LONGEST_HISTORY = 10_000;

/** What every trainer keeps track of: the best weights, the history, and when to stop. */
export class Run {
  loss = Number.POSITIVE_INFINITY;
  readonly best: Float64Array;
  readonly maxIterations: number;
  readonly maxEvaluations: number;
  #iterations = 0;
  #evaluations = 0;
  #history: History = { evaluations: [], loss: [] };
  #historyStep = 1;

  /** `usualIterations` applies only if the options set no limit of either kind. */
  constructor(
    readonly trainer: string,
    weightCount: number,
    readonly options: RunOptions,
    usualIterations: number,
  ) {
    this.best = new Float64Array(weightCount);
    this.maxEvaluations = options.maxEvaluations ?? Number.POSITIVE_INFINITY;
    this.maxIterations = options.iterations ?? options.maxEvaluations ?? usualIterations;
  }

  get evaluationsLeft(): number {
    return this.maxEvaluations - this.#evaluations;
  }

  /** Keeps a copy of `weights` if they are the best so far. */
  offer(weights: Float64Array, loss: number): void {
    if (!(loss < this.loss)) return;
    this.loss = loss;
    this.best.set(weights);
  }

  /** Ends an iteration that took `evaluations`, and gives the result if the run is over. */
  finishIteration(evaluations: number, stalled = false): Trained | undefined {
    this.#evaluations += evaluations;
    this.#iterations++;
    if (this.#history.loss.length === LONGEST_HISTORY) this.#thinHistory();
    this.options.onProgress?.({
      stage: `training by ${this.trainer}`,
      fraction: Math.max(this.#iterations / this.maxIterations, this.#evaluations / this.maxEvaluations),
      loss: this.loss,
    });
    const stopReason = this.#stopReason() ?? (stalled ? "stall" : undefined);
    if (stopReason || this.#iterations % this.#historyStep === 0) this.#record();
    return (
      stopReason && {
        trainer: this.trainer,
        weights: new Float32Array(this.best),
        loss: this.loss,
        history: this.#history,
        iterations: this.#iterations,
        evaluations: this.#evaluations,
        stopReason,
      }
    );
  }

  #stopReason(): StopReason | undefined {
    const { targetLoss = Number.NEGATIVE_INFINITY, signal } = this.options;
    if (this.loss <= targetLoss) return "target";
    if (this.#evaluations >= this.maxEvaluations) return "maxEvaluations";
    if (this.#iterations >= this.maxIterations) return "maxIterations";
    return signal?.aborted ? "signal" : undefined;
  }

  #record(): void {
    // A model file is JSON, which cannot hold the Infinity of a run that has no loss yet.
    if (!Number.isFinite(this.loss)) return;
    this.#history.evaluations.push(this.#evaluations);
    this.#history.loss.push(this.loss);
  }

  #thinHistory(): void {
    const { evaluations, loss } = this.#history;
    const kept = (_: number, i: number): boolean => i % 2 === 1;
    this.#history = { evaluations: evaluations.filter(kept), loss: loss.filter(kept) };
    this.#historyStep *= 2;
  }
}
