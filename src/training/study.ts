import { InputError, OptionError } from "../common/errors.js";
import { counted, quote } from "../common/text.js";
import { type Dataset, subset, type Target } from "../data/dataset.js";
import { findGroups } from "../data/groups.js";
import { schemaOf } from "../data/schema.js";
import { type Fold, firstFolds, makeFolds } from "../data/splits.js";
import { timelineOf } from "../data/timeline.js";
import { thinned } from "../data/windows/select.js";
import type { HeldOut } from "../ensemble/calibrate.js";
import { calibrate } from "../ensemble/calibrate.js";
import type { Problem } from "../ensemble/problem.js";
import { encodeTargets } from "../features/targets/encode.js";
import { impliedTrainer } from "../learners/network/trainers/train-network.js";
import { Model } from "../model/model.js";
import type { Readout } from "../model/model-data.js";
import { EFFORTS } from "../tasks/novelty/features.js";
import { fitNovelty } from "../tasks/novelty/fit-novelty.js";
import { casesWithTarget, countSkipped, type Evaluation, guessesOf, score } from "../tasks/scoring.js";
import { type Fitted, fitModel, type Job, oneOptimiserError } from "../tasks/supervised/fit.js";
import { findShortcuts } from "../tasks/supervised/leakage.js";
import { networkEncoders } from "../tasks/supervised/network.js";
import { runFolds } from "./folds.js";
import type { TrainSettings } from "./options.js";

/** Folds are run until they have held out this many cases: for calibrating, and for a score. */
const ENOUGH_TO_CALIBRATE = 500;
export const ENOUGH_TO_SCORE = 5000;
/** A search without gradients cannot afford an output for every wiggle of a target curve. */
const MOST_COSINES_FOR_A_SEARCH = 12;

export type CrossValidation = Evaluation & {
  /** The number of folds that were run. On large data it is fewer than were asked for. */
  folds: number;
  seed: number;
};

/** One data set under one set of options. Training and cross-validation share the folds that both need. */
export class Study {
  /** All the cases, with the task applied. */
  readonly dataset: Dataset;
  /** The places in `dataset` of the job's cases. */
  readonly #cases: Int32Array;
  readonly job: Job;
  readonly folds: Fold[];
  readonly #results: HeldOut[] = [];

  constructor(whole: Dataset, settings: TrainSettings) {
    if (settings.falseAlarmRate !== undefined)
      throw new OptionError("falseAlarmRate", "applies only to the task novelty.");
    this.dataset = whole;
    this.#cases = thinned(whole, casesWithTarget(whole));
    const dataset =
      this.#cases.length === this.dataset.size ? this.dataset : subset(this.dataset, this.#cases);
    const { decoder, classes } = encodeTargets(dataset.target as Target, {
      maxCosines: maxCosinesFor(settings),
    });
    const groups = findGroups(dataset);
    const encoders = Array.isArray(settings.range) ? networkEncoders(dataset, settings) : undefined;
    this.job = { dataset, groups, settings, decoder, encoders };
    checkLearnable(this.job);
    this.folds = scoringFolds(dataset, { groups, classes }, settings);
  }

  /** False when all cases form one group, so that none can be held out. */
  get canHoldOut(): boolean {
    return this.folds.length > 0;
  }

  async train(): Promise<Model> {
    const { dataset, groups, settings } = this.job;
    settings.signal?.throwIfAborted();
    const fitted = await fitModel(this.job);
    const readout = await this.#calibrated(fitted);
    const { members, trainer, history = [] } = fitted.fit;
    const training = {
      cases: dataset.size,
      skipped: countSkipped(this.dataset),
      seed: settings.seed,
      trainer,
      history,
      interrupted: settings.signal?.aborted ?? false,
      warnings: findShortcuts(dataset, groups),
    };
    const effort = settings.neurons === undefined ? EFFORTS.usual : EFFORTS.compact;
    const novelty = await fitNovelty(dataset, groups, settings.seed, effort);
    return new Model({ schema: schemaOf(dataset), members, novelty, ...readout, training });
  }

  async crossValidate(): Promise<CrossValidation> {
    if (!this.canHoldOut) throw nothingToHoldOut(this.dataset);
    if (typeof this.job.settings.trainer === "object") throw oneOptimiserError("cross-validated");
    const results = await this.#heldOut(ENOUGH_TO_SCORE, "cross-validating");
    const guesses = results
      .flatMap(({ cases, outputs, readout }) =>
        guessesOf(
          readout,
          outputs,
          cases.map((i) => this.#cases[i]),
        ),
      )
      .sort((a, b) => a.index - b.index);
    const { decoder, settings } = this.job;
    return { ...score(decoder, this.dataset, guesses), folds: results.length, seed: settings.seed };
  }

  /** A fit without held-out outputs of its own gets them from refits. Stopping leaves it uncalibrated. */
  async #calibrated({ fit, readout }: Fitted): Promise<Readout> {
    const { dataset, settings } = this.job;
    if (fit.heldOut || !settings.calibrate || typeof settings.trainer === "object") return readout;
    try {
      return calibrate(
        readout.decoder,
        fit.members,
        dataset,
        await this.#heldOut(ENOUGH_TO_CALIBRATE, "calibrating"),
      );
    } catch (error) {
      if (settings.signal?.aborted) return readout;
      throw error;
    }
  }

  async #heldOut(enough: number, stage: string): Promise<HeldOut[]> {
    this.job.settings.signal?.throwIfAborted();
    const folds = firstFolds(this.folds, enough);
    this.#results.push(...(await runFolds(this.job, folds.slice(this.#results.length), stage)));
    return this.#results.slice(0, folds.length);
  }
}

/** By unit or group where there are several, and else forward in time through a recording. */
export function scoringFolds(
  dataset: Dataset,
  cases: Pick<Problem, "groups" | "classes">,
  { seed, folds }: TrainSettings,
): Fold[] {
  return makeFolds({ ...cases, seed, timeline: timelineOf(dataset, cases.groups, 2) }, folds);
}

/** Why no case can be held out. */
export function whyNoneHeldOut({ windows }: Dataset): string {
  return windows
    ? "the recording is too short to leave a gap of a window and its horizon"
    : "all cases share one id, one group or the same inputs";
}

export function nothingToHoldOut(dataset: Dataset): InputError {
  return new InputError(`No case can be held out: ${whyNoneHeldOut(dataset)}.`);
}

function maxCosinesFor(settings: TrainSettings): number | undefined {
  const { trainer = "auto", loss } = settings;
  const chosen = trainer === "auto" ? impliedTrainer(settings, typeof loss !== "function") : trainer;
  return chosen === "lbfgs" || chosen === "backprop" ? undefined : MOST_COSINES_FOR_A_SEARCH;
}

function checkLearnable({ dataset, decoder }: Job): void {
  if (dataset.channels.length + dataset.columns.length === 0) {
    throw new InputError("The data has a target but no inputs to predict it from.");
  }
  if (decoder.kind === "classes" && decoder.labels.length < 2) {
    throw new InputError(
      `${quote(decoder.name)} has only one class, ${quote(`${decoder.labels[0]}`)}; training needs at least two.`,
    );
  }
  if (dataset.size < 2)
    throw new InputError(`Training needs at least 2 cases, but has ${counted(dataset.size, "case")}.`);
}
