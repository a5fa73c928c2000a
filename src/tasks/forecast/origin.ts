// One series as it stood at one row: the local forecasts from there, and the unit in which errors are measured.
import type { Series } from "../../data/windows/panel.js";
import { clamp, extentOf } from "../../math/bounds.js";
import { type Design, usualStep } from "./design.js";
import { type Adjustment, effectsIn, withoutEffects } from "./effects.js";
import { cleaned } from "./local/clean.js";
import { type History, historyOf, LOCAL, LOCAL_NAMES } from "./local/local.js";

/** The scale is the mean error, where each earlier one weighs less: by a factor of e over this many rows, or two seasons. */
const MEMORY = 24;
/** With fewer errors than this, the usual step stands in for the rest. */
const FEWEST_ERRORS = 10;
/** A history without noise gets this fraction of its range, so that rounding is not magnified. */
const LEAST_SCALE = 1e-6;

/** The autoregression gets half of the base forecast where its error variance is smoothing's divided by this. */
const AUTOREGRESSION_HANDICAP = 4;
const ROWS_TO_SHOW_A_SIGN = 20;
/** A low season shrinks the expected error no further than this. */
const LEAST_SEASONAL_FACTOR = 0.2;

export interface Origin {
  series: Series;
  row: number;
  /** Its values are without the effects of known inputs, and `effects` puts those into a forecast. */
  history: History;
  effects: Adjustment;
  /** The same rows as they were read. */
  readings: Float64Array;
  /** The least value that the series can take: 0 if it was never negative. */
  floor: number;
  /** Whether all that were not gaps are whole numbers. */
  isCount: boolean;
  /** For each lead, without effects: the forecast that global forecasters correct, and the size of its error. */
  base: Float64Array;
  scales: Float64Array;
  /** For each lead: the autoregression's expected error as a multiple of smoothing's. */
  ratios: Float64Array;
  /** The forecasts of `LOCAL_NAMES`, without effects. */
  local: Float64Array[];
  /** The one-step error of smoothing, and the mean size of the values that it was measured at. */
  step: number;
  size: number;
}

/** Makes the function that gives a series' origin at a row, from the target's values up to there. */
export function originsOf(
  design: Design,
  series: Series,
  horizon: number,
): (row: number, given: Float64Array) => Origin {
  const effectsBetween = design.effects && effectsIn(design.effects, design.known, series);
  const none = { factors: new Float64Array(horizon).fill(1), offsets: new Float64Array(horizon) };
  return (row, given) => {
    const readings = cleaned(given, design.seasons[0]);
    const { length } = readings;
    // Where series go negative, only the whole of one shows that it does not.
    const mayBeSigned = design.isSigned && (given.length === design.history || length < ROWS_TO_SHOW_A_SIGN);
    const floor = mayBeSigned || extentOf(readings)[0] < 0 ? -Infinity : 0;
    const isCount = design.hasCounts && given.every((value) => !(value % 1));
    const own = effectsBetween?.(row + 1 - length, row + 1 + horizon);
    const [values, effects] = own
      ? withoutEffects(readings, own, design.effects?.multiply === true)
      : [readings, none];
    const history = historyOf(values, design.seasons, horizon, floor === 0 && extentOf(values)[0] > 0);
    const local = LOCAL_NAMES.map((name) => LOCAL[name](history));
    return {
      series,
      row,
      history,
      effects,
      readings,
      floor,
      isCount,
      local,
      ...baseOf(design, history, local),
    };
  };
}

/** The mean of smoothing and Theta, moved towards the autoregression as far as that expects a smaller error. */
function baseOf(
  design: Design,
  { values, adjusted, factors, horizon, optimism, smoothed, autoregression }: History,
  local: Float64Array[],
): Pick<Origin, "base" | "scales" | "ratios" | "step" | "size"> {
  const { errors, growth } = smoothed;
  const discount = 1 - 1 / Math.max(MEMORY, 2 * (design.seasons[0] ?? 1));
  const size = discountedSize(adjusted, discount);
  const usual = usualStep(design, size);
  const [least, most] = extentOf(values);
  const trust = most > least ? Math.min(1, errors.length / FEWEST_ERRORS) : 0;
  const step = Math.max(
    trust * discountedSize(errors, discount) + (1 - trust) * usual,
    LEAST_SCALE * (most - least),
  );

  const [smoothing, theta] = (["exponential smoothing", "Theta"] as const).map(
    (name) => local[LOCAL_NAMES.indexOf(name)],
  );
  const [base, scales, ratios] = [0, 1, 2].map(() => new Float64Array(horizon));
  for (let k = 0; k < horizon; k++) {
    const scale = step * growth[k] * Math.max(LEAST_SEASONAL_FACTOR, factors[k]);
    const ratio =
      trust === 1 ? clamp(autoregression.errors[k] / scale || 1, LEAST_SCALE, 1 / LEAST_SCALE) : 1;
    const share = 1 / (1 + AUTOREGRESSION_HANDICAP * ratio ** 2);
    const mean = smoothing[k] + (theta[k] - smoothing[k]) / 2;
    base[k] = mean + share * (autoregression.forecast[k] - mean);
    scales[k] = scale * optimism ** (1 - share) * ratio ** share;
    ratios[k] = ratio;
  }
  return { base, scales, ratios, step, size };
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
