// Exponential smoothing with no trend or a damped one (Gardner and McKenzie, 1985). In place of one optimum, the
// forecasts of a grid of parameters are averaged with Akaike weights (Kolassa, 2011).
import { argmax, softmax } from "../../../math/statistics.js";

/** How far the level moves towards each reading. */
const LEVEL_GAINS = [0.02, 0.1, 0.25, 0.5, 0.75, 1];
/** The slope's gain as a fraction of the level's, its damping, and the parameters that it costs. The first has no slope. */
const TRENDS = [
  { slopeGain: 0, damping: 0, parameters: 0 },
  { slopeGain: 0.01, damping: 0.99, parameters: 1.5 },
  { slopeGain: 0.1, damping: 0.95, parameters: 2 },
  { slopeGain: 0.4, damping: 0.85, parameters: 2 },
];
const GRID = TRENDS.flatMap((trend) => LEVEL_GAINS.map((gain) => ({ gain, ...trend })));
/** Even the least gain has forgotten what lies further back. */
const MOST_ROWS = 400;
/** The first slope is that of the first half of the rows, or of this many. */
const ROWS_FOR_A_SLOPE = 10;

export interface Smoothed {
  forecast: Float64Array;
  /** The last level of smoothing without a trend, and its gain. */
  level: number;
  gain: number;
  /** The one-step errors of the best parameters. */
  errors: Float64Array;
  /** For each lead, its expected error as a multiple of the first's. */
  growth: Float64Array;
}

export function smooth(history: Float64Array, horizon: number): Smoothed {
  const values = history.subarray(-MOST_ROWS);
  const { length } = values;
  const last = values[length - 1];
  const firstSlope = slopeOf(values.subarray(0, Math.max(ROWS_FOR_A_SLOPE, length >> 1)));
  const errors = new Float64Array(length - 1);
  const states = GRID.map((parameters) => run(values, parameters, firstSlope, errors));
  // The likelihood is Laplace's, so that one shock does not decide.
  const weights = new Float64Array(GRID.length);
  for (let k = 0; k < GRID.length; k++)
    weights[k] = -length * Math.log(states[k].error || Number.MIN_VALUE) - GRID[k].parameters;
  const flat = weights.slice(0, LEVEL_GAINS.length);
  for (const each of [weights, flat]) softmax(each, 0, each.length);

  const [forecast, growth] = [new Float64Array(horizon).fill(last), new Float64Array(horizon)];
  for (let k = 0; k < GRID.length; k++) {
    const { gain, slopeGain, damping } = GRID[k];
    for (let lead = 0, damped = 1, steps = 0, variance = 1; lead < horizon && weights[k] > 1e-6; lead++) {
      damped *= damping;
      steps += damped;
      forecast[lead] += weights[k] * (states[k].level - last + steps * states[k].slope);
      growth[lead] += weights[k] * variance;
      variance += (gain * (1 + slopeGain * steps)) ** 2;
    }
  }
  for (let lead = 0; lead < horizon; lead++) growth[lead] = Math.sqrt(growth[lead]);
  run(values, GRID[argmax(weights)], firstSlope, errors);
  const level = flat.reduce((sum, weight, k) => sum + weight * (states[k].level - last), last);
  const gain = flat.reduce((sum, weight, k) => sum + weight * LEVEL_GAINS[k], 0);
  return { forecast, level, gain, errors, growth };
}

/** The level begins as a running mean, so that the first reading does not weigh on it for long. */
function run(
  values: Float64Array,
  { gain, slopeGain, damping }: (typeof GRID)[number],
  firstSlope: number,
  errors: Float64Array,
): { level: number; slope: number; error: number } {
  const slopeStep = gain * slopeGain;
  let level = values[0];
  let slope = firstSlope;
  let error = 0;
  for (let t = 1; t < values.length; t++) {
    slope *= damping;
    level += slope;
    const miss = values[t] - level;
    errors[t - 1] = miss;
    error += Math.abs(miss);
    level += (gain * (t + 1) < 1 ? 1 / (t + 1) : gain) * miss;
    slope += slopeStep * miss;
  }
  return { level, slope, error };
}

/** Of the least-squares line. */
export function slopeOf(values: Float64Array): number {
  const { length } = values;
  let sum = 0;
  for (let t = 0; t < length; t++) sum += (t - (length - 1) / 2) * (values[t] - values[0]);
  return (12 * sum) / (length * (length * length - 1)) || 0;
}
