import * as v from "valibot";
import { type Channel, type Dataset, subsetChannel } from "../data/dataset.js";
import type { Readings } from "../math/interpolation.js";
import { joinColumns, type Matrix, spreadCases } from "../math/matrix.js";
import type { EncoderKind } from "./kind.js";
import {
  type Describe,
  figuresOf,
  fitStandardisation,
  type Standardisation,
  standardisationEntries,
  standardised,
} from "./standardise.js";

const SCALING_CASES = 512;
/** What a line leaves unexplained is rounding error below this fraction of the sum of squares. */
export const ROUNDING = 1e-12;

/** A curve's mean, the slope of its least-squares line, its RMS distance from that line, and its two ends. */
export const TRENDS = ["level", "slope", "spread", "first", "last"] as const;

export type Trend = (typeof TRENDS)[number];

/** Curves as a few summary statistics of where they lie and where they are heading. */
export interface TrendsEncoder {
  kind: "trends";
  statistics: Trend[];
  channels: Standardisation[];
}

export function fitTrends({ size, channels }: Dataset, statistics: readonly Trend[] = TRENDS): TrendsEncoder {
  const fitChannel = (channel: Channel): Standardisation => {
    const sample = subsetChannel(channel, spreadCases(size, SCALING_CASES));
    return fitStandardisation(figuresOf(sample, statistics.length, only(statistics)), statistics.length);
  };
  return { kind: "trends", statistics: [...statistics], channels: channels.map(fitChannel) };
}

function only(statistics: readonly Trend[]): Describe {
  return (curve, figures) => {
    const all = trendsOf(curve);
    for (let k = 0; k < statistics.length; k++) figures[k] = all[statistics[k]];
  };
}

/** One reading has no slope. Sums are taken from the first reading, so that a large level costs no digits. */
function trendsOf({ times, values }: Readings): Record<Trend, number> {
  const count = values.length;
  let [t, y, tt, ty, yy] = [0, 0, 0, 0, 0];
  for (let k = 1; k < count; k++) {
    const time = times[k] - times[0];
    const value = values[k] - values[0];
    t += time;
    y += value;
    tt += time * time;
    ty += time * value;
    yy += value * value;
  }
  const covariance = ty - (t * y) / count;
  const slope = covariance / (tt - (t * t) / count);
  const unexplained = yy - (y * y) / count - slope * covariance;
  const spread = unexplained > ROUNDING * yy ? Math.sqrt(unexplained / count) : 0;
  return { level: values[0] + y / count, slope, spread, first: values[0], last: values[count - 1] };
}

function encode({ statistics, channels }: TrendsEncoder, dataset: Dataset): Matrix {
  return joinColumns(
    channels.map((code, c) =>
      standardised(figuresOf(dataset.channels[c], statistics.length, only(statistics)), code),
    ),
  );
}

export const trends: EncoderKind<TrendsEncoder> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("trends"),
      statistics: v.pipe(v.array(v.picklist(TRENDS)), v.minLength(1)),
      channels: v.array(v.object(standardisationEntries)),
    }),
    v.check(({ statistics, channels }) =>
      channels.every(({ means, scales }) =>
        [means, scales].every(({ length }) => length === statistics.length),
      ),
    ),
  ),
  width: ({ statistics, channels }) => statistics.length * channels.length,
  encode,
};
