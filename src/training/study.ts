import { InputError } from "../common/errors.js";
import { yieldToEventLoop } from "../common/pauses.js";
import type { Dataset } from "../data/dataset.js";
import { type Schema, schemaWithPauses } from "../data/schema.js";
import { type Fold, firstFolds, makeFolds, timelineOf } from "../data/splits.js";
import { Model } from "../model/model.js";
import type { ModelData } from "../model/model-data.js";
import { overlap } from "../parallel/overlap.js";
import { withSharedReadings } from "../parallel/shared-data.js";
import { countThreads } from "../parallel/workers.js";
import type { Fitted, HeldOut, Job, Prepared } from "../tasks/fitter.js";
import { taskFitter } from "../tasks/fitters.js";
import { BUDGETS } from "../tasks/novelty/features.js";
import { fitNovelty } from "../tasks/novelty/fit-novelty.js";
import type { Novelty } from "../tasks/novelty/novelty.js";
import { checkRefittable, fitsOnlyOnce } from "../tasks/specification.js";
import { type Evaluation, type Task, type TaskName, taskKind } from "../tasks/tasks.js";
import { unlessDeviceFailed } from "./device.js";
import { foldsForScore } from "./enough-folds.js";
import type { FoldResult } from "./fit-fold.js";
import { runFolds, sharesFolds } from "./folds.js";

/** Folds are run until they have held out this many cases: for calibrating, and for a score. */
const ENOUGH_TO_CALIBRATE = 500;
const ENOUGH_TO_SCORE = 5000;

export type CrossValidation<Name extends TaskName = TaskName> = Evaluation<Name> & {
  /** The number of folds that were run. On large data it is fewer than were asked for. */
  folds: number;
  seed: number;
};

/** One data set under one set of options. Training and cross-validation share the folds that both need. */
export class Study {
  job: Job<Task>;
  /** By unit or group where there are several, and else forward in time through a recording. */
  readonly folds: Fold[];
  /** The places in `dataset` of the job's cases. */
  readonly #cases: Int32Array;
  /** The folds that a score is taken from. */
  readonly #scoringFolds: Fold[];
  /** Those of the first folds, as many as have been asked for. */
  #results: Promise<FoldResult[]> = Promise.resolve([]);

  /** Unless `allFolds`, a score takes no more folds than it needs. */
  constructor(
    public dataset: Dataset,
    readonly task: TaskName,
    { job, cases, classes }: Prepared<Task>,
    { allFolds }: { allFolds: boolean },
  ) {
    const { groups, specification } = job;
    this.job = job;
    this.#cases = cases;
    this.folds =
      taskFitter(task).folds?.(job) ??
      makeFolds(
        { groups, classes, seed: specification.seed, timeline: timelineOf(job.dataset, groups, 2) },
        specification.folds,
      );
    // Windows that overlap are worth fewer cases than they number.
    const wanted = allFolds || dataset.windows ? this.folds : foldsForScore(this.folds, { groups, classes });
    this.#scoringFolds = firstFolds(wanted, ENOUGH_TO_SCORE);
  }

  get canHoldOut(): boolean {
    return this.folds.length > 0;
  }

