// A forecast's dataset as series. Its cases are origins, and a subset of them shows each series only up to its last.
import type { Dataset } from "../../data/dataset.js";
import { LONGEST_SEASON } from "../../data/seasons.js";
import type { Panel, Series } from "../../data/windows/panel.js";
import type { Windowing, Windows } from "../../data/windows/windowing.js";
import { median } from "../../math/statistics.js";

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
