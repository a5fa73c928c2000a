import { type Dataset, subset, type Target } from "../data/dataset.js";
import { learnedCurves, readingsAt } from "../data/readings.js";
import {
  type CurveDecoder,
  type Decoder,
  decodeValues,
  type NumbersDecoder,
} from "../features/targets/decoder.js";
import { encodeTargets } from "../features/targets/encode.js";
import type { Shape } from "../learners/network/shape.js";
import { locate } from "../math/interpolation.js";
import { type Matrix, rowOf, spreadCases } from "../math/matrix.js";
import { moments } from "../math/statistics.js";
import type { Readout } from "../model/model-data.js";
import { probabilitiesOf, type Residuals, scoreOf, type Temperature } from "./calibration.js";
import type { Member } from "./member.js";

/** Calibration reads at most this many held-out cases, and keeps at most this many ranked errors. */
const CALIBRATION_CASES = 5000;
const KEPT_ERRORS = 499;
/** The natural logarithm of the sharpness is sought between minus and plus this. */
const SHARPNESS_RANGE = 7;

/** Outputs for some of a dataset's cases from weights that never saw them, and the decoder of those weights. */
export interface HeldOut {
  cases: Int32Array;
  outputs: Matrix;
  readout: Readout;
}

/** Learns probabilities or intervals from held-out outputs. With none, outputs are taken at face value. */
export function calibrate(
  decoder: Decoder,
  members: readonly Member[],
  dataset: Dataset,
  parts: readonly HeldOut[],
): Readout {
  const all = parts.flatMap(({ cases, outputs, readout }) =>
    Array.from(cases, (index, i) => ({ index, row: rowOf(outputs, i), decoder: readout.decoder })),
  );
  const used = Array.from(spreadCases(all.length, CALIBRATION_CASES), (k) => all[k]);
  const target = subset(
    dataset,
    used.map(({ index }) => index),
  ).target as Target;
  if (decoder.kind === "classes") {
    const plain = plainTemperature(members.map(({ network }) => network));
    if (used.length === 0) return { decoder, temperature: plain };
    const classes = encodeTargets(target, { like: decoder }).classes as Int32Array;
    return {
      decoder,
      temperature: fitTemperature(
        used.map(({ row }) => row),
        classes,
        plain.logarithmic,
      ),
    };
  }
  if (used.length === 0) return { decoder };
  const predicted = used.map((held) => decodeValues(held.decoder as typeof decoder, held.row));
  return { decoder, residuals: fitResiduals(decoder, target, predicted) };
}

/** Takes the networks' outputs at face value. */
export function plainTemperature(shapes: readonly Shape[]): Temperature {
  const logarithmic = shapes.every(({ layers }) =>
    ["softmax", "logsig"].includes(layers[layers.length - 1].activation),
  );
  return { logarithmic, sharpness: 1 };
}

/**
 * The sharpness with the least held-out log loss. Under Jeffreys' prior, n cases cannot vouch for more
 * than (n+½)/(n+1): that share of each case goes to its class and the rest to the others, which keeps
 * the sharpness finite when every held-out case is right.
 */
function fitTemperature(
  outputs: Float32Array[],
  classes: ArrayLike<number>,
  logarithmic: boolean,
): Temperature {
  const doubt = 0.5 / (outputs.length + 1);
  const slopeAt = (sharpness: number): number => {
    let slope = 0;
    for (let i = 0; i < outputs.length; i++) {
      const row = outputs[i];
      probabilitiesOf(row, { logarithmic, sharpness }).forEach((probability, k) => {
        const wanted = k === classes[i] ? 1 - doubt : doubt / (row.length - 1);
        slope += (probability - wanted) * scoreOf(row[k], logarithmic);
      });
    }
    return slope;
  };
  // The loss is convex in the sharpness, so its slope changes sign once.
  let logarithm = 0;
  for (let step = SHARPNESS_RANGE / 2; step > 0.005; step /= 2) {
    logarithm += slopeAt(Math.exp(logarithm)) < 0 ? step : -step;
  }
  return { logarithmic, sharpness: Math.exp(logarithm) };
}

/** Summarises the errors of held-out `predicted` values, a row for each case of `target`. */
function fitResiduals(
  decoder: NumbersDecoder | CurveDecoder,
  target: Target,
  predicted: readonly ArrayLike<number>[],
): Residuals {
  const width = decoder.means.length;
  const errors = Array.from({ length: width }, (): number[] => []);
  predicted.forEach((values, i) => {
    if (target.kind === "numbers") {
      for (let k = 0; k < width; k++) errors[k].push(values[k] - target.values[i * width + k]);
    } else if (target.kind === "curve" && decoder.kind === "curve") {
      const actual = readingsAt(learnedCurves(target), i);
      actual.times.forEach((time, k) => {
        const { left, right, share } = locate(decoder.times, time);
        const error = values[left] + share * (values[right] - values[left]) - actual.values[k];
        errors[share < 0.5 ? left : right].push(error);
      });
    }
  });
  const spreads = decoder.kind === "curve" ? curveSpreads(errors) : Float64Array.from(errors, rootMeanSquare);
  const sizes = errors.map((own, k) => own.map((error) => Math.abs(error) / spreads[k] || 0));
  return {
    spreads,
    ranked: (decoder.kind === "curve" ? [sizes.flat()] : sizes).map((own) => rank(own, KEPT_ERRORS)),
  };
}

/** Each time's RMS error, with the whole curve's counted as one more case for times that few cases reach. */
function curveSpreads(errors: number[][]): Float64Array {
  const overall = rootMeanSquare(errors.flat());
  return Float64Array.from(errors, (own) => rootMeanSquare([...own, overall]));
}

function rootMeanSquare(values: number[]): number {
  const { mean, spread } = moments(values);
  return Math.hypot(mean, spread);
}

/** The sizes in ascending order, thinned so that the kth of n kept still stands for the share k/(n+1). */
export function rank(sizes: ArrayLike<number>, most: number): Float64Array {
  const sorted = Float64Array.from(sizes).sort();
  const kept = Math.min(sorted.length, most);
  return new Float64Array(kept).map(
    (_, k) => sorted[Math.round(((k + 1) * (sorted.length + 1)) / (kept + 1)) - 1],
  );
}
