// Origins and leads as the rows of a table, from which every forecaster is fitted, backtested and applied.
import type { Dataset } from "../../data/dataset.js";
import { LONGEST_SEASON } from "../../data/seasons.js";
import type { Panel } from "../../data/windows/panel.js";
import type { Windowing, Windows } from "../../data/windows/windowing.js";
import { clamp, extentOf } from "../../math/bounds.js";
import { type Matrix, zeros } from "../../math/matrix.js";
import { featuresOf } from "./features.js";
import { LOCAL_NAMES } from "./local/local.js";
import { type Design, type Origin, originsOf } from "./origin.js";

/** Features stop here, so that a sudden jump does not carry a linear model away. */
const LARGEST_FEATURE = 30;

export type ForecastWindows = Windows & { panel: Panel; rows: Int32Array };

/** All arrays have an entry for each row. Forecasts and errors are in units of `scale` from `base`. */
export interface Table {
  dataset: Dataset;
  design: Design;
  /** The case of the dataset, and the lead counted from 0. */
  cases: Int32Array;
  leads: Int32Array;
  base: Float64Array;
  scale: Float64Array;
  /** The one-step scale, and the mean size of the history's latest values in that unit. */
  unit: Float64Array;
  size: Float64Array;
  /** The least value that the series can take: 0 if its history was never negative. */
  floor: Float64Array;
  /** Whether its history holds only whole numbers. */
  isCount: Uint8Array;
  /** The forecasts of `LOCAL_NAMES`, in the target's units. */
  local: Float64Array[];
  features: Matrix;
}

export function windowsOf({ windows }: Dataset): ForecastWindows {
  return windows as ForecastWindows;
}

/** The seasons in whole rows. A long one is rounded to the season before it, so that a year holds whole weeks. */
export function seasonsIn({ seasons = [] }: Windowing): number[] {
  const whole: number[] = [];
  for (const season of seasons) {
    const unit = Number.isInteger(season) ? 1 : (whole.at(-1) ?? 1);
    whole.push(unit * Math.round(season / unit));
  }
  return [...new Set(whole)].filter((season) => season > 1 && season <= LONGEST_SEASON);
}

/** A case's rows must be together. */
export function tableOf(design: Design, dataset: Dataset, cases: Int32Array, leads: Int32Array): Table {
  const { panel, units, rows } = windowsOf(dataset);
  const column = (): Float64Array => new Float64Array(cases.length);
  const [base, scale, unit, size, floor] = [column(), column(), column(), column(), column()];
  const isCount = new Uint8Array(cases.length);
  const local = LOCAL_NAMES.map(column);
  let features = zeros(0, 0);
  let at = 0;
  const add = (feature: number): void => {
    features.values[at++] = clamp(feature, -LARGEST_FEATURE, LARGEST_FEATURE) || 0;
  };
  let originAt: ((row: number) => Origin) | undefined;
  for (let r = 0; r < cases.length; ) {
    const i = cases[r];
    if (!originAt || units[i] !== units[cases[r - 1]]) originAt = originsOf(design, panel.series[units[i]], panel.horizon);
    const origin = originAt(rows[i]);
    const write = featuresOf(design, origin);
    if (r === 0) {
      let width = 0;
      write(0, () => width++);
      features = zeros(cases.length, width);
    }
    const least = extentOf(origin.readings)[0] < 0 ? -Infinity : 0;
    const isWhole = origin.readings.every(Number.isInteger);
    for (; cases[r] === i; r++) {
      const lead = leads[r];
      const [factor, offset] = [origin.effects.factors[lead], origin.effects.offsets[lead]];
      base[r] = origin.base[lead] * factor + offset;
      scale[r] = origin.scales[lead] * factor;
      unit[r] = origin.step;
      size[r] = origin.size / origin.step;
      floor[r] = least;
      isCount[r] = Number(isWhole);
      for (let k = 0; k < local.length; k++) local[k][r] = origin.local[k][lead] * factor + offset;
      write(lead, add);
    }
  }
  return { dataset, design, cases, leads, base, scale, unit, size, floor, isCount, local, features };
}
