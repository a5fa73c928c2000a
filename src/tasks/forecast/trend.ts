import { anchorsOf, type Dataset } from "../../data/dataset.js";
import { pieces, range } from "../../math/matrix.js";
import { moments } from "../../math/statistics.js";

const STRETCHES = 12;
/** The correlation of level with time that makes a trend. */
const TRENDING = 0.9;
/** The correlations of pace with level at which a trend may gather pace, and at which it surely does. */
const GATHERING = { maybe: 0.3, surely: 0.8 };
/** The standard errors from 0 at which a mean pace is no accident of a random walk. */
const CERTAIN = 4.5;

/** What only the whole of a series can tell, and a few held-out stretches cannot. */
export interface Trend {
  isPresent: boolean;
  /**
   * It trends without gathering pace. A weight on its level would then be noise, or pull forecasts back to
   * the training range, and held-out windows lie too near that range to show it.
   */
  isSteady: boolean;
  /** Its pace follows its level beyond doubt, as in compound growth. */
  isCompounding: boolean;
  /** It moves one way beyond doubt, so a forecast has something to gain over persistence. */
  isCertain: boolean;
}

export function trendOf({ size, target }: Dataset): Trend {
  const anchors = anchorsOf(target) as Float64Array;
  const levels = pieces(range(0, size), Math.ceil(size / STRETCHES)).map(
    (cases) => moments(Array.from(cases, (i) => anchors[i])).mean,
  );
  const paces = levels.slice(1).map((level, k) => level - levels[k]);
  const midpoints = paces.map((pace, k) => levels[k] + pace / 2);
  const { mean, deviation, count } = moments(paces);
  const isPresent = Math.abs(correlation(levels, [...levels.keys()])) > TRENDING;
  const gathering = correlation(midpoints, paces);
  return {
    isPresent,
    isSteady: isPresent && !(gathering > GATHERING.maybe),
    isCompounding: isPresent && gathering > GATHERING.surely,
    isCertain: Math.abs(mean) * Math.sqrt(count - 1) > CERTAIN * deviation,
  };
}

/** NaN if either side is constant. */
function correlation(a: number[], b: number[]): number {
  const [ofA, ofB] = [moments(a), moments(b)];
  const products = a.map((value, k) => (value - ofA.mean) * (b[k] - ofB.mean));
  return moments(products).mean / ofA.deviation / ofB.deviation;
}
