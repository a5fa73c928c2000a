import { yieldToEventLoop } from "../../common/pauses.js";
import { leastOnSimplex, STACKING } from "../../ensemble/weights.js";
import type { Backtest } from "./backtest.js";

/** The prior weights count as this many independent errors. */
const PRIOR_ERRORS = 30;
const REWEIGHTINGS = 4;

/** Each row's error in the unit of its series. */
export function scaledErrors(
  { errorUnits, actual }: Backtest,
  rows: Int32Array,
  forecasts: Float64Array,
): Float64Array {
  return forecasts.map((forecast, k) => (forecast - actual[rows[k]]) / errorUnits[rows[k]]);
}

/** For each row, the RMS error of its origin. */
function originErrors({ table: { cases } }: Backtest, rows: Int32Array, errors: Float64Array): Float64Array {
  const sizes = new Float64Array(errors.length);
  for (let start = 0, end = 0; start < errors.length; start = end) {
    let sum = 0;
    for (; end < errors.length && cases[rows[end]] === cases[rows[start]]; end++) sum += errors[end] ** 2;
    sizes.fill(Math.sqrt(sum / (end - start)), start, end);
  }
  return sizes;
}

/** The mean of the origins' RMS errors: least for the expected value, but swayed less by one shock than a sum of squares. */
export function lossOf(backtest: Backtest, rows: Int32Array, errors: Float64Array): number {
  return originErrors(backtest, rows, errors).reduce((a, b) => a + b, 0) / errors.length;
}

function weightedProduct(weights: Float64Array, a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < weights.length; k++) sum += weights[k] * a[k] * b[k];
  return sum;
}

export function blended(each: readonly Float64Array[], weights: readonly number[]): Float64Array {
  const sum = new Float64Array(each[0].length);
  each.forEach((own, m) => {
    for (let k = 0; k < own.length; k++) sum[k] += weights[m] * (own[k] - each[0][k]);
  });
  return sum.map((offset, k) => each[0][k] + offset);
}

/**
 * The weights, at least 0 and summing to 1, with the least loss on the held-out rows, by iteratively reweighted least
 * squares. They are shrunk towards the `priors`, since estimated weights often lose to equal ones (Smith and Wallis, 2009).
 */
export async function blendWeights(
  backtest: Backtest,
  errors: readonly Float64Array[],
  priors: readonly number[],
): Promise<number[]> {
  const { heldOut, independent } = backtest;
  const total = priors.reduce((a, b) => a + b);
  const usual = priors.map((prior, m) => (total > 0 ? prior / total : Number(m === 0)));
  if (heldOut.length === 0) return usual;
  const losses = errors.map((own) => lossOf(backtest, heldOut, own));
  let weights = usual;
  for (let pass = 0; pass <= REWEIGHTINGS; pass++) {
    await yieldToEventLoop();
    const sizes = originErrors(backtest, heldOut, blended(errors, weights));
    const loss = Math.min(sizes.reduce((a, b) => a + b) / sizes.length, ...losses);
    if (loss === 0)
      return losses.includes(0) ? losses.map((_, m) => Number(m === losses.indexOf(0))) : weights;
    const emphasis = sizes.map((size) => 1 / (Math.max(size, 0.2 * loss) * sizes.length));
    const products = errors.map((a) => errors.map((b) => weightedProduct(emphasis, a, b)));
    // On the simplex, the distance from the prior weights is a quadratic form too.
    const penalty = (loss * PRIOR_ERRORS) / independent;
    products.forEach((row, i) => {
      for (let j = 0; j < row.length; j++) row[j] += penalty * (Number(i === j) - usual[i] - usual[j]);
    });
    weights = leastOnSimplex(products, [...errors.keys()]);
    if (pass === REWEIGHTINGS)
      weights = leastOnSimplex(
        products,
        [...errors.keys()].filter((m) => weights[m] >= STACKING.smallestWeight),
      );
  }
  return weights;
}
