// A ridge autoregression on one history: its changes, from the latest changes and those about a season earlier.
import { factorizeInto, solve } from "../../../math/cholesky.js";
import { dot } from "../../../math/statistics.js";

const LATEST_LAGS = 4;
const CYCLES = 3;
/** Each lag needs this many rows. */
const ROWS_PER_LAG = 4;
/** The penalty, as a multiple of the residual variance: that of a prior deviation of about 0.3 on each weight. */
const PENALTY = 10;

/** Forecasts one step after another. A positive series is taken as logarithms. */
export function autoregression(
  history: Float64Array,
  seasons: readonly number[],
  horizon: number,
): Float64Array {
  const isPositive = history.every((value) => value > 0);
  const values = isPositive ? history.map(Math.log) : history;
  const count = values.length - 1;
  const changes = new Float64Array(count + horizon);
  let [largest, least, most] = [0, values[0], values[0]];
  for (let t = 0; t < count; t++) {
    changes[t] = values[t + 1] - values[t];
    largest = Math.max(largest, Math.abs(changes[t]));
    least = Math.min(least, values[t + 1]);
    most = Math.max(most, values[t + 1]);
  }
  for (let t = 0; t < count; t++) changes[t] /= largest || 1;
  const lags = lagsFor(count, seasons);
  const weights = fitWeights(changes.subarray(0, count), lags);
  let level = values[count];
  return new Float64Array(horizon).map((_, k) => {
    for (let j = 0; j < lags.length; j++) changes[count + k] += weights[j] * changes[count + k - lags[j]];
    level += largest * changes[count + k];
    // Unstable weights must not run away.
    const held = Math.min(Math.max(level, 2 * least - most), 2 * most - least);
    return isPositive ? history[count] * Math.exp(held - values[count]) : held;
  });
}

function lagsFor(count: number, seasons: readonly number[]): number[] {
  const wanted = Array.from({ length: LATEST_LAGS }, (_, k) => k + 1);
  for (let cycle = 1; cycle <= CYCLES; cycle++)
    for (const season of seasons) wanted.push(...[0, 1, -1].map((k: number) => cycle * season + k));
  const lags: number[] = [];
  for (const lag of new Set(wanted))
    if (lag > 0 && 2 * lag <= count && ROWS_PER_LAG * (lags.length + 1) <= count - Math.max(lag, ...lags))
      lags.push(lag);
  return lags;
}

function fitWeights(changes: Float64Array, lags: readonly number[]): Float64Array {
  const size = lags.length;
  const first = Math.max(0, ...lags);
  const wanted = changes.subarray(first);
  const columns = lags.map((lag) => changes.subarray(first - lag, changes.length - lag));
  const sides = Float64Array.from(columns, (column) => dot(column, wanted));
  const [gram, factor] = [new Float64Array(size * size), new Float64Array(size * size)];
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++) gram[i * size + j] = dot(columns[i], columns[j]);
  const total = dot(wanted, wanted);
  let weights = new Float64Array(size);
  // The first fit gives the residual variance for the second.
  for (let pass = 0; pass < 2; pass++) {
    const variance = Math.max(total - dot(weights, sides), 1e-9 * total) / wanted.length;
    factor.set(gram);
    for (let i = 0; i < size; i++) factor[i * (size + 1)] += PENALTY * variance;
    if (!factorizeInto(factor, size, factor)) break;
    weights = sides.slice();
    solve(factor, weights);
  }
  return weights;
}