  /** If it `willCrossValidate`, workers start on the folds meanwhile. */
  async train({ willCrossValidate = false } = {}): Promise<Model> {
    const { specification } = this.job;
    const { result, threads } = await countThreads(() => this.#fit(willCrossValidate));
    // Other work of the same program may have used the pool meanwhile.
    return unlessDeviceFailed(new Model(result, Math.min(threads, specification.threads)), specification);
  }

  async #fit(willCrossValidate: boolean): Promise<ModelData> {
    await this.#shareReadings();
    const { dataset, specification } = this.job;
    const { seed, signal, threads, model } = specification;
    await yieldToEventLoop();
    signal?.throwIfAborted();
    const fitting = overlap(
      [() => taskFitter(this.task).fit(this.job), () => this.#describeInputs()],
      threads,
    );
    // A network's trainer needs the workers itself, and may be meant to run until it is stopped.
    if (willCrossValidate && model.kind === "ensemble" && sharesFolds(this.job, this.#scoringFolds)) {
      // Whoever needs the results hears of a failure.
      this.#heldOut(this.#scoringFolds, "cross-validating", fitting).catch(() => {});
    }
    const [fitted, described] = await fitting;
    const task = await this.#calibrated(fitted);
    await yieldToEventLoop();
    const training = {
      cases: dataset.size,
      skipped: taskKind(this.task).skipped(this.dataset),
      seed,
      ...(fitted.run ?? { trainer: "ridge", history: [] }),
      interrupted: signal?.aborted ?? false,
      warnings: taskFitter(this.task).warnings(this.job, fitted),
    };
    const novelty = (fitted.novelty ?? described.novelty) as Novelty;
    return { schema: described.schema, task, members: fitted.members, novelty, training };
  }

  /** What a model knows of its inputs, whatever it has learned of its targets. */
  async #describeInputs(): Promise<{ schema: Schema; novelty?: Novelty }> {
    const { dataset, groups, specification } = this.job;
    const { seed, model } = specification;
    const schema = await schemaWithPauses(dataset);
    if (taskFitter(this.task).fitsNovelty) return { schema };
    await yieldToEventLoop();
    const budget = model.kind === "ensemble" && model.neurons ? BUDGETS.compact : BUDGETS.usual;
    return { schema, novelty: await fitNovelty(dataset, groups, seed, budget) };
  }

  async crossValidate(): Promise<CrossValidation> {
    const { task, specification } = this.job;
    if (!this.canHoldOut) throw new InputError(`No case can be held out: ${whyNoneHeldOut(this.dataset)}.`);
    checkRefittable(specification, "cross-validated");
    const results = await this.#heldOut(this.#scoringFolds, "cross-validating");
    const guesses = results
      .flatMap((result) => result.guesses)
      .map((guess) => ({ ...guess, index: this.#cases[guess.index] }))
      .sort((a, b) => a.index - b.index);
    const scores = taskKind(this.task).score(task, this.dataset, guesses);
    return { ...scores, folds: results.length, seed: specification.seed };
  }

  /** Moves the readings to where every thread can see them, and lets go of the private ones. */
  async #shareReadings(): Promise<void> {
    const { job, dataset } = this;
    const [whole, own] = await withSharedReadings([dataset, job.dataset], job.specification.threads);
    [this.dataset, this.job] = [whole, { ...job, dataset: own }];
  }

  /** A fit without held-out outputs of its own gets them from refits. Stopping leaves it uncalibrated. */
  async #calibrated(fitted: Fitted<Task>): Promise<Task> {
    const { dataset, specification } = this.job;
    const { calibrate } = taskFitter(this.task);
    if (!calibrate || !fitted.uncalibrated || !specification.calibrate || fitsOnlyOnce(specification))
      return fitted.task;
    try {
      const results = await this.#heldOut(firstFolds(this.folds, ENOUGH_TO_CALIBRATE), "calibrating");
      return calibrate(
        fitted,
        dataset,
        results.map(({ heldOut }) => heldOut as HeldOut<Task>),
      );
    } catch (error) {
      if (specification.signal?.aborted) return fitted.task;
      throw error;
    }
  }

  /** The results of `folds`, which are the first of all. This thread starts on them `after` its other work. */
  async #heldOut(folds: Fold[], stage: string, after?: Promise<unknown>): Promise<FoldResult[]> {
    this.#results = this.#results.then(async (known) => {
      this.job.specification.signal?.throwIfAborted();
      await this.#shareReadings();
      return [...known, ...(await runFolds(this.job, folds.slice(known.length), stage, after))];
    });
    return (await this.#results).slice(0, folds.length);
  }
}

export function whyNoneHeldOut({ windows }: Dataset): string {
  return windows
    ? "the recording is too short to leave a gap of a window and its horizon"
    : "all cases share one id, one group or the same inputs";
}
