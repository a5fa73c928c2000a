// What global forecasters see of one lead from one origin. Values enter as their distance from the base forecast in
// units of its expected error, so that series of any size and level teach one model.
import { phaseOf } from "../../features/dates.js";
import { mean } from "../../math/statistics.js";
import { type Design, usualStep } from "./design.js";
import { scaledMean } from "./effects.js";
import { cleaned } from "./local/clean.js";
import { discountedSize, type Origin } from "./origin.js";

/** The earlier cycles that are read of each season. */
const CYCLES = 3;
/** Each block of lags is this much longer than the one before, and the first few are single rows. */
const BLOCK_GROWTH = 1.4;
/** Recent means are over a season, but no more rows than these. */
const RECENT_ROWS = 24;
/** The most blocks of all the other inputs together. */
const MOST_PAST_BLOCKS = 96;

/** Adds the features at a lead, counted from 0. */
export type FeatureWriter = (lead: number, add: (feature: number) => void) => void;

/** The ends of blocks of rows that go back over `rows`, counted from the origin. */
export function blockEnds(rows: number, growth: number = BLOCK_GROWTH): number[] {
  const ends = [1];
  for (let end = 1; end < rows; ends.push(end))
    end = Math.min(rows, Math.max(end + 1, Math.round(growth * end)));
  return ends;
}

/** The mean of each block. One that lies before the first row repeats the block after it. */
export function blockMeans(values: Float64Array, ends: readonly number[]): number[] {
  const { length } = values;
  const means: number[] = [];
  ends.forEach((end, k) => {
    const start = ends[k - 1] ?? 0;
    means.push(
      start < length ? mean(values.subarray(Math.max(0, length - end), length - start)) : means[k - 1],
    );
  });
  return means;
}

/** How the history behaves. These come first, since they also predict the size of an error. */
function behaviour(design: Design, { history, step, size, scales, ratios }: Origin): FeatureWriter {
  const { adjusted, smoothed, values } = history;
  const centre = mean(adjusted);
  const spread = mean(adjusted.map((value) => Math.abs(value - centre)));
  const ratio = (own: number, unit: number): number => Math.log((own + 0.1 * unit) / unit) || 0;
  const own = [
    ratio(discountedSize(smoothed.errors, 0.75), step),
    ratio(discountedSize(smoothed.errors, 1), step),
    Math.log(Math.min(1000, 1 + size / step)) / 2,
    2 / Math.sqrt(values.length),
    smoothed.gain,
    Math.log(Math.min(10, usualStep(design, size) / step)),
  ];
  return (lead, add) => {
    add(Math.log(lead + 1));
    add(Math.log(smoothed.growth[lead]));
    add(ratio(spread, step * smoothed.growth[lead]));
    add(Math.log(scales[lead] / (step * smoothed.growth[lead])));
    add(Math.log(ratios[lead]));
    own.forEach(add);
  };
}
export const BEHAVIOUR_FEATURES = 11;

function localForecasts(_: Design, { local, base, scales, history }: Origin): FeatureWriter {
  return (lead, add) => {
    for (const forecast of local) add((forecast[lead] - base[lead]) / scales[lead]);
    add((history.smoothed.level * (history.factors[lead] - 1) + history.offsets[lead]) / scales[lead]);
  };
}

/** The seasonally adjusted history, each block with the season of the lead. */
function lags(design: Design, { history, base, scales }: Origin): FeatureWriter {
  const { adjusted, factors, offsets } = history;
  const means = blockMeans(adjusted, [
    ...blockEnds(design.window),
    ...[2, 4].map((k) => k * design.window),
    Infinity,
  ]);
  if (design.mean !== undefined) means.push(design.mean);
  return (lead, add) => {
    for (const value of means) add((value * factors[lead] + offsets[lead] - base[lead]) / scales[lead]);
  };
}

/** The lead's place in earlier cycles, and how far the latest rows stood above their own places there. */
function seasonalLags({ seasons }: Design, { history: { values }, base, scales }: Origin): FeatureWriter {
  const last = values.length - 1;
  const latest = (back: number, rows: number): number =>
    back + rows <= values.length
      ? mean(values.subarray(last + 1 - back - rows, last + 1 - back))
      : Number.NaN;
  return (lead, add) => {
    const addValue = (value: number): void => add((value - base[lead]) / scales[lead]);
    for (const season of seasons) {
      const first = season * Math.ceil((lead + 1) / season);
      const at = last + lead + 1 - first;
      for (let cycle = 0; cycle < CYCLES; cycle++) addValue(values[at - cycle * season]);
      addValue(values[at - 1]);
      addValue(values[at + 1]);
      for (const rows of [1, Math.min(seasons[0], RECENT_ROWS)])
        addValue(values[at] + latest(0, rows) - latest(first, rows));
    }
  };
}

/** Each known input at the lead, just before it, at the origin and a season earlier, and their summed effect. */
function knownInputs(
  { known, seasons }: Design,
  { series, row, effects, base, scales }: Origin,
): FeatureWriter {
  const season = seasons[0] ?? 1;
  const span = Math.max(2, Math.min(season, RECENT_ROWS));
  return (lead, add) => {
    const at = row + 1 + lead;
    for (let c = 0; c < known.length; c++) {
      const [code, values] = [known[c], series.known[c]];
      const own = scaledMean(code, values, at);
      add(own);
      add(scaledMean(code, values, at - 1, Math.ceil(span / 8)));
      add(scaledMean(code, values, at, span));
      add(own - scaledMean(code, values, row));
      add(own - scaledMean(code, values, at - season * Math.ceil((lead + 1) / season)));
    }
    const factor = effects.factors[lead];
    if (known.length > 0) add((base[lead] * (factor - 1) + effects.offsets[lead]) / (scales[lead] * factor));
  };
}

/** The other targets and the inputs that are not known in advance, as distances from their means in the history. */
export function pastFeatures(
  { target, window, pastScales }: Design,
  { series, row, readings }: Origin,
): number[] {
  const ends = blockEnds(window).slice(0, Math.max(1, Math.floor(MOST_PAST_BLOCKS / pastScales.length)));
  return [...series.targets.toSpliced(target, 1), ...series.past].flatMap((all, c) => {
    const values = cleaned(all.subarray(row + 1 - readings.length, row + 1));
    const centre = mean(values);
    return blockMeans(values, ends).map((value) => (value - centre) * pastScales[c]);
  });
}

function pastInputs(_: Design, { scales }: Origin, past: readonly number[]): FeatureWriter {
  return (lead, add) => {
    for (const feature of past) add(feature / scales[lead]);
  };
}

function calendar({ cycles }: Design, { series: { clock }, row }: Origin): FeatureWriter {
  return (lead, add) => {
    for (const period of cycles) {
      const phase = phaseOf(clock?.[row + 1 + lead] ?? Number.NaN, period);
      add(phase);
      add(Math.cos(2 * Math.PI * phase));
      add(Math.sin(2 * Math.PI * phase));
    }
  };
}

const FEATURES = [behaviour, localForecasts, lags, seasonalLags, knownInputs, pastInputs, calendar];

/** `past` is the origin's `pastFeatures`. A feature that the history is too short for is NaN. */
export function featuresOf(design: Design, origin: Origin, past: readonly number[]): FeatureWriter {
  const writers = FEATURES.map((make) => make(design, origin, past));
  return (lead, add) => {
    for (const write of writers) write(lead, add);
  };
}
