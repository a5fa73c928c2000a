import { yieldToEventLoop } from "../../common/pauses.js";
import type { Series } from "../../data/windows/panel.js";
import { fitRidgeOnBlocks } from "../../learners/ridge/blocks.js";
import { spreadCases, zeros } from "../../math/matrix.js";
import { scaleFor } from "../../math/scaling.js";
import { mean, median, moments, quantiles } from "../../math/statistics.js";
import { type Effects, type KnownCode, raiseOf, type Terms, termCount, writeTerms } from "./effects.js";
import { cleaned } from "./local/clean.js";

/** Effects are learned from at most this many series, and from about this many of their latest rows together. */
const SAMPLE = { series: 1000, rows: 50_000 };
/** A spline has a knot for so many rows, up to the most. */
const KNOTS = { rows: 100, most: 4 };
/** Effects that build up, and those that vary over the day, are fitted where the rows allow so many terms. */
const ROWS_PER_TERM = 30;
const MOST_TERMS = 300;
const ROWS_AT_ONCE = 1024;
/** Rows are compared with those a season earlier where a usual series has this many cycles. */
const CYCLES_TO_DIFFERENCE = 5;

/** `series` end where training does. */
export function fitKnownCodes(series: readonly Series[]): KnownCode[] {
  const sample = sampleOf(series);
  return series[0].known.map((_, c) => {
    const values = sample.flatMap(({ known, targets }) =>
      Array.from(known[c].subarray(0, targets[0].length)),
    );
    const { mean, deviation, count } = moments(values);
    const scale = scaleFor(deviation);
    const size = Math.min(KNOTS.most, Math.floor(count / KNOTS.rows));
    const [least, ...inner] = quantiles(values, [
      0,
      ...Array.from({ length: size }, (_, k) => (k + 1) / (size + 1)),
    ]);
    const varies = new Set(values).size > 3;
    // Rounding keeps a knot from being one of the readings.
    const knots = inner
      .filter((knot) => varies && knot > least)
      .map((knot) => Math.round(16 * (knot - mean) * scale) / 16);
    return { mean, scale, knots: [...new Set(knots)], isPositive: varies && least > 0 };
  });
}

function sampleOf(series: readonly Series[]): Series[] {
  const some = Array.from(spreadCases(series.length, SAMPLE.series), (unit) => series[unit]);
  const rows = Math.ceil(SAMPLE.rows / some.length) + 50;
  return some.map(({ targets, known, clock }) => {
    const from = Math.max(0, targets[0].length - rows);
    return {
      targets: targets.map((own) => own.subarray(from)),
      known: known.map((own) => own.subarray(from)),
      past: [],
      clock: clock?.subarray(from),
    };
  });
}

/**
 * Regresses the target's differences on those of the terms, so that neither trend nor season is taken for an effect.
 * Whether effects add or multiply is decided by the held-out likelihood, as in a Box–Cox transformation.
 */
export async function fitEffects(
  series: readonly Series[],
  target: number,
  codes: readonly KnownCode[],
  seasons: readonly number[],
  hasHours: boolean,
): Promise<Effects | undefined> {
  if (codes.length === 0) return undefined;
  const sample = sampleOf(series);
  const usual = median(sample.map(({ targets }) => targets[target].length)) ?? 0;
  const lag = seasons.findLast((season) => CYCLES_TO_DIFFERENCE * season <= usual) ?? 1;
  const rows = sample.reduce((sum, { targets }) => sum + targets[target].length, 0);
  const season = seasons[0] ?? 6;
  const spans = [...new Set([1, Math.ceil(season / 6), season])];
  const choices = [
    ...(hasHours ? [4, 3, 2, 1] : []).map((harmonics) => ({ spans, harmonics })),
    { spans, harmonics: 0 },
  ];
  const terms = choices.find(
    (own) => termCount(codes, own) <= Math.min(MOST_TERMS, rows / ROWS_PER_TERM),
  ) ?? { spans: [1], harmonics: 0 };
  const fits = [];
  for (const multiply of [false, true]) fits.push(await fitLink(sample, target, codes, terms, lag, multiply));
  return fits.reduce((a, b) => (a && b && b.cost < a.cost ? b : a))?.effects;
}

async function fitLink(
  sample: readonly Series[],
  target: number,
  codes: readonly KnownCode[],
  terms: Terms,
  lag: number,
  multiply: boolean,
): Promise<{ effects: Effects; cost: number } | undefined> {
  const width = termCount(codes, terms);
  const most = sample.reduce((sum, { targets }) => sum + targets[target].length, 0);
  const [features, targets] = [zeros(most, width), zeros(most, 1)];
  const [now, then] = [new Float64Array(width), new Float64Array(width)];
  const weights: number[] = [];
  // The logarithm of what turns the rows' errors into the target's units.
  let logUnits = 0;
  for (const series of sample) {
    const { targets: own, known } = series;
    const values = cleaned(own[target], lag);
    const first = own[target].length - values.length;
    const raise = raiseOf(values);
    const linked = multiply ? values.map((value) => Math.log(value + raise)) : values;
    const differences = linked.subarray(lag).map((value, t) => value - linked[t]);
    const { mean: drift, deviation } = moments(differences.map((value) => value || 0));
    if (!(deviation > 0)) continue;
    for (let t = 0; t < differences.length; t++) {
      if (t % ROWS_AT_ONCE === 0) await yieldToEventLoop();
      const [earlier, later] = [first + t, first + t + lag];
      if (Number.isNaN(own[target][earlier] + own[target][later])) continue;
      if (known.some((input) => Number.isNaN(input[earlier] + input[later]))) continue;
      writeTerms(codes, terms, series, later, now);
      writeTerms(codes, terms, series, earlier, then);
      for (let j = 0; j < width; j++) features.values[weights.length * width + j] = now[j] - then[j];
      targets.values[weights.length] = (differences[t] - drift) / deviation;
      weights.push(1 / deviation);
      logUnits += Math.log(deviation) + (multiply ? linked[t + lag] : 0);
    }
  }
  const rows = weights.length;
  if (rows < 4) return undefined;
  const usual = mean(weights);
  weights.forEach((weight, i) => {
    for (let at = i * width; at < (i + 1) * width; at++) features.values[at] *= weight / usual;
  });
  const { network, error } = await fitRidgeOnBlocks({ ...features, rows }, { ...targets, rows });
  return {
    effects: {
      ...terms,
      weights: Float64Array.from(network.weights.subarray(0, width), (weight) => weight / usual),
      multiply,
    },
    cost: logUnits / rows + Math.log(error) / 2,
  };
}
