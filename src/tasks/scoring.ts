// What the supervised tasks share in scoring.

import { InputError } from "../common/errors.js";
import { listOf, quote } from "../common/text.js";
import type { Dataset, Label, Target } from "../data/dataset.js";
import { hasReadings, readingsAt } from "../data/readings.js";
import type { Schema } from "../data/schema.js";
import { hasTarget, requireTarget, targetNames } from "../data/targets.js";
import { unknownLifeError } from "../data/windows/remaining-life.js";
import { isForecast } from "../data/windows/windowing.js";
import type { Decoder, Value } from "../features/targets/decoder.js";
import { range } from "../math/matrix.js";
import type { Guess, Prediction, Scores } from "./task.js";

export const NO_BETTER = "The model is no better than the baseline.";

/** The numbers of the cases that have a target, or any of several. There is at least one. */
export function casesWithTarget(dataset: Dataset, schema?: Schema): Int32Array {
  if (!dataset.target && schema?.windowing?.remainingLife)
    throw unknownLifeError(dataset.source?.name ?? "The data", "targets");
  if (!dataset.target && dataset.source && schema?.target) {
    const names = listOf(targetNames(schema.target).map(quote));
    throw new InputError(`${dataset.source.name} lacks ${names}, the true values to score against.`);
  }
  const target = requireTarget(dataset);
  const cases = range(0, dataset.size).filter((i) => {
    if (target.kind === "curve") return hasReadings(target.channel, i);
    if (target.kind === "classes") return hasTarget(target, i);
    const { length } = target.names;
    return !target.values.subarray(i * length, (i + 1) * length).every(Number.isNaN);
  });
  if (cases.length > 0) return cases;
  if (isForecast(dataset))
    throw new InputError("The recording is shorter than the window and the horizon together.");
  throw new InputError(`None of the ${dataset.size} cases has a target.`);
}

export function countWithoutTarget(dataset: Dataset): number {
  return dataset.size - casesWithTarget(dataset).length;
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

/** Measures the guesses and their baseline. `actual` has a true value for each guess. */
export function scoresOf<Metrics>(
  guesses: readonly Guess[],
  actual: readonly Value[],
  skipped: number,
  measure: (predicted: Prediction[]) => Metrics,
): Omit<Scores<never, Metrics>, "task"> {
  return {
    cases: guesses.length,
    skipped,
    metrics: measure(guesses.map(({ predicted }) => predicted)),
    baseline: measure(guesses.map(({ baseline }) => baseline)),
    predictions: guesses.map(({ index, predicted }, i) => ({ index, actual: actual[i], ...predicted })),
    warnings: [],
  };
}

export function otherTargetError(decoder: Decoder, target: Target): InputError {
  const [ours, theirs] = [decoder, target].map((each) => {
    if (each.kind !== "numbers") return each.kind === "classes" ? "a class" : "a curve";
    return each.names.length === 1 ? "a number" : `${each.names.length} numbers`;
  });
  return new InputError(`The model predicts ${ours}, but the data's target is ${theirs}.`);
}
