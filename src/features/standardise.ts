// For encoders that describe each curve by a few figures.
import * as v from "valibot";
import type { Channel } from "../data/dataset.js";
import { readingsAt } from "../data/readings.js";
import type { Readings } from "../math/interpolation.js";
import { type Matrix, zeros } from "../math/matrix.js";
import { outlierTest, scaled, scaleFor } from "../math/scaling.js";
import { FEWEST_SUMMARISED, moments, winsorisedMean } from "../math/statistics.js";

/** Figure k enters as (its value − `means[k]`) × `scales[k]`. */
export interface Standardisation {
  means: Float64Array;
  scales: Float64Array;
}

/** Writes a curve's figures. It has at least one reading. */
export type Describe = (curve: Readings, figures: Float64Array) => void;

export const standardisationEntries = { means: v.instance(Float64Array), scales: v.instance(Float64Array) };

/** One row of `width` figures per case, which are NaN for a curve without readings. */
export function figuresOf(channel: Channel, width: number, describe: Describe): Float64Array {
  const figures = new Float64Array(channel.length.length * width).fill(Number.NaN);
  const { length: size } = channel.length;
  for (let i = 0; i < size; i++) {
    const curve = readingsAt(channel, i);
    // A stream has one case at a time, and a view of its few figures would cost more than they do.
    if (curve.values.length > 0)
      describe(curve, size === 1 ? figures : figures.subarray(i * width, (i + 1) * width));
  }
  return figures;
}

/** A figure that too few cases have is dropped, since its mean would give them away. So is one that varies only by rounding. */
export function fitStandardisation(figures: Float64Array, width: number): Standardisation {
  const [means, scales] = [new Float64Array(width), new Float64Array(width)];
  for (let k = 0; k < width; k++) {
    const present: number[] = [];
    for (let at = k; at < figures.length; at += width)
      if (Number.isFinite(figures[at])) present.push(figures[at]);
    if (present.length < FEWEST_SUMMARISED) continue;
    const isOutlier = outlierTest(present.map((value) => [value]));
    const usual = present.filter((value) => !isOutlier(value));
    const { deviation } = moments(usual);
    means[k] = winsorisedMean(usual);
    scales[k] = deviation > 1e-12 * Math.abs(means[k]) ? scaleFor(deviation) : 0;
  }
  return { means, scales };
}

export function standardised(figures: Float64Array, { means, scales }: Standardisation): Matrix {
  const matrix = zeros(figures.length / means.length, means.length);
  for (let at = 0; at < figures.length; )
    for (let k = 0; k < means.length; k++, at++) matrix.values[at] = scaled(figures[at], means[k], scales[k]);
  return matrix;
}
