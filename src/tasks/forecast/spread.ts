// The distribution of a forecast's error: a log-linear model of its size, and a shape that follows how near the forecast
// is to a floor of 0. Fitting is in fit-spread.ts.
import * as v from "valibot";
import {
  type LocalErrors,
  localErrorsSchema,
  offsetAt,
  signedQuantile,
} from "../../ensemble/local-errors.js";
import { clamp } from "../../math/bounds.js";
import { dot } from "../../math/statistics.js";
import { BEHAVIOUR_FEATURES } from "./features.js";
import type { Table } from "./table.js";

/** The history's behaviour, a constant, the local forecasts' disagreement, and the forecast's level. */
export const SPREAD_TERMS: number = BEHAVIOUR_FEATURES + 3;
/** From this many expected errors above its floor on, a forecast's distribution no longer feels it. */
export const FAR_FROM_FLOOR = 6;
/** The logarithms of the least and the greatest factor on a history's own scale. */
const LOG_FACTORS = [-12, 3];

export interface Spread {
  weights: Float64Array;
  /** Errors in units of their expected size, by the forecast's height above its floor in the same units. */
  shape: LocalErrors;
}

export const spreadSchema: v.GenericSchema<Spread> = v.object({
  weights: v.pipe(v.instance(Float64Array), v.length(SPREAD_TERMS)),
  shape: localErrorsSchema,
});

/** Writes what the size of a row's error depends on. */
export function writeSpreadTerms(table: Table, r: number, forecast: number, terms: Float64Array): void {
  const { features, local, scale, step, size, base } = table;
  for (let j = 0; j < BEHAVIOUR_FEATURES; j++) terms[j] = features.values[r * features.columns + j];
  let disagreement = Math.abs(base[r] - forecast);
  for (const own of local) disagreement += Math.abs(own[r] - forecast);
  terms[BEHAVIOUR_FEATURES] = 1;
  terms[BEHAVIOUR_FEATURES + 1] = Math.log(0.5 + disagreement / (local.length + 1) / scale[r]);
  terms[BEHAVIOUR_FEATURES + 2] = Math.log(
    (Math.abs(forecast) + 0.1 * (size[r] + step[r])) / (1.1 * size[r] + 0.1 * step[r]),
  );
}

/** The expected absolute error of a row's forecast. */
export function errorSize(weights: Float64Array, terms: Float64Array, scale: number): number {
  return scale * Math.exp(clamp(dot(weights, terms), LOG_FACTORS[0], LOG_FACTORS[1]));
}

export function heightOf(forecast: number, floor: number, size: number): number {
  return Math.min((forecast - floor) / size, FAR_FROM_FLOOR);
}

/** For each of the levels, that quantile of every row. */
export function quantilesOf(
  { weights, shape }: Spread,
  table: Table,
  forecasts: Float64Array,
  levels: readonly number[],
): Float64Array[] {
  const terms = new Float64Array(SPREAD_TERMS);
  const sizes = forecasts.map((forecast, r) => {
    writeSpreadTerms(table, r, forecast, terms);
    return errorSize(weights, terms, table.scale[r]);
  });
  return levels.map((level) => {
    const line = {
      predictions: shape.predictions,
      offsets: Float64Array.from(shape.errors, (own) => signedQuantile(own, level)),
    };
    return forecasts.map((forecast, r) => {
      const floor = table.floor[r];
      const quantile = Math.max(
        floor,
        forecast + sizes[r] * offsetAt(line, heightOf(forecast, floor, sizes[r])),
      );
      return table.isCount[r] ? Math.round(quantile) + 0 : quantile;
    });
  });
}
