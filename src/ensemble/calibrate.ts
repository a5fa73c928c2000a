import { type Channel, type Dataset, subset, type Target } from "../data/dataset.js";
import { readingsAt } from "../data/readings.js";
import type { ClassesDecoder, CurveDecoder, ValuesDecoder } from "../features/targets/decoder.js";
import { decodeValues } from "../features/targets/decoder.js";
import { encodeClasses } from "../features/targets/encode.js";
import { type Limits, withinLimits } from "../features/targets/limits.js";
import { learnerKind } from "../learners/learner.js";
import { locate } from "../math/interpolation.js";
import { type Matrix, rowOf, spreadCases } from "../math/matrix.js";
import { moments } from "../math/statistics.js";
import { probabilitiesOf, type Residuals, scoreOf, type Temperature } from "./calibration.js";
import { fitLocalErrors, type HeldOutError } from "./fit-local-errors.js";
import type { LocalErrors } from "./local-errors.js";
import type { Member } from "./member.js";

/** Calibration reads at most this many held-out cases, and keeps at most this many quantiles of errors. */
const CALIBRATION_CASES = 5000;
const KEPT_ERRORS = 499;
/**
 * A model that was chosen on n held-out cases errs about 1 + d/n times as much on new ones, as in Akaike's final
 * prediction error. This d is for the choice of the blend, and adds to what a candidate allows for its own search. It
 * was measured with both in place, on reshuffles of tables and spectra with 30 to 300 cases.
 */
const CHOSEN_PARAMETERS = 5;
/** The natural logarithm of the inverse temperature is sought between minus and plus this. */
const LOG_RANGE = 7;

/** Outputs for some of a dataset's cases from weights that never saw them, and the decoder of those weights. */
interface HeldOutputs<D> {
  task: { decoder: D };
  cases: Int32Array;
  outputs: Matrix;
  choseModel?: boolean;
}

/** Enough of the held-out cases, and their targets. */
function sampled<D>(
  dataset: Dataset,
  parts: readonly HeldOutputs<D>[],
): { used: { row: Float32Array; decoder: D }[]; target: Target } {
  const all = parts.flatMap(({ cases, outputs, task }) =>
    Array.from(cases, (index, i) => ({ index, row: rowOf(outputs, i), decoder: task.decoder })),
  );
  const used = Array.from(spreadCases(all.length, CALIBRATION_CASES), (k) => all[k]);
  return {
    used,
    target: subset(
      dataset,
      used.map(({ index }) => index),
    ).target as Target,
  };
}

/** Temperature scaling (Guo, Pleiss, Sun and Weinberger, 2017). With no held-out cases, outputs are taken at face value. */
export function fitTemperature(
  decoder: ClassesDecoder,
  members: readonly Member[],
  dataset: Dataset,
  parts: readonly HeldOutputs<ClassesDecoder>[],
): Temperature {
  const logarithmic = members.every(({ learner }) => learnerKind(learner).logits(learner));
  const { used, target } = sampled(dataset, parts);
  if (used.length === 0) return { logarithmic, inverseTemperature: 1 };
  const classes = encodeClasses(target, decoder.labels).classes as Int32Array;
  return leastLogLoss(
    used.map(({ row }) => row),
    classes,
    logarithmic,
  );
}

/** Each number's held-out errors, if all have some. `actual` has its values by case. NaN, there or in outputs, is skipped. */
export function fitErrorsOfNumbers(
  actual: readonly Float64Array[],
  limits: readonly Limits[],
  parts: readonly HeldOutputs<ValuesDecoder>[],
): { localErrors?: LocalErrors[] } {
  const errors = actual.map((): HeldOutError[] => []);
  for (const { task, cases, outputs } of parts) {
    cases.forEach((index, i) => {
      decodeValues(task.decoder, rowOf(outputs, i)).forEach((value, k) => {
        const prediction = withinLimits(value, limits, k);
        const error = actual[k][index] - prediction;
        if (Number.isFinite(error)) errors[k].push({ prediction, error });
      });
    });
  }
  if (errors.some((own) => own.length === 0)) return {};
  const chosen = parts.some(({ choseModel }) => choseModel) ? CHOSEN_PARAMETERS : 0;
  const localErrors = errors.map((own) => {
    const optimism = 1 + chosen / own.length;
    const enough = Array.from(spreadCases(own.length, CALIBRATION_CASES), (i) => own[i]);
    return fitLocalErrors(enough.map(({ prediction, error }) => ({ prediction, error: optimism * error })));
  });
  return { localErrors };
}

