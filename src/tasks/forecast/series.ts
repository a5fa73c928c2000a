// A forecast's dataset as series. Its cases are origins, and a subset of them shows each series only up to its last.
import type { Dataset } from "../../data/dataset.js";
import { LONGEST_SEASON } from "../../data/seasons.js";
import { TOLERANCE } from "../../data/windows/cutter.js";
import type { Panel, Series } from "../../data/windows/panel.js";
import type { Windowing, Windows } from "../../data/windows/windowing.js";
import { locate } from "../../math/interpolation.js";
import { median } from "../../math/statistics.js";

/** Between uneven readings, a pause of more rows than this is a gap. */
const LONGEST_BRIDGED = 10;

export function windowsOf({ windows }: Dataset): Windows & { panel: Panel; rows: Int32Array } {
  return windows as Windows & { panel: Panel; rows: Int32Array };
}

/** The seasons in whole rows. A fractional one is rounded to the season before it, so that a year holds whole weeks. */
export function seasonsIn({ seasons = [] }: Windowing): number[] {
  const whole: number[] = [];
  for (const season of seasons) {
    const unit = Number.isInteger(season) ? 1 : (whole.at(-1) ?? 1);
    whole.push(unit * Math.round(season / unit));
  }
  return [...new Set(whole)].filter((season) => season > 1 && season <= LONGEST_SEASON);
}

/** For each unit, its rows up to its last case. */
function lengthsOf(dataset: Dataset): Int32Array {
  const { panel, units, rows } = windowsOf(dataset);
  const lengths = new Int32Array(panel.series.length);
  for (let i = 0; i < units.length; i++) lengths[units[i]] = Math.max(lengths[units[i]], rows[i] + 1);
  return lengths;
}

/** The series that have cases, each up to its last. */
export function seriesOf(dataset: Dataset): Series[] {
  const lengths = lengthsOf(dataset);
  return windowsOf(dataset).panel.series.flatMap((series, unit) =>
    lengths[unit] > 0
      ? [{ ...series, targets: series.targets.map((own) => own.subarray(0, lengths[unit])) }]
      : [],
  );
}

/** For each case, the rows of its series that follow it. */
export function remainingOf(dataset: Dataset): Int32Array {
  const { units, rows } = windowsOf(dataset);
  const lengths = lengthsOf(dataset);
  return rows.map((row, i) => lengths[units[i]] - 1 - row);
}

export function usualLength(dataset: Dataset): number {
  return median(lengthsOf(dataset).filter(Boolean)) ?? 0;
}

/** A target's values up to a case's origin, at most `count` of them. */
export function valuesBefore(dataset: Dataset, index: number, target: number, count: number): Float64Array {
  const row = windowsOf(dataset).rows[index];
  return valuesBetween(dataset, index, target, 1 - Math.min(count, row + 1), 1);
}

/** A target's values in the horizon of a case. Those past the end of its series are left out, or are gaps. */
export function valuesAfter(dataset: Dataset, index: number, target: number): Float64Array {
  return valuesBetween(dataset, index, target, 1, 1 + windowsOf(dataset).panel.horizon);
}

/** Rows count from the origin. Uneven readings are read off their line, on the origin's own grid. */
function valuesBetween(
  dataset: Dataset,
  index: number,
  target: number,
  from: number,
  to: number,
): Float64Array {
  const { panel, units, rows, ends, windowing } = windowsOf(dataset);
  const { targets, readings } = panel.series[units[index]];
  if (!readings) return targets[target].subarray(rows[index] + from, rows[index] + to);
  const { times, values } = readings[target];
  const [origin, { spacing }] = [ends[index], windowing];
  const slack = TOLERANCE * spacing;
  return new Float64Array(to - from).map((_, k) => {
    const time = origin + (from + k) * spacing;
    const { left, right, fraction } = locate(times, time);
    const nearest = fraction < 0.5 ? left : right;
    if (Math.abs(times[nearest] - time) <= slack) return values[nearest];
    const isUnseen = from + k <= 0 && times[right] > origin + slack;
    if (left === right || isUnseen || times[right] - times[left] > LONGEST_BRIDGED * spacing)
      return Number.NaN;
    return values[left] + fraction * (values[right] - values[left]);
  });
}
