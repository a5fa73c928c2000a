// One target of one unit, with forecasts of it, as a chart.
import { percent } from "../../common/format.js";
import type { Dataset } from "../../data/dataset.js";
import { lastWindows } from "../../data/windows/select.js";
import { realTime } from "../../data/windows/times.js";
import { clamp } from "../../math/bounds.js";
import { mean } from "../../math/statistics.js";
import type { Model } from "../../model/model.js";
import { seasonsIn, windowsOf } from "../../tasks/forecast/series.js";
import type { Chart, Layer } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { sampleOf, thinned } from "../statistics.js";
import { recordingAxis } from "./recording.js";

export const MOST_SERIES = 4;
const MOST_POINTS = 600;
/** The history before a forecast is three seasons, but within these numbers of horizons and at least these rows. */
const HISTORY = { seasons: 3, fewestHorizons: 3, mostHorizons: 8, rows: 36 };
/** The black one among the looks. */
const ACTUAL = 5;

export interface Series {
  dataset: Dataset;
  /** The unit's last case. */
  last: number;
  /** Its place among the panel's targets. */
  target: number;
}

/** The values forecast for one target from a case, which is its origin. */
export interface Path {
  index: number;
  prediction: number[];
  lower?: number[];
  upper?: number[];
}

export function valuesOf({ dataset, last, target }: Series): Float64Array {
  const { panel, units } = windowsOf(dataset);
  return panel.series[units[last]].targets[target];
}

/** Every series. The units are in order of their first target's recent size, the largest first. */
export function seriesBySize(dataset: Dataset): Series[] {
  const windows = windowsOf(dataset);
  const sizeOf = (last: number): number => {
    const recent = valuesOf({ dataset, last, target: 0 }).subarray(-HISTORY.rows);
    return mean(recent.filter(Number.isFinite).map(Math.abs)) || 0;
  };
  return Array.from(lastWindows(windows), (last) => ({ last, size: sizeOf(last) }))
    .sort((a, b) => b.size - a.size)
    .flatMap(({ last }) => windows.panel.targets.map((_, target) => ({ dataset, last, target })));
}

/** Says that only the largest series are shown, or nothing if all are. */
export function leftOutOf(shown: readonly unknown[], all: readonly unknown[]): string {
  return shownOf(shown.length, all.length, "series, the largest first");
}

/** The unit's name where units have names, and the target's where that does not tell series apart. */
export function seriesName({ dataset, last, target }: Series): string {
  const { ids } = dataset;
  const { panel, units } = windowsOf(dataset);
  const unit = ids?.values[last] ?? (panel.series.length > 1 ? `series ${units[last] + 1}` : undefined);
  const name = nameOf(panel.targets[target]);
  if (unit === undefined) return name;
  return panel.targets.length > 1 ? `${nameOf(unit)}: ${name}` : nameOf(unit);
}

/** Gives a row's place on the time axis. */
function timesOf({ dataset, last }: Series): (row: number) => number {
  const windows = windowsOf(dataset);
  const { units, rows } = windows;
  const cases = rows.subarray(units.indexOf(units[last]), last + 1);
  let at = cases.length - 1;
  return (row) => {
    // Rows may be unevenly spaced, so each is counted from the nearest case before it.
    while (at > 0 && cases[at] > row) at--;
    while (cases[at + 1] <= row) at++;
    return realTime(windows, last + 1 - cases.length + at, row - cases[at]);
  };
}

/** The times and values of the rows from `start` up to `end` or, where rows only sample uneven readings, of those. */
function actualOf(series: Series, start: number, end: number): [Float64Array, Float64Array] {
  const { panel, units, rows, ends } = windowsOf(series.dataset);
  const timeAt = timesOf(series);
  const readings = panel.series[units[series.last]].readings?.[series.target];
  if (!readings) {
    const values = valuesOf(series).subarray(start, end);
    return [values.map((_, k) => timeAt(start + k)), values];
  }
  const shift = timeAt(rows[series.last]) - ends[series.last];
  const times = readings.times.map((time) => time + shift);
  const [first, last] = [timeAt(start), timeAt(end - 1)];
  const isShown = (_: number, k: number): boolean => times[k] >= first && times[k] <= last;
  return [times.filter(isShown), readings.values.filter(isShown)];
}

/** The series from some way before the first of the paths, which are in time order, to the end of the last. */
export function seriesChart(model: Model, series: Series, paths: readonly Path[], level: number): Chart {
  const windows = windowsOf(series.dataset);
  const { panel, rows, windowing } = windows;
  const { horizon } = panel;
  const timeAt = timesOf(series);
  const cycles = (HISTORY.seasons * (seasonsIn(windowing).at(-1) ?? 1)) / horizon;
  const horizons = Math.round(clamp(cycles, HISTORY.fewestHorizons, HISTORY.mostHorizons));
  const history = Math.max(HISTORY.rows, horizons * horizon);
  const start = Math.max(0, rows[paths[0].index] + 1 - history);
  const [times, actual] = actualOf(series, start, rows[paths[paths.length - 1].index] + 1 + horizon);
  const leads = sampleOf([...Array(horizon).keys()], MOST_POINTS);
  // Each path ends in a break.
  const x = paths.flatMap(({ index }) => [...leads.map((lead) => timeAt(rows[index] + 1 + lead)), NaN]);
  const along = (field: "prediction" | "lower" | "upper"): number[] =>
    paths.flatMap((path) => [...leads.map((lead) => path[field]?.[lead] ?? NaN), NaN]);

  const label = `${percent(level)} interval`;
  const layers: (Layer | false | undefined)[] = [
    paths[0].lower && { mark: "band", series: 0, label, x, y: along("upper"), low: along("lower") },
    { mark: "guide", series: ACTUAL, label: "actual", ...thinned(times, actual, MOST_POINTS) },
    { mark: "line", series: 0, label: "forecast", x, y: along("prediction") },
  ];
  return {
    title: seriesName(series),
    x: recordingAxis(model, windows, series.last),
    y: { label: nameOf(panel.targets[series.target]) },
    layers: layers.filter((layer) => !!layer),
  };
}