/** The held-out errors from which a curve's intervals are made, if any cases were held out. */
export function fitResiduals(
  decoder: CurveDecoder,
  dataset: Dataset,
  parts: readonly HeldOutputs<ValuesDecoder>[],
): { residuals?: Residuals } {
  const { used, target } = sampled(dataset, parts);
  if (used.length === 0) return {};
  return {
    residuals: residualsOf(
      decoder,
      (target as Extract<Target, { kind: "curve" }>).channel,
      used.map((held) => decodeValues(held.decoder, held.row)),
    ),
  };
}

/**
 * The temperature with the least held-out log loss. As in Platt (1999), the labels are smoothed: of n cases,
 * each gives its class (n+½)/(n+1), the posterior mean under Jeffreys' prior. That keeps the inverse
 * temperature finite when every held-out case is right.
 */
function leastLogLoss(
  outputs: Float32Array[],
  classes: ArrayLike<number>,
  logarithmic: boolean,
): Temperature {
  const smoothing = 0.5 / (outputs.length + 1);
  const slopeAt = (inverseTemperature: number): number => {
    let slope = 0;
    for (let i = 0; i < outputs.length; i++) {
      const row = outputs[i];
      probabilitiesOf(row, { logarithmic, inverseTemperature }).forEach((probability, k) => {
        const wanted = k === classes[i] ? 1 - smoothing : smoothing / (row.length - 1);
        slope += (probability - wanted) * scoreOf(row[k], logarithmic);
      });
    }
    return slope;
  };
  // The loss is convex in the inverse temperature, so its slope changes sign once.
  let logarithm = 0;
  for (let step = LOG_RANGE / 2; step > 0.005; step /= 2) {
    logarithm += slopeAt(Math.exp(logarithm)) < 0 ? step : -step;
  }
  return { logarithmic, inverseTemperature: Math.exp(logarithm) };
}

/** Summarises the errors of held-out `predicted` values, a row for each case of `channel`. */
function residualsOf(
  decoder: CurveDecoder,
  channel: Channel,
  predicted: readonly ArrayLike<number>[],
): Residuals {
  const errors = Array.from(decoder.times, (): number[] => []);
  predicted.forEach((values, i) => {
    const actual = readingsAt(channel, i);
    actual.times.forEach((time, k) => {
      const { left, right, fraction } = locate(decoder.times, time);
      const error = values[left] + fraction * (values[right] - values[left]) - actual.values[k];
      errors[fraction < 0.5 ? left : right].push(error);
    });
  });
  const scales = curveScales(errors);
  const sizes = errors.flatMap((own, k) => own.map((error) => Math.abs(error) / scales[k] || 0));
  return { scales, quantiles: [quantilesOf(sizes, KEPT_ERRORS)] };
}

/** Each time's RMS error, with the whole curve's counted as one more case for times that few cases cover. */
function curveScales(errors: number[][]): Float64Array {
  const overall = rootMeanSquare(errors.flat());
  return Float64Array.from(errors, (own) => rootMeanSquare([...own, overall]));
}

function rootMeanSquare(values: number[]): number {
  const { mean, deviation } = moments(values);
  return Math.hypot(mean, deviation);
}

/** The sizes in ascending order, thinned so that the kth of n kept still is the quantile k/(n+1). */
export function quantilesOf(sizes: ArrayLike<number>, most: number): Float64Array {
  const sorted = Float64Array.from(sizes).sort();
  const kept = Math.min(sorted.length, most);
  return new Float64Array(kept).map(
    (_, k) => sorted[Math.round(((k + 1) * (sorted.length + 1)) / (kept + 1)) - 1],
  );
}
