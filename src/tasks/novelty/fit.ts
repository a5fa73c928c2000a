import { InputError, OptionError } from "../../common/errors.js";
import { yieldToEventLoop } from "../../common/progress.js";
import { counted, listOf, quote } from "../../common/text.js";
import { type Dataset, subset, take } from "../../data/dataset.js";
import { findGroups, renumber } from "../../data/groups.js";
import { schemaOf } from "../../data/schema.js";
import { type Fold, firstFolds } from "../../data/splits.js";
import { windowsWithoutOutliers } from "../../data/windows/outliers.js";
import { thinned } from "../../data/windows/select.js";
import { range } from "../../math/matrix.js";
import { Model } from "../../model/model.js";
import { givenNetworkOptions, type TrainSettings } from "../../training/options.js";
import {
  type CrossValidation,
  ENOUGH_TO_SCORE,
  nothingToHoldOut,
  scoringFolds,
} from "../../training/study.js";
import { type ScoredCase, scoreDetections } from "../scoring.js";
import { EFFORTS } from "./features.js";
import { fitNovelty } from "./fit-novelty.js";
import { type Novelty, noveltyOf } from "./novelty.js";
import { findReplicates } from "./replicates.js";
import { type Detector, detectorDecoder, labelsOf, NORMAL, verdictOn } from "./task.js";

const USUAL_FALSE_ALARM_RATE = 0.05;
const FEWEST_CASES = 3;

/** `Study` for a fault detector. Every case is taken to be healthy. */
export class DetectorStudy {
  /** The places in the whole dataset of the cases that are used. */
  readonly #cases: Int32Array;
  readonly #dataset: Dataset;
  readonly #groups: Int32Array;
  readonly #folds: Fold[];
  readonly #settings: TrainSettings;
  readonly #detector: Detector;

  constructor(whole: Dataset, settings: TrainSettings) {
    checkDetectable(whole, settings);
    this.#settings = settings;
    this.#cases = thinned(whole, range(0, whole.size));
    this.#dataset = subset(whole, this.#cases);
    this.#groups = findGroups({
      ...this.#dataset,
      groups: this.#dataset.groups ?? findReplicates(this.#dataset),
    });
    const folds = scoringFolds(this.#dataset, { groups: this.#groups }, settings);
    this.#folds = firstFolds(
      folds.filter(({ training }) => training.length > 1),
      ENOUGH_TO_SCORE,
    );
    this.#detector = {
      falseAlarmRate: settings.falseAlarmRate ?? USUAL_FALSE_ALARM_RATE,
      healthy: labelsOf(whole),
    };
  }

  get canHoldOut(): boolean {
    return this.#folds.length > 0;
  }

  async train(): Promise<Model> {
    const { size } = this.#dataset;
    const { seed } = this.#settings;
    return new Model({
      schema: schemaOf(this.#dataset),
      members: [],
      decoder: detectorDecoder(size),
      detector: this.#detector,
      novelty: await this.#fit(range(0, size)),
      training: {
        cases: size,
        skipped: 0,
        seed,
        trainer: "principal components and centroids",
        history: [],
        interrupted: false,
        warnings: this.#warnings(),
      },
    });
  }

  async crossValidate(): Promise<CrossValidation> {
    if (!this.canHoldOut) throw nothingToHoldOut(this.#dataset);
    const { seed, onProgress } = this.#settings;
    const scored: ScoredCase[] = [];
    for (const [k, { training, heldOut }] of this.#folds.entries()) {
      onProgress?.({ stage: "cross-validating", fraction: k / this.#folds.length });
      noveltyOf(await this.#fit(training), subset(this.#dataset, heldOut)).forEach((novelty, i) => {
        const prediction = verdictOn(novelty, this.#detector);
        scored.push({ index: this.#cases[heldOut[i]], actual: NORMAL, prediction, novelty });
      });
    }
    scored.sort((a, b) => a.index - b.index);
    return { ...scoreDetections(this.#detector, scored, 0), folds: this.#folds.length, seed };
  }

  async #fit(cases: Int32Array): Promise<Novelty> {
    const { seed, signal } = this.#settings;
    await yieldToEventLoop();
    signal?.throwIfAborted();
    const tame = take(cases, windowsWithoutOutliers(subset(this.#dataset, cases)));
    return fitNovelty(
      subset(this.#dataset, tame),
      renumber(take(this.#groups, tame)),
      seed,
      EFFORTS.detector,
    );
  }

  #warnings(): string[] {
    const { healthy, falseAlarmRate } = this.#detector;
    const { size } = this.#dataset;
    const labels = listOf(healthy.map((label) => quote(`${label}`)));
    return [
      healthy.length > 1 &&
        `The cases are labelled ${labels}, and all are taken to be healthy. Train on healthy cases alone.`,
      (size + 1) * falseAlarmRate < 1 &&
        `${counted(size, "case")} are too few to vouch for a false-alarm rate of ${falseAlarmRate}, so it is an estimate.`,
    ].filter((warning) => warning !== false);
  }
}

function checkDetectable({ size, channels, columns, windows }: Dataset, settings: TrainSettings): void {
  const { model, neurons } = settings;
  const [stray] = [
    model !== "auto" && "model",
    neurons && "neurons",
    windows?.windowing.horizon && "horizon",
    ...givenNetworkOptions(settings),
  ].filter(Boolean);
  if (stray) throw new OptionError(stray as string, "does not apply to the task novelty.");
  if (channels.length + columns.length === 0) throw new InputError("The data has no inputs to watch.");
  if (size < FEWEST_CASES)
    throw new InputError(
      `A detector needs at least ${FEWEST_CASES} cases, but has ${counted(size, "case")}.`,
    );
}
