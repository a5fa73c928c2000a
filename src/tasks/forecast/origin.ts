// One series as it stood at one row: the local forecasts from there, and the unit in which errors are measured.
import * as v from "valibot";
import { finite, nonNegative, positive, wholeNumber } from "../../common/options.js";
import type { Series } from "../../data/windows/panel.js";
import { type OrdinalEncoder, ordinal } from "../../features/ordinal.js";
import { mean } from "../../math/statistics.js";
import {
  type Effects,
  effectsIn,
  effectsSchema,
  type KnownCode,
  knownCodeSchema,
  withoutEffects,
} from "./effects.js";
import { cleaned } from "./local/clean.js";
import { type History, historyOf, LOCAL, LOCAL_NAMES } from "./local/local.js";

/** How the series of one target are read. */
export interface Design {
  /** Its place among the panel's targets. */
  target: number;
  /** The most rows that are fitted, and those that global forecasters see one by one. */
  history: number;
  window: number;
  /** In whole rows, the shortest first. */
  seasons: number[];
  /** The calendar's periods in seconds. */
  cycles: number[];
  known: KnownCode[];
  effects?: Effects;
  /** For each other target and past input, what brings its steps to the size of the target's. */
  pastScales: number[];
  columns: OrdinalEncoder;
  /** For a history that never moved: the usual step as a fraction of a series' size, and a small series' step. */
  usualStep: { relative: number; least: number };
}

export const designSchema: v.GenericSchema<Design> = v.object({
  target: wholeNumber(0),
  history: wholeNumber(1),
  window: wholeNumber(1),
  seasons: v.array(wholeNumber(2)),
  cycles: v.array(positive),
  known: v.array(knownCodeSchema),
  effects: v.optional(effectsSchema),
  pastScales: v.array(finite),
  columns: ordinal.schema,
  usualStep: v.object({ relative: nonNegative, least: positive }),
});

/** The scale is the mean error, where each earlier one weighs less: by a factor of e over this many rows, or two seasons. */
const MEMORY = 24;
/** With fewer errors than this, the usual step stands in for the rest. */
const FEWEST_ERRORS = 4;
/** A history without noise gets this fraction of its mean step, so that rounding is not magnified. */
const LEAST_SCALE = 1e-6;

export interface Origin {
  series: Series;
  row: number;
  /** Its values are without the effects of known inputs. */
  history: History;
  /** The same rows as they were read. */
  readings: Float64Array;
  /** Puts the effects at a lead, counted from 0, into a value. */
  restore(value: number, lead: number): number;
  /** The forecasts of `LOCAL_NAMES`. */
  local: Float64Array[];
  /** For each lead: the forecast that global forecasters correct, and the size of its error as the history suggests. */
  base: Float64Array;
  scales: Float64Array;
  /** The one-step scale, and the mean size of the values that it was measured at. */
  step: number;
  size: number;
}

/** The rows of a target that are fitted at an origin. A target without any value so far is taken as 0. */
export function readingsAt(
  values: Float64Array,
  row: number,
  { history, seasons }: Pick<Design, "history" | "seasons">,
): Float64Array {
  const readings = cleaned(values.subarray(Math.max(0, row + 1 - history), row + 1), seasons[0]);
  return readings.length > 0 ? readings : Float64Array.of(0);
}

export function originOf(design: Design, series: Series, row: number, horizon: number): Origin {
  const { effects, seasons, usualStep } = design;
  const readings = readingsAt(series.targets[design.target], row, design);
  const { length } = readings;
  const [values, restoreAt] = effects
    ? withoutEffects(
        readings,
        effectsIn(effects, design.known, series.known, row + 1 - length, row + 1 + horizon),
        effects.multiply,
      )
    : [readings, (value: number) => value];
  const restore = (value: number, lead: number): number => restoreAt(value, length + lead);
  const history = historyOf(values, seasons, horizon);
  const local = LOCAL_NAMES.map((name) => LOCAL[name](history).map(restore));
  const [smoothing, theta] = [
    local[LOCAL_NAMES.indexOf("exponential smoothing")],
    local[LOCAL_NAMES.indexOf("Theta")],
  ];

  const { errors, growth } = history.smoothed;
  const discount = 1 - 1 / Math.max(MEMORY, 2 * (seasons[0] ?? 1));
  const size = discountedSize(history.adjusted, discount);
  const own = discountedSize(errors, discount);
  const usual = usualStep.relative * size || usualStep.least;
  const trust = Math.min(1, errors.length / FEWEST_ERRORS);
  const moved = mean(values.subarray(1).map((value, t) => Math.abs(value - values[t])));
  const step = moved > 0 ? Math.max(trust * own + (1 - trust) * usual, LEAST_SCALE * moved) : usual;
  return {
    series,
    row,
    history,
    readings,
    restore,
    local,
    base: smoothing.map((value, k) => value + (theta[k] - value) / 2),
    scales: growth.map(
      (factor, k) => restore(step * factor * Math.max(0.2, history.factors[k]), k) - restore(0, k) || step,
    ),
    step,
    size,
  };
}

/** The mean absolute value, where each weighs `discount` times as much as the next. */
export function discountedSize(values: Float64Array, discount: number): number {
  let [sum, weight] = [0, 0];
  for (let t = 0; t < values.length; t++) {
    sum = discount * sum + Math.abs(values[t]);
    weight = discount * weight + 1;
  }
  return sum / weight || 0;
}
