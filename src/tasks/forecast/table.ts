// Origins and leads as the rows of a table, from which every forecaster is fitted, backtested and applied.

import { DAY, modulo } from "../../data/calendar/dates.js";
import type { Dataset } from "../../data/dataset.js";
import type { Series } from "../../data/windows/panel.js";
import { clamp } from "../../math/bounds.js";
import { type Matrix, zeros } from "../../math/matrix.js";
import type { Design } from "./design.js";
import { directFeatures } from "./direct.js";
import { type FeatureWriter, featuresOf, pastFeatures } from "./features.js";
import { LOCAL_NAMES } from "./local/local.js";
import { type Origin, originsOf } from "./origin.js";
import { valuesBefore, windowsOf } from "./series.js";

/** Features stop here, so that a sudden jump does not carry a linear model away. */
const LARGEST_FEATURE = 30;

/** Each row is of a case of the dataset, and of a lead counted from 0. A case's rows are together. */
export interface TableRows {
  cases: Int32Array;
  leads: Int32Array;
}

/** All arrays have an entry for each row. Values are in the target's units. */
export interface Entries {
  /** In seconds, of the row that is forecast. It is 0 without a clock. */
  timeOfDay: Float64Array;
  /** The forecast that trees correct, and the size of its error as the history suggests. */
  base: Float64Array;
  scale: Float64Array;
  /** The history's one-step error, and the mean size of its latest values. */
  step: Float64Array;
  size: Float64Array;
  /** The least value that the series can take. */
  floor: Float64Array;
  /** The rows of its history, and 1 if they hold only whole numbers. */
  length: Float64Array;
  isCount: Float64Array;
  /** The forecasts of `LOCAL_NAMES`. */
  local: Float64Array[];
  /** What `INPUTS` reads. */
  features: Matrix;
  direct: Matrix;
  /** The `Scaling` of `direct`. */
  isLog: Float64Array;
  centre: Float64Array;
  spread: Float64Array;
}

export interface Table extends TableRows, Entries {
  dataset: Dataset;
  design: Design;
}

type Widths = Record<"features" | "direct", number>;

/** The columns of a design's `features` and `direct`, counted on a series of one row. */
export function widthsOf(design: Design): Widths {
  const rows = (count: number): Float64Array[] => new Array(count).fill(new Float64Array(2));
  const series = {
    targets: rows(1),
    past: rows(design.pastScales.length),
    known: rows(design.known.length),
  };
  const first = { ...design, target: 0 };
  const origin = originsOf(first, series, 1)(0, new Float64Array(1));
  const past = pastFeatures(first, origin);
  const [features, direct] = [featuresOf(first, origin, past), directFeatures(first, origin, past)[1]].map(
    widthOf,
  );
  return { features, direct };
}

function widthOf(write: FeatureWriter): number {
  let width = 0;
  write(0, () => width++);
  return width;
}

export function emptyEntries(rows: number, widths: Widths): Entries {
  const column = (): Float64Array => new Float64Array(rows);
  return {
    timeOfDay: column(),
    base: column(),
    scale: column(),
    step: column(),
    size: column(),
    floor: column(),
    length: column(),
    isCount: column(),
    local: LOCAL_NAMES.map(column),
    features: zeros(rows, widths.features),
    direct: zeros(rows, widths.direct),
    isLog: column(),
    centre: column(),
    spread: column(),
  };
}

export function arraysOf({ local, features, direct, ...columns }: Entries): (Float64Array | Float32Array)[] {
  return [...Object.values(columns), ...local, features.values, direct.values];
}

/** Makes the function that works out some rows. No row depends on which others are asked for. */
export function entriesOf(design: Design, dataset: Dataset): (rows: TableRows) => Entries {
  const { panel, units, rows } = windowsOf(dataset);
  const widths = widthsOf(design);
  let latest: { series: Series; originAt: ReturnType<typeof originsOf> } | undefined;
  return ({ cases, leads }) => {
    const entries = emptyEntries(cases.length, widths);
    for (let start = 0, end = 0; start < cases.length; start = end) {
      const i = cases[start];
      while (cases[end] === i) end++;
      const series = panel.series[units[i]];
      if (latest?.series !== series) latest = { series, originAt: originsOf(design, series, panel.horizon) };
      const origin = latest.originAt(rows[i], valuesBefore(dataset, i, design.target, design.history));
      writeOrigin(entries, design, origin, leads.subarray(start, end), start);
    }
    return entries;
  };
}

function writeOrigin(
  entries: Entries,
  design: Design,
  origin: Origin,
  leads: Int32Array,
  start: number,
): void {
  const { readings, effects, series, row } = origin;
  const past = pastFeatures(design, origin);
  const [scaling, writeDirect] = directFeatures(design, origin, past);
  for (let k = 0, r = start; k < leads.length; k++, r++) {
    const lead = leads[k];
    const [factor, offset] = [effects.factors[lead], effects.offsets[lead]];
    entries.timeOfDay[r] = modulo(series.clock?.[row + 1 + lead] ?? 0, DAY);
    entries.base[r] = origin.base[lead] * factor + offset;
    entries.scale[r] = origin.scales[lead] * factor;
    entries.step[r] = origin.step;
    entries.size[r] = origin.size;
    entries.floor[r] = origin.floor;
    entries.length[r] = readings.length;
    entries.isCount[r] = Number(origin.isCount);
    for (let m = 0; m < entries.local.length; m++)
      entries.local[m][r] = origin.local[m][lead] * factor + offset;
    entries.isLog[r] = Number(scaling.isLog);
    entries.centre[r] = scaling.centre;
    entries.spread[r] = scaling.spread;
  }
  writeFeatures(entries.features, featuresOf(design, origin, past), leads, start);
  writeFeatures(entries.direct, writeDirect, leads, start);
}

function writeFeatures(
  { values, columns }: Matrix,
  write: FeatureWriter,
  leads: Int32Array,
  start: number,
): void {
  let at = start * columns;
  const add = (feature: number): void => {
    values[at++] = clamp(feature, -LARGEST_FEATURE, LARGEST_FEATURE) || 0;
  };
  for (let k = 0; k < leads.length; k++) write(leads[k], add);
}
