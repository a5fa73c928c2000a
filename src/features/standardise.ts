// For encoders that describe each curve by a few figures.
import * as v from "valibot";
import type { Channel, Dataset } from "../data/dataset.js";
import { borrowReadings } from "../data/readings.js";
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
  for (let i = 0; i < channel.length.length; i++) {
    const curve = borrowReadings(channel, i);
    if (curve.values.length > 0) describe(curve, figures.subarray(i * width, (i + 1) * width));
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

/** The channels' standardised figures, side by side. A curve without readings gets 0, the mean. */
export function standardisedFigures<Code extends Standardisation>(
  codes: readonly Code[],
  { size, channels }: Dataset,
  describerOf: (code: Code) => Describe,
): Matrix {
  const matrix = zeros(
    size,
    codes.reduce((sum, { means }) => sum + means.length, 0),
  );
  let figures = new Float64Array(0);
  let offset = 0;
  for (let c = 0; c < codes.length; c++) {
    const { means, scales } = codes[c];
    const describe = describerOf(codes[c]);
    if (figures.length !== means.length) figures = new Float64Array(means.length);
    for (let i = 0; i < size; i++) {
      const curve = borrowReadings(channels[c], i);
      if (curve.values.length === 0) continue;
      for (let k = 0; k < figures.length; k++) figures[k] = Number.NaN;
      describe(curve, figures);
      for (let k = 0, at = i * matrix.columns + offset; k < figures.length; k++)
        matrix.values[at + k] = scaled(figures[k], means[k], scales[k]);
    }
    offset += means.length;
  }
  return matrix;
}
