import type { Watch } from "../../../common/progress.js";
import type { GpuSession } from "../../../kernels/gpu/session.js";
import { type Budgeted, fractionSpent, runLoop, type StopReason } from "../../../optimize/stopping.js";
import type { TrainerOptions } from "./options.js";

export interface RunOptions extends TrainerOptions, Watch {
  seed: number;
  /** The most threads to use. The result does not depend on it. */
  threads?: number;
  /** Where a swarm's losses are found, if not on the processor. The loss must not be a function. */
  gpu?: GpuSession;
}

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
  /** The GPU adapter that found the losses. */
  adapter?: string;
}

/** A longer history keeps every second entry, then every fourth, so that memory does not grow. */
const LONGEST_HISTORY = 10_000;

/** What every trainer keeps track of: the best weights, the history, and when to stop. */
export class TrainingRun implements Budgeted {
  loss = Number.POSITIVE_INFINITY;
  readonly best: Float64Array;
  readonly maxIterations: number;
  readonly maxEvaluations: number;
  readonly counts = { evaluations: 0, iterations: 0 };
  #stalled = false;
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
    this.maxIterations = options.iterations ?? (options.maxEvaluations ? Infinity : usualIterations);
  }

  /** Keeps a copy of `weights` if they are the best so far. */
  offer(weights: Float64Array, loss: number): void {
    if (!(loss < this.loss)) return;
    this.loss = loss;
    this.best.set(weights);
  }

  /** Repeats `iterate`, which must `offer` its weights and end with `finishIteration`, until the run is over. */
  async train(iterate: (evaluationsLeft: number) => Promise<void>): Promise<Trained> {
    const stopReason = await runLoop(this, iterate).catch((error): StopReason => {
      if (this.options.gpu?.signal.aborted && Number.isFinite(this.loss)) return "signal";
      throw error;
    });
    if (this.counts.iterations % this.#historyStep !== 0) this.#record();
    const { trainer, best, loss } = this;
    const { iterations, evaluations } = this.counts;
    return {
      trainer,
      weights: new Float32Array(best),
      loss,
      history: this.#history,
      iterations,
      evaluations,
      stopReason,
    };
  }

  finishIteration(evaluations: number, stalled = false): void {
    this.counts.evaluations += evaluations;
    this.counts.iterations++;
    this.#stalled = stalled;
    if (this.#history.loss.length === LONGEST_HISTORY) this.#thinHistory();
    if (this.counts.iterations % this.#historyStep === 0) this.#record();
    this.options.onProgress?.({
      stage: `training by ${this.trainer}`,
      fraction: fractionSpent(this),
      loss: this.loss,
    });
  }

  conclusion(): StopReason | undefined {
    return this.loss <= (this.options.targetLoss ?? -Infinity) ? "target" : undefined;
  }

  /** Even an aborted run makes one iteration, so that it has weights to give. */
  interruption(): StopReason | undefined {
    if (this.options.signal?.aborted && this.counts.iterations > 0) return "signal";
    return this.#stalled ? "stall" : undefined;
  }

  #record(): void {
    // A model file is JSON, which cannot hold the Infinity of a run that has no loss yet.
    if (!Number.isFinite(this.loss)) return;
    this.#history.evaluations.push(this.counts.evaluations);
    this.#history.loss.push(this.loss);
  }

  #thinHistory(): void {
    const { evaluations, loss } = this.#history;
    const kept = (_: number, i: number): boolean => i % 2 === 1;
    this.#history = { evaluations: evaluations.filter(kept), loss: loss.filter(kept) };
    this.#historyStep *= 2;
  }
}
