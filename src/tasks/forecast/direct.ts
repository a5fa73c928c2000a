// The inputs of a direct autoregression: a window as it was read, less the mean of its last season and divided by the
// history's spread. A positive series is taken as logarithms.
import { WEEK } from "../../data/calendar/dates.js";
import { phaseOf } from "../../features/dates.js";
import { extentOf } from "../../math/bounds.js";
import { mean } from "../../math/statistics.js";
import { type Design, usualStep } from "./design.js";
import { termCount, writeTerms } from "./effects.js";
import { blockEnds, blockMeans, type FeatureWriter } from "./features.js";
import type { Origin } from "./origin.js";

const CYCLES = 3;
/** Three harmonics tell the seven weekdays apart. */
const WEEK_HARMONICS = 3;

export interface Scaling {
  isLog: boolean;
  centre: number;
  spread: number;
}

export function directFeatures(
  design: Design,
  origin: Origin,
  past: readonly number[],
): [Scaling, FeatureWriter] {
  const { seasons, window, known, effects, cycles } = design;
  const { readings, series, row, step, size } = origin;
  const isLog = origin.floor === 0 && extentOf(readings)[0] > 0;
  const values = isLog ? readings.map(Math.log) : readings;
  const { length } = values;
  const middle = mean(values);
  let deviation = 0;
  for (let t = 0; t < length; t++) deviation += Math.abs(values[t] - middle) / length;
  const spread = Math.max(deviation, isLog ? step / size : step);
  const first = seasons[0] ?? 1;
  const centre = mean(values.subarray(-first));
  const atOrigin = [
    ...(design.mean === undefined ? [] : [isLog ? Math.log(design.mean) : design.mean]),
    ...blockMeans(values, [...blockEnds(window), Infinity]),
    ...seasons.flatMap((season) => [
      values[length - 1 - season],
      season + first <= length ? mean(values.subarray(-season - first, -season)) : Number.NaN,
    ]),
  ].map((value) => (value - centre) / spread);

  // Drift, known inputs and the calendar act in usual steps, whatever the spread of this history.
  const outside = usualStep(design, size) / (isLog ? size : 1) / spread;
  const shape = { spans: effects?.spans ?? [1], harmonics: 0 };
  const terms = new Float64Array(termCount(known, shape));
  const write: FeatureWriter = (lead, add) => {
    add(outside);
    for (const feature of atOrigin) add(feature);
    for (const feature of past) add(feature / spread / (isLog ? size : 1));
    const backs = seasons.map((season) => season * Math.ceil((lead + 1) / season));
    seasons.forEach((season, k) => {
      for (let cycle = 0; cycle < CYCLES; cycle++)
        add((values[length + lead - backs[k] - cycle * season] - centre) / spread);
    });
    for (const back of known.length > 0 ? [0, lead + 1, ...backs] : []) {
      writeTerms(known, shape, series, row + 1 + lead - back, terms);
      for (const term of terms) add(outside * term);
    }
    for (const period of cycles) {
      const angle = 2 * Math.PI * phaseOf(series.clock?.[row + 1 + lead] ?? Number.NaN, period);
      for (let k = 1; k <= (period === WEEK ? WEEK_HARMONICS : 1); k++) {
        add(outside * Math.cos(k * angle));
        add(outside * Math.sin(k * angle));
      }
    }
  };
  return [{ isLog, centre, spread }, write];
}
