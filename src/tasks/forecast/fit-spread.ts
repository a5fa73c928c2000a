import { yieldToEventLoop } from "../../common/pauses.js";
import { conformalQuantile } from "../../ensemble/calibration.js";
import { type LocalErrors, signedQuantile } from "../../ensemble/local-errors.js";
import { addOuterProduct, factorizeInto, solve } from "../../math/cholesky.js";
import { pieces, spreadCases } from "../../math/matrix.js";
import { mean } from "../../math/statistics.js";
import type { Backtest } from "./backtest.js";
import { BEHAVIOUR_FEATURES } from "./features.js";
import {
  errorSize,
  FAR_FROM_FLOOR,
  heightOf,
  SPREAD_TERMS,
  type Spread,
  writeSpreadTerms,
} from "./spread.js";

const MOST_ROWS = 12_000;
/** As how many independent errors each prior counts: the history's own scale, its terms' lack of weight, the usual shape and symmetry. */
const PRIOR_ERRORS = { scale: 2, terms: 10, shape: 20, skew: 400 };
/** An error counts as at most this many times its expected size. */
const LARGEST_ERROR = 8;
const STEPS = 8;
const STEP_SIZE = 0.7;
/** Forecasts near their floor are put in this many bins, each of which keeps its percentiles. */
const BINS = 8;
const KEPT = 99;

/** `forecasts` are of the backtest's held-out rows. */
export async function fitSpread(
  { table, actual, heldOut, independent }: Backtest,
  forecasts: Float64Array,
): Promise<Spread> {
  const errors = Array.from(spreadCases(heldOut.length, MOST_ROWS), (k) => {
    const [r, terms] = [heldOut[k], new Float64Array(SPREAD_TERMS)];
    writeSpreadTerms(table, r, forecasts[k], terms);
    return {
      terms,
      scale: table.scale[r],
      floor: table.floor[r],
      forecast: forecasts[k],
      error: actual[r] - forecasts[k],
    };
  });
  const worth = independent / errors.length;
  const weights = new Float64Array(SPREAD_TERMS);
  const priors = weights.map((_, j) => (j === BEHAVIOUR_FEATURES ? PRIOR_ERRORS.scale : PRIOR_ERRORS.terms));
  // Fisher scoring for a Laplace likelihood, under which the size is the mean absolute error.
  const information = new Float64Array(SPREAD_TERMS ** 2);
  for (const { terms } of errors) addOuterProduct(information, terms, worth);
  for (let j = 0; j < SPREAD_TERMS; j++) information[j * (SPREAD_TERMS + 1)] += priors[j];
  factorizeInto(information, SPREAD_TERMS, information);
  for (let step = 0; step < STEPS; step++) {
    await yieldToEventLoop();
    const gradient = weights.map((weight, j) => -priors[j] * weight);
    for (const { terms, scale, error } of errors) {
      const excess = Math.min(Math.abs(error) / errorSize(weights, terms, scale), LARGEST_ERROR) - 1;
      for (let j = 0; j < SPREAD_TERMS; j++) gradient[j] += worth * excess * terms[j];
    }
    solve(information, gradient);
    for (let j = 0; j < SPREAD_TERMS; j++) weights[j] += STEP_SIZE * gradient[j];
  }
  const scaled = errors.map(({ terms, scale, floor, forecast, error }) => {
    const size = errorSize(weights, terms, scale);
    return { height: heightOf(forecast, floor, size), error: error / size };
  });
  // A size that rests on few errors is itself uncertain. Student's t widens a 90% interval by about this factor.
  weights[BEHAVIOUR_FEATURES] += Math.log(1 + 1 / (independent + PRIOR_ERRORS.scale));
  return { weights, shape: fitShape(scaled, worth) };
}

/** Of the logistic distribution whose mean size is 1. */
function usualQuantile(level: number): number {
  return Math.log(level / (1 - level)) / Math.log(4);
}

/** Each bin's own quantiles, shrunk towards symmetric ones of all the errors, and those towards a usual shape. */
function fitShape(errors: { height: number; error: number }[], worth: number): LocalErrors {
  errors.sort((a, b) => a.height - b.height);
  const near = errors.filter(({ height }) => height < FAR_FROM_FLOOR).length;
  const places = Int32Array.from(errors.keys());
  const size = Math.max(errors.length / BINS, 50);
  const bins = [...pieces(places.subarray(0, near), size), places.subarray(near)].filter(
    ({ length }) => length > 0,
  );
  const sizes = Float64Array.from(errors, ({ error }) => Math.abs(error)).sort();
  const shrunk = (own: number, count: number, usual: number, prior: number): number =>
    usual + ((own - usual) * count) / (count + prior);
  const levels = new Float64Array(KEPT).map((_, k) => (k + 1) / (KEPT + 1));
  const pooled = levels.map((level) =>
    errors.length === 0
      ? usualQuantile(level)
      : shrunk(
          Math.sign(level - 0.5) * conformalQuantile(sizes, Math.abs(2 * level - 1)),
          worth * errors.length,
          usualQuantile(level),
          PRIOR_ERRORS.shape,
        ),
  );
  const shape: { predictions: number[]; errors: Float64Array[] } = { predictions: [], errors: [] };
  for (const bin of bins) {
    const height = mean(Array.from(bin, (k) => errors[k].height));
    if (height <= (shape.predictions.at(-1) ?? -1)) continue;
    const own = Float64Array.from(bin, (k) => errors[k].error).sort();
    // Near the floor the skew is certain, whereas further up it may be the luck of one period, as a bias surely is.
    const prior = PRIOR_ERRORS.skew * (height / FAR_FROM_FLOOR) ** 4;
    const shift = height < FAR_FROM_FLOOR ? 0 : signedQuantile(own, 0.5);
    shape.predictions.push(height);
    shape.errors.push(
      levels.map((level, k) =>
        shrunk(signedQuantile(own, level) - shift, worth * bin.length, pooled[k], prior),
      ),
    );
  }
  return bins.length > 0
    ? { predictions: Float64Array.from(shape.predictions), errors: shape.errors }
    : { predictions: Float64Array.of(0), errors: [pooled] };
}
