import * as v from "valibot";
import { type Channel, type Dataset, subsetChannel } from "../data/dataset.js";
import type { Readings } from "../math/interpolation.js";
import { type Matrix, spreadCases } from "../math/matrix.js";
import type { EncoderKind } from "./kind.js";
import {
  type Describe,
  figuresOf,
  fitStandardisation,
  type Standardisation,
  standardisationEntries,
  standardisedFigures,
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
  const places = statistics.map((name) => TRENDS.indexOf(name));
  const all = new Float64Array(TRENDS.length);
  return (curve, figures) => {
    writeTrends(curve, all);
    for (let k = 0; k < places.length; k++) figures[k] = all[places[k]];
  };
}

/**
 * In the order of `TRENDS`. One reading has no slope. Sums are taken from the first reading, so that a large level
 * costs no digits.
 */
function writeTrends({ times, values }: Readings, into: Float64Array): void {
  const count = values.length;
  let t = 0;
  let y = 0;
  let tt = 0;
  let ty = 0;
  let yy = 0;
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
  into[0] = values[0] + y / count;
  into[1] = slope;
  into[2] = unexplained > ROUNDING * yy ? Math.sqrt(unexplained / count) : 0;
  into[3] = values[0];
  into[4] = values[count - 1];
}

function encode({ statistics, channels }: TrendsEncoder, dataset: Dataset): Matrix {
  const describe = only(statistics);
  return standardisedFigures(channels, dataset, () => describe);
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
