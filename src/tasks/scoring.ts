import { InputError } from "../common/errors.js";
import { listOf, quote } from "../common/text.js";
import { anchorsOf, type Dataset, type Label, subset, type Target } from "../data/dataset.js";
import { respeller } from "../data/names.js";
import { hasReadings, readingsAt } from "../data/readings.js";
import type { Schema } from "../data/schema.js";
import { hasTarget, requireTarget, targetNames } from "../data/targets.js";
import { isForecast } from "../data/windows/windowing.js";
import { type Decoder, outputCount } from "../features/targets/decoder.js";
import { type Matrix, range } from "../math/matrix.js";
import { argmax } from "../math/statistics.js";
import type { Readout } from "../model/model-data.js";
import {
  anchored,
  mapRows,
  type Prediction,
  predictionReader,
  type Value,
  valueReader,
} from "../model/predict.js";
import { type DetectionMetrics, type Detector, detectionMetrics, NORMAL, NOVEL } from "./novelty/task.js";
import {
  type ClassMetrics,
  classMetrics,
  curveMetrics,
  numberMetrics,
  type RegressionMetrics,
} from "./regress/metrics.js";

/** A case that was scored. */
export interface ScoredCase extends Prediction {
  /** Its place in the dataset, from 0. */
  index: number;
  /** A label, a number, several numbers, or a curve's readings. */
  actual: Value;
}

interface Scores<Task, Metrics> {
  task: Task;
  /** The number of cases scored, and of those left out for having no target. */
  cases: number;
  skipped: number;
  metrics: Metrics;
  /** The scores of always giving the training cases' commonest class or their mean, or a forecast's last value. */
  baseline: Metrics;
  predictions: ScoredCase[];
  /** Inputs that do not fit the model, and targets that score far below the others: a sentence each. */
  warnings: string[];
}

export type Evaluation =
  | (Scores<"classify", ClassMetrics> & {
      /** The classes, in the order of each case's probabilities. */
      labels: Label[];
      /** True labels that training never saw. Their cases count as wrong. */
      unseenLabels: Label[];
    })
  | (Scores<"regress", RegressionMetrics> & {
      /** Present for a forecast, whose baseline is persistence. */
      forecast?: true;
    })
  /** A detector's baseline raises alarms at random, at the stated rate. */
  | Scores<"novelty", DetectionMetrics>;

/** A case's prediction, and what the baseline would have said. */
export interface Guess {
  index: number;
  predicted: Prediction;
  baseline: Prediction;
}

/** The numbers of the cases that have a target. There is at least one. */
export function casesWithTarget(dataset: Dataset): Int32Array {
  const target = requireTarget(dataset);
  const { size } = dataset;
  const cases = range(0, size).filter((i) =>
    target.kind === "curve" ? hasReadings(target.channel, i) : hasTarget(target, i),
  );
  if (cases.length === 0 && isForecast(dataset))
    throw new InputError("The recording is shorter than the window and the horizon together.");
  if (cases.length === 0) throw new InputError(`None of the ${size} cases has a target.`);
  return cases;
}

/** The cases that can be scored, of a dataset already matched to the schema. */
export function scorableCases(dataset: Dataset, { target }: Schema): Int32Array {
  if (dataset.target || !dataset.source || !target) return casesWithTarget(dataset);
  const names = listOf(targetNames(target).map(quote));
  throw new InputError(`${dataset.source.name} lacks ${names}, the true values to score against.`);
}

/** A case's target as the user gave it. A curve's gaps are left out. */
export function actualValue(target: Target, index: number): Value {
  if (target.kind === "classes") return target.values[index] as Label;
  if (target.kind === "curve") return Array.from(readingsAt(target.channel, index).values);
  const width = target.names.length;
  return width === 1
    ? target.values[index]
    : Array.from(target.values.subarray(index * width, (index + 1) * width));
}

/** Reads the outputs for `cases`, one row each. */
export function guessesOf(readout: Readout, outputs: Matrix, cases: Int32Array, level?: number): Guess[] {
  const baseline = { prediction: trivialValue(readout.decoder) };
  const predictions = mapRows(outputs, predictionReader(readout, { level }));
  return predictions.map((predicted, i) => ({ index: cases[i], predicted, baseline }));
}

/** What a model that learned nothing would predict. */
function trivialValue(decoder: Decoder): Value {
  if (decoder.kind === "classes") return decoder.labels[argmax(decoder.counts)];
  return valueReader(decoder, {})(new Float32Array(outputCount(decoder)));
}

