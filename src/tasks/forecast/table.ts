// Origins and leads as the rows of a table, from which every forecaster is fitted, backtested and applied.
import { DAY, modulo } from "../../data/calendar/dates.js";
import type { Dataset } from "../../data/dataset.js";
import { clamp } from "../../math/bounds.js";
import { type Matrix, zeros } from "../../math/matrix.js";
import type { Design } from "./design.js";
import { directFeatures, type Scaling } from "./direct.js";
import { type FeatureWriter, featuresOf, pastFeatures } from "./features.js";
import { LOCAL_NAMES } from "./local/local.js";
import { originsOf } from "./origin.js";
import { valuesBefore, windowsOf } from "./series.js";

/** Features stop here, so that a sudden jump does not carry a linear model away. */
const LARGEST_FEATURE = 30;

/** All arrays have an entry for each row. Values are in the target's units. */
export interface Table {
  dataset: Dataset;
  design: Design;
  /** The case of the dataset, and the lead counted from 0. */
  cases: Int32Array;
  leads: Int32Array;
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
  scalings: Scaling[];
}

/** The columns of a design's `features` and `direct`, counted on a series of one row. */
export function widthsOf(design: Design): Record<"features" | "direct", number> {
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

/** Makes a table row by row. A case's rows must be together. */
export class TableBuilder {
  readonly table: Table;
  #row = 0;
  #originAt: ReturnType<typeof originsOf> | undefined;

  constructor(design: Design, dataset: Dataset, cases: Int32Array, leads: Int32Array) {
    const column = (): Float64Array => new Float64Array(cases.length);
    this.table = {
      dataset,
      design,
      cases,
      leads,
      timeOfDay: column(),
      base: column(),
      scale: column(),
      step: column(),
      size: column(),
      floor: column(),
      length: column(),
      isCount: column(),
      local: LOCAL_NAMES.map(column),
      features: zeros(0, 0),
      direct: zeros(0, 0),
      scalings: [],
    };
  }

  /** Fills in the rows of the next case. False if there is none. */
  addCase(): boolean {
    const { table } = this;
    const { design, cases, leads } = table;
    const { panel, units, rows } = windowsOf(table.dataset);
    const start = this.#row;
    if (start === cases.length) return false;
    const i = cases[start];
    while (cases[this.#row] === i) this.#row++;
    const end = this.#row;
    if (!this.#originAt || units[i] !== units[cases[start - 1]])
      this.#originAt = originsOf(design, panel.series[units[i]], panel.horizon);
    const origin = this.#originAt(rows[i], valuesBefore(table.dataset, i, design.target, design.history));
    const { readings, effects, series } = origin;
    table.step.fill(origin.step, start, end);
    table.size.fill(origin.size, start, end);
    table.floor.fill(origin.floor, start, end);
    table.length.fill(readings.length, start, end);
    table.isCount.fill(Number(origin.isCount), start, end);
    const past = pastFeatures(design, origin);
    const [scaling, writeDirect] = directFeatures(design, origin, past);
    for (let r = start; r < end; r++) {
      const lead = leads[r];
      const [factor, offset] = [effects.factors[lead], effects.offsets[lead]];
      table.timeOfDay[r] = modulo(series.clock?.[rows[i] + 1 + lead] ?? 0, DAY);
      table.base[r] = origin.base[lead] * factor + offset;
      table.scale[r] = origin.scales[lead] * factor;
      for (let k = 0; k < table.local.length; k++)
        table.local[k][r] = origin.local[k][lead] * factor + offset;
      table.scalings.push(scaling);
    }
    this.#write("features", featuresOf(design, origin, past), start, end);
    this.#write("direct", writeDirect, start, end);
    return true;
  }

  #write(name: "features" | "direct", write: FeatureWriter, start: number, end: number): void {
    const { table } = this;
    if (start === 0) table[name] = zeros(table.cases.length, widthOf(write));
    const { values, columns } = table[name];
    let at = start * columns;
    const add = (feature: number): void => {
      values[at++] = clamp(feature, -LARGEST_FEATURE, LARGEST_FEATURE) || 0;
    };
    for (let r = start; r < end; r++) write(table.leads[r], add);
  }
}
