import { DAY } from "../../data/calendar/dates.js";
import type { Dataset } from "../../data/dataset.js";
import { rowsIn } from "../../data/windows/windowing.js";
import { cyclesOf } from "../../features/dates.js";
import { fitOrdinal } from "../../features/ordinal.js";
import { clamp } from "../../math/bounds.js";
import { pieces, range, spreadCases } from "../../math/matrix.js";
import { dot, mean, median, moments, quantiles } from "../../math/statistics.js";
import type { Design } from "./design.js";
import { fitEffects, fitKnownCodes } from "./fit-effects.js";
import { seasonsIn, seriesOf, usualLength, windowsOf } from "./series.js";

/** A history holds this many of the longest cycles or windows, within these rows, but never fewer than three cycles. */
const HISTORY = { cycles: 8, least: 500, most: 1500 };
const ONE_RANGE = 0.25;
const WINDOWS_IN_A_HISTORY = 4;
/** Steps are measured on about this many stretches of at least so many rows. */
const STRETCHES = { most: 200, rows: 30 };
/** The step of series that never moved. */
const TINY_STEP = 1e-12;
const SAMPLE_SERIES = 1000;

export async function fitDesign(dataset: Dataset, target: number): Promise<Design> {
  const { windowing, panel } = windowsOf(dataset);
  const seasons = seasonsIn(windowing);
  const window = Math.max(1, rowsIn(windowing.window, windowing.spacing));
  const longest = Math.max(window, seasons.at(-1) ?? 0);
  const history = Math.max(HISTORY.least, 3 * longest, Math.min(HISTORY.cycles * longest, HISTORY.most));
  const series = seriesOf(dataset);
  const sample = Array.from(spreadCases(series.length, SAMPLE_SERIES), (unit) => series[unit]);
  const steps = sample.map(({ targets }) => meanStep(targets[target]));
  const usual = (each: number[]): number =>
    median(each.filter((value) => value > 0 && value < Infinity)) ?? 0;
  const others = sample.map(({ targets, past }) => [
    ...targets.toSpliced(target, 1),
    ...past.map((own) => own.subarray(0, targets[0].length)),
  ]);
  const known = fitKnownCodes(series);
  const clock = sample.reduce((a, b) => (b.targets[0].length > a.targets[0].length ? b : a)).clock;
  const step = clock && (clock[clock.length - 1] - clock[0]) / (clock.length - 1);
  const cycles =
    clock && step
      ? cyclesOf(clock)
          .map(({ period }) => period)
          .filter((period) => period > 2 * step)
      : [];
  return {
    target,
    history,
    window,
    seasons,
    cycles,
    known,
    effects: await fitEffects(series, target, known, seasons, cycles.includes(DAY)),
    pastScales: others[0].map((_, c) => usual(others.map((own, unit) => steps[unit] / meanStep(own[c])))),
    columns: await fitOrdinal({ size: panel.series.length, channels: [], columns: panel.columns }),
    isSigned:
      2 * sample.filter(({ targets }) => targets[target].some((value) => value < 0)).length > sample.length,
    hasCounts: sample.some(({ targets }) => targets[target].every((value) => !(value % 1))),
    mean: commonMean(
      sample.flatMap(({ targets: { [target]: own } }) => [
        own.subarray(0, own.length >> 1),
        own.subarray(own.length >> 1),
      ]),
    ),
    steps: fitSteps(sample.map(({ targets }) => targets[target])),
  };
}

/** The mean of the series, if their means and deviations differ little beside those deviations. */
export function commonMean(series: readonly Float64Array[]): number | undefined {
  const each = series.map((values) => moments(values));
  const [means, deviations] = [
    moments(each.map(({ mean }) => mean)),
    moments(each.map(({ deviation }) => deviation)),
  ];
  return means.deviation + deviations.deviation < ONE_RANGE * deviations.mean ? means.mean : undefined;
}

/** Regresses the logarithm of the mean step on that of the mean size, over stretches of the series. */
function fitSteps(series: Float64Array[]): Design["steps"] {
  const parts = Math.ceil(STRETCHES.most / series.length);
  const points = series
    .flatMap((values) =>
      pieces(range(0, values.length), Math.max(STRETCHES.rows, values.length / parts)).map((rows) => {
        const own = values.subarray(rows[0], rows[0] + rows.length);
        return [moments(own.map(Math.abs)).mean, meanStep(own)].map(Math.log);
      }),
    )
    .filter((point) => point.every(Number.isFinite));
  if (points.length === 0) return { size: 1, step: TINY_STEP, power: 1, least: TINY_STEP };
  const [sizes, steps] = [0, 1].map((k) => Float64Array.from(points, (point) => point[k]));
  const [size, step] = [mean(sizes), mean(steps)];
  const [x, y] = [sizes.map((own) => own - size), steps.map((own) => own - step)];
  const power = clamp(dot(x, y) / dot(x, x) || 0, 0, 1);
  const [least] = quantiles(steps, [0.05]);
  return { size: Math.exp(size), step: Math.exp(step), power, least: Math.exp(least) / 4 };
}

/** The design for histories of little more than a window, where the user gave one that is short beside the series. */
export function windowDesign(
  design: Design,
  dataset: Dataset,
): { design: Design; below: number } | undefined {
  const below = Math.min(WINDOWS_IN_A_HISTORY * design.window, usualLength(dataset) / 2);
  if (windowsOf(dataset).windowing.defaultWindow || below <= design.window) return undefined;
  return { design: { ...design, history: design.window }, below };
}

function meanStep(values: Float64Array): number {
  const readings = values.filter((value) => !Number.isNaN(value));
  return mean(readings.subarray(1).map((value, t) => Math.abs(value - readings[t]))) || 0;
}
