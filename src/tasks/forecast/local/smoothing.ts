// Exponential smoothing with no trend or a damped one (Gardner and McKenzie, 1985). In place of one optimum, the
// forecasts of a grid of parameters are averaged with Akaike weights (Kolassa, 2011).
/** How far the level moves towards each reading. */
const LEVEL_GAINS = [0.02, 0.1, 0.25, 0.5, 0.75, 1];
/** The slope's gain as a fraction of the level's, its damping, and the parameters that it costs. */
const TRENDS = [
  { gain: 0, damping: 0, parameters: 0 },
  { gain: 0.01, damping: 0.99, parameters: 1.5 },
  { gain: 0.1, damping: 0.95, parameters: 2 },
  { gain: 0.4, damping: 0.85, parameters: 2 },
];

export interface Smoothed {
  forecast: Float64Array;
  /** The last level without a trend, and its gain. */
  level: number;
  gain: number;
  /** The one-step errors of the best parameters. */
  errors: Float64Array;
  /** For each lead, its expected error as a multiple of the first's. */
  growth: Float64Array;
}

export function smooth(values: Float64Array, horizon: number): Smoothed {
  const { length } = values;
  const slope = slopeOf(values.subarray(0, Math.max(10, length >> 1)));
  const errors = new Float64Array(length);
  const fits = TRENDS.flatMap((trend) =>
    LEVEL_GAINS.map((gain) => {
      const state = run(values, gain, trend, slope, errors);
      return {
        ...state,
        gain,
        trend,
        cost: length * Math.log(state.error || Number.MIN_VALUE) + trend.parameters,
      };
    }),
  );
  const weightsOf = (some: typeof fits): number[] => {
    const least = Math.min(...some.map(({ cost }) => cost));
    const weights = some.map(({ cost }) => Math.exp(least - cost));
    const total = weights.reduce((a, b) => a + b);
    return weights.map((weight) => weight / total);
  };
  const weights = weightsOf(fits);
  const [forecast, growth] = [new Float64Array(horizon), new Float64Array(horizon)];
  fits.forEach(({ level, slope, gain, trend }, k) => {
    if (weights[k] < 1e-9) return;
    for (let lead = 0, damped = 1, steps = 0, variance = 1; lead < horizon; lead++) {
      damped *= trend.damping;
      steps += damped;
      forecast[lead] += weights[k] * (level - values[length - 1] + steps * slope);
      growth[lead] += weights[k] * variance;
      variance += (gain * (1 + trend.gain * steps)) ** 2;
    }
  });
  const best = fits[weights.indexOf(Math.max(...weights))];
  run(values, best.gain, best.trend, slope, errors);
  const level = fits.slice(0, LEVEL_GAINS.length);
  const mean = (of: (fit: (typeof fits)[number]) => number): number =>
    weightsOf(level).reduce((sum, weight, k) => sum + weight * of(level[k]), 0);
  return {
    forecast: forecast.map((change) => values[length - 1] + change),
    level: values[length - 1] + mean((fit) => fit.level - values[length - 1]),
    gain: mean((fit) => fit.gain),
    errors: errors.subarray(1),
    growth: growth.map(Math.sqrt),
  };
}

/** The level begins as a running mean, so that the first reading does not weigh on it for long. */
function run(
  values: Float64Array,
  gain: number,
  { gain: slopeGain, damping }: (typeof TRENDS)[number],
  firstSlope: number,
  errors: Float64Array,
): { level: number; slope: number; error: number } {
  let level = values[0];
  let slope = firstSlope;
  let error = 0;
  for (let t = 1; t < values.length; t++) {
    slope *= damping;
    const miss = values[t] - level - slope;
    errors[t] = miss;
    error += Math.abs(miss);
    level += slope + (gain * (t + 1) < 1 ? miss / (t + 1) : gain * miss);
    slope += gain * slopeGain * miss;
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