/** Scores guesses, in the decoder's labels or at its times, against the dataset's targets. */
export function score(decoder: Decoder, dataset: Dataset, read: readonly Guess[]): Evaluation {
  const indices = read.map(({ index }) => index);
  const target = subset(dataset, indices).target as Target;
  const anchors = anchorsOf(target);
  const guesses = anchors
    ? read.map(({ index, predicted, baseline }, i) => ({
        index,
        predicted: anchored(predicted, anchors[i]),
        baseline: anchored(baseline, anchors[i]),
      }))
    : read;
  const scores = <Metrics>(
    measure: (predicted: Prediction[]) => Metrics,
    actualAt = (i: number): Value => actualValue(target, i),
  ): Omit<Scores<never, Metrics>, "task"> => ({
    cases: guesses.length,
    skipped: countSkipped(dataset),
    metrics: measure(guesses.map(({ predicted }) => predicted)),
    baseline: measure(guesses.map(({ baseline }) => baseline)),
    predictions: guesses.map(({ index, predicted }, i) => ({ index, actual: actualAt(i), ...predicted })),
    warnings: [],
  });

  if (decoder.kind === "classes" && target.kind === "classes") {
    const { labels } = decoder;
    const actual = (target.values as Label[]).map(respeller(labels));
    const unseenLabels = [...new Set(actual)].filter((label) => !labels.includes(label));
    const measure = (predicted: Prediction[]): ClassMetrics => classMetrics(actual, predicted);
    return { task: "classify", ...scores(measure, (i) => actual[i]), labels, unseenLabels };
  }
  if (
    decoder.kind === "numbers" &&
    target.kind === "numbers" &&
    decoder.names.length === target.names.length
  ) {
    const scored = scores((predicted) => numberMetrics(target, predicted));
    return { task: "regress", ...scored, warnings: weakTargets(scored.metrics) };
  }
  if (decoder.kind === "curve" && target.kind === "curve") {
    return {
      task: "regress",
      ...scores((predicted) => curveMetrics(target, predicted, decoder.times)),
      ...(anchors && { forecast: true }),
    };
  }
  throw new InputError(
    `The model predicts ${describe(decoder)}, but the data's target is ${describe(target)}.`,
  );
}

/** Names the targets whose R² is below half of the mean that stands for them all. */
function weakTargets({ r2, targets = [] }: RegressionMetrics): string[] {
  const weak = targets.filter((target) => r2 > 0 && target.r2 < r2 / 2);
  if (weak.length === 0) return [];
  const names = listOf(weak.map((target) => `${quote(target.name)} (${target.r2.toFixed(2)})`));
  return [
    `The R² of ${r2.toFixed(2)} is a mean over ${targets.length} targets, and is far lower for ${names}.`,
  ];
}

/** The cases without a target. A forecast's last windows have none by nature, and are not counted. */
export function countSkipped(dataset: Dataset): number {
  return isForecast(dataset) ? 0 : dataset.size - casesWithTarget(dataset).length;
}

/** Per case: normal if it has a label of the detector's training or there are no labels, else novel. Null if it lacks one. */
export function conditionsOf({ healthy }: Detector, { target, size }: Dataset): (Label | null)[] {
  if (target?.kind !== "classes") return new Array(size).fill(NORMAL);
  if (healthy.length === 0) {
    throw new InputError(
      `The detector was trained without labels, so it cannot tell which of ${quote(target.name)} are healthy.`,
    );
  }
  const respell = respeller(healthy);
  return target.values.map((label) => {
    if (label === null) return null;
    return healthy.includes(respell(label)) ? NORMAL : NOVEL;
  });
}

export function scoreDetections(
  { falseAlarmRate }: Detector,
  predictions: ScoredCase[],
  skipped: number,
): Evaluation {
  const baseline = { falseAlarmRate, detectionRate: falseAlarmRate, auc: 0.5 };
  return {
    task: "novelty",
    cases: predictions.length,
    skipped,
    metrics: detectionMetrics(predictions),
    baseline,
    predictions,
    warnings: [],
  };
}

/** A sentence, if a detector's false alarms are more than twice its stated rate and more than chance explains. */
export function tooManyAlarms({ task, metrics, baseline, predictions }: Evaluation): string | false {
  if (task !== "novelty") return false;
  const healthy = predictions.filter(({ actual }) => actual === NORMAL).length;
  const stated = baseline.falseAlarmRate ?? 0;
  return (
    (metrics.falseAlarmRate ?? 0) > 2 * stated + 2 * Math.sqrt(stated / healthy) &&
    "There were far more false alarms than stated: these cases differ from those that the detector learned from."
  );
}

export function beatsBaseline({ task, metrics, baseline }: Evaluation): boolean {
  if (task === "novelty") return (metrics.auc ?? 1) > 0.5;
  if (task === "regress") return metrics.r2 > baseline.r2 || metrics.rmse < baseline.rmse;
  return metrics.accuracy > baseline.accuracy || metrics.balancedAccuracy > baseline.balancedAccuracy;
}

function describe(target: Decoder | Target): string {
  if (target.kind !== "numbers") return target.kind === "classes" ? "a class" : "a curve";
  return target.names.length === 1 ? "a number" : `${target.names.length} numbers`;
}
