// The two ways in which a global forecaster may read the table's rows, and what its output stands for in each.
import { subset } from "../../data/dataset.js";
import { categoryCounts, ordinal } from "../../features/ordinal.js";
import { clamp } from "../../math/bounds.js";
import { joinColumns, type Matrix, takeRows } from "../../math/matrix.js";
import type { Design } from "./design.js";
import { type Table, widthsOf } from "./table.js";

export interface InputKind {
  matrix(table: Table, rows: Int32Array): Matrix;
  /** For each column, its number of categories, or 0 for a number. */
  categories(design: Design): number[];
  /** The output that stands for a row's value, clipped so that a few shocks do not decide a fit. And the reverse. */
  encode(table: Table, row: number, value: number): number;
  decode(table: Table, row: number, output: number): number;
}

/** In expected errors. Near 0 all large corrections are upward, and clipping them as hard would bias the forecast. */
const LARGEST_CORRECTION = { usual: 4, nearZero: 30 };
/** In spreads of the history. */
const LARGEST_VALUE = 10;

/** The local forecasts, and all else that may tell how to correct their base. */
const corrections: InputKind = {
  matrix({ features, design, dataset: { size, columns }, cases }, rows) {
    const own = takeRows(features, rows);
    if (columns.length === 0) return own;
    const units = subset(
      { size, channels: [], columns },
      rows.map((r) => cases[r]),
    );
    return joinColumns([own, ordinal.encode(design.columns, units)]);
  },
  categories: (design) => [
    ...new Array<number>(widthsOf(design).features).fill(0),
    ...categoryCounts(design.columns),
  ],
  encode({ base, scale, floor }, r, value) {
    const most = base[r] - floor[r] < scale[r] ? LARGEST_CORRECTION.nearZero : LARGEST_CORRECTION.usual;
    return clamp((value - base[r]) / scale[r], -most, most);
  },
  decode: ({ base, scale }, r, output) => base[r] + scale[r] * output,
};

/** The scaled window, from which the value is forecast directly. */
const direct: InputKind = {
  matrix: (table, rows) => takeRows(table.direct, rows),
  categories: (design) => new Array<number>(widthsOf(design).direct).fill(0),
  encode({ isLog, centre, spread }, r, value) {
    return clamp(
      ((isLog[r] ? Math.log(Math.max(0, value)) : value) - centre[r]) / spread[r],
      -LARGEST_VALUE,
      LARGEST_VALUE,
    );
  },
  decode({ isLog, centre, spread }, r, output) {
    const value = centre[r] + spread[r] * clamp(output, -LARGEST_VALUE, LARGEST_VALUE);
    return isLog[r] ? Math.exp(value) : value;
  },
};

export const INPUTS = { corrections, direct };
export type InputsName = keyof typeof INPUTS;
