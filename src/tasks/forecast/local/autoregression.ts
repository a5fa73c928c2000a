// An autoregression on one history: its latest rows and those about whole seasons earlier, with weights that sum to 1.
// As under the Minnesota prior (Litterman, 1986), they shrink towards a random walk, the further back the more.
import { clamp, extentOf } from "../../../math/bounds.js";
import { factorizeInto, solve } from "../../../math/cholesky.js";

const LATEST_LAGS = [2, 3, 4];
/** A week of days. */
const CYCLES = 7;
const AROUND_A_CYCLE = [0, 1, 2, -1];
const ROWS_PER_LAG = 4;
/** The reciprocal of a weight's prior variance, in the first cycle. */
const PRECISION = 10;
/** The fit is repeated while that divides the residual variance by more than this. */
const STILL_FALLING = 100;
/** The mean size of a normal error, in standard deviations. */
const MEAN_SIZE = Math.sqrt(2 / Math.PI);

export interface Autoregression {
  forecast: Float64Array;
  /** For each lead, the expected size of its error. */
  errors: Float64Array;
}

/** Forecasts one step after another. */
export function autoregress(
  history: Float64Array,
  seasons: readonly number[],
  horizon: number,
  takesLogs: boolean,
): Autoregression {
  const { length } = history;
  const last = history[length - 1];
  const [least, most] = extentOf(history);
  const unit = most - least || 1;
  const values = new Float64Array(length + horizon);
  for (let t = 0; t < length; t++)
    values[t] = takesLogs ? Math.log(history[t] / last) : (history[t] - last) / unit;
  const reach = takesLogs ? Math.log(most / least) : 1;
  const { lags, penalties } = lagsFor(length, seasons);
  const { weights, variance } = fitWeights(values.subarray(0, length), lags, penalties);
  const stepTo = (own: Float64Array, t: number): number => {
    let sum = own[t - 1];
    for (let j = 0; j < lags.length; j++)
      sum += weights[j] * ((t >= lags[j] ? own[t - lags[j]] : 0) - own[t - 1]);
    return sum;
  };
  const [forecast, errors, impulse] = [0, 1, 2].map(() => new Float64Array(horizon));
  for (let k = 0, growth = 0; k < horizon; k++) {
    // Unstable weights must not run away.
    const value = clamp(stepTo(values, length + k), -2 * reach, 2 * reach);
    values[length + k] = value;
    impulse[k] = k === 0 ? 1 : clamp(stepTo(impulse, k), -horizon, horizon);
    growth += impulse[k] ** 2;
    forecast[k] = takesLogs ? last * Math.exp(value) : last + unit * value;
    errors[k] = MEAN_SIZE * Math.sqrt(variance * growth) * (takesLogs ? forecast[k] : unit);
  }
  return { forecast, errors };
}

/** Whether a history of this length is regressed on the row a season earlier. */
export function reachesSeason(length: number, seasons: readonly number[]): boolean {
  return seasons.length === 0 || lagsFor(length, seasons).lags.includes(seasons[0]);
}

/** As many lags as the rows can bear, the nearest cycles first. */
function lagsFor(length: number, seasons: readonly number[]): { lags: number[]; penalties: number[] } {
  const [lags, penalties]: number[][] = [[], []];
  let furthest = 1;
  const offer = (lag: number, cycle: number): void => {
    const rows = length - Math.max(lag, furthest);
    if (lag < 2 || 2 * lag > length || rows < ROWS_PER_LAG * (lags.length + 1) || lags.includes(lag)) return;
    furthest = Math.max(lag, furthest);
    lags.push(lag);
    penalties.push(PRECISION * cycle ** 2);
  };
  for (const lag of LATEST_LAGS) offer(lag, 1);
  for (let cycle = 1; cycle <= CYCLES; cycle++)
    for (const season of seasons) {
      // Far cycles must not cost a short series many of its rows.
      if (cycle > 3 && 4 * cycle * season > length) continue;
      for (const shift of AROUND_A_CYCLE) offer(cycle * season + shift, cycle);
    }
  return { lags, penalties };
}

/** Regresses each row on the lags, all as differences from the row before. */
function fitWeights(
  values: Float64Array,
  lags: readonly number[],
  penalties: readonly number[],
): { weights: Float64Array; variance: number } {
  const size = lags.length;
  const all = [...lags, 0, 1];
  const count = all.length;
  const products = laggedProducts(values, all);
  const product = (i: number, j: number): number =>
    products[i * count + j] -
    products[i * count + size + 1] -
    products[j * count + size + 1] +
    products[count * count - 1];
  const rows = values.length - Math.max(...all);
  const total = Math.max(0, product(size, size));
  const [weights, factor] = [new Float64Array(size), new Float64Array(size * size)];
  let squares = total;
  // Each fit gives the residual variance for the next. Two are enough, unless the series has almost no noise.
  for (let pass = 0, variance = 0; pass < 2 || STILL_FALLING * squares < variance * rows; pass++) {
    variance = squares / rows;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) factor[i * size + j] = product(i, j);
      factor[i * size + i] += penalties[i] * variance;
    }
    if (!factorizeInto(factor, size, factor)) break;
    for (let i = 0; i < size; i++) weights[i] = product(i, size);
    solve(factor, weights);
    squares = total;
    for (let i = 0; i < size; i++)
      squares -= weights[i] * (product(i, size) + penalties[i] * variance * weights[i]);
    squares = Math.max(squares, 1e-9 * total);
  }
  // Akaike's final prediction error allows for the fitted weights.
  return { weights, variance: (squares / rows) * ((rows + size) / (rows - size)) || 0 };
}

/** For each pair of lags, the summed products of their columns. Pairs the same distance apart share one running sum. */
function laggedProducts(values: Float64Array, lags: readonly number[]): Float64Array {
  const { length } = values;
  const count = lags.length;
  const first = Math.max(...lags);
  const products = new Float64Array(count * count);
  // The pairs of each distance form a linked list.
  const [heads, next] = [new Int32Array(first + 1).fill(-1), new Int32Array(count * count)];
  for (let i = 0; i < count; i++)
    for (let j = 0; j <= i; j++) {
      const distance = Math.abs(lags[i] - lags[j]);
      next[i * count + j] = heads[distance];
      heads[distance] = i * count + j;
    }
  const sums = new Float64Array(length + 1);
  for (let distance = 0; distance <= first; distance++) {
    if (heads[distance] < 0) continue;
    for (let t = 0, sum = 0; t < length - distance; t++) {
      sum += values[t] * values[t + distance];
      sums[t + 1] = sum;
    }
    for (let pair = heads[distance]; pair >= 0; pair = next[pair]) {
      const j = pair % count;
      const i = (pair - j) / count;
      const lag = Math.max(lags[i], lags[j]);
      products[pair] = products[j * count + i] = sums[length - lag] - sums[first - lag];
    }
  }
  return products;
}
