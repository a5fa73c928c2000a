// Draws a sliding layer at random. The geometric dilations, the thresholds taken from responses to
// training cases and the pooling by proportion of positive values follow MiniRocket (Dempster, Schmidt and Webb, 2021),
// and the differenced signals MultiRocket (Tan, Dempster, Bergmeir and Webb, 2022).

import type { Random } from "../../common/random.js";
import type { Dataset } from "../../data/dataset.js";
import { range, spreadCases } from "../../math/matrix.js";
import { fitAxes, place } from "./grid.js";
import {
  type Bank,
  type Mix,
  MOST_LAG,
  NEURON_WEIGHTS,
  neuronCount,
  SIGNALS,
  type SlidingLayer,
  TAPS,
  TERM_SIZE,
} from "./layer.js";
import { Runner } from "./runner.js";

/** The tuning constants of a random layer. Only bench/ablation.ts changes them. */
export const DRAW = {
  /** The Legendre orders mixed in one weight function, and the power of the order by which their sizes fall. */
  orders: 3,
  taper: 0.5,
  /** The furthest that a window lags or leads, in taps. */
  lag: MOST_LAG,
  /** One neuron in this many has its thresholds far out in the tails, to detect rare events such as spikes. */
  rareEvery: 4,
  /** Any other threshold is the response of this rank from either end, counted from 0, among so many at random times. */
  threshold: { among: 7, rank: 2 },
  /** The probability of each kind of neuron and term. */
  chance: { mix: 0.3, difference: 0.33, zeroThreshold: 0.25, span: 0.2 },
};

const SPANS = 8;
const MOST_MIXES = 16;
/** Thresholds come from at most this many cases. */
const THRESHOLD_CASES = 128;

export interface LayerSize {
  banks: number;
  neurons: number;
  outputs: number;
  /** A window's stride grows with its width, while a typical case still has this many positions. */
  positions: number;
  /** The fraction of the neurons and outputs that tiny cases get: those with fewer points, and channels, than a neuron has taps. */
  forTiny?: number;
}

/** The discrete Legendre polynomials of orders 0 to 8 on the taps, by their three-term recurrence. */
export const LEGENDRE: number[][] = [Array.from({ length: TAPS }, () => TAPS ** -0.5)];
for (let order = 1, scale = 0; order < TAPS; order++) {
  const next = LEGENDRE[order - 1].map(
    (value, k) => (k - (TAPS >> 1)) * value - scale * (LEGENDRE[order - 2]?.[k] ?? 0),
  );
  scale = Math.hypot(...next);
  LEGENDRE.push(next.map((value) => value / scale));
}

export function drawLayer(dataset: Dataset, size: LayerSize, random: Random): SlidingLayer {
  const axes = fitAxes(dataset);
  const mixes = drawMixes(axes.length, random);
  const drawSource = (): number =>
    mixes.length > 0 && random.uniform() < DRAW.chance.mix
      ? axes.length + random.below(mixes.length)
      : random.below(axes.length);
  const lengths = spreadCases(dataset.size, 256)
    .map((i) => place(axes, dataset, i).length)
    .sort();
  const typicalLength = lengths[Math.floor(0.9 * lengths.length)];
  const fraction = Math.max(typicalLength, axes.length) < TAPS ? (size.forTiny ?? 1) : 1;
  const count = Math.min(size.banks, size.neurons);
  const widest = Math.max(1, (typicalLength - 1) / (TAPS - 1));
  const banks = Array.from({ length: count }, (_, b) => {
    const spacing = Math.floor(widest ** (b / Math.max(1, count - 1)) + 1e-9);
    const neurons = Math.floor((fraction * size.neurons + b) / count);
    const smoothing = Math.max(1, spacing >> 1);
    const stride = Math.max(1, Math.min(smoothing, Math.floor(typicalLength / size.positions)));
    return {
      stride,
      smoothing,
      ...drawNeurons(neurons, drawSource, Math.floor(spacing / stride), random),
      spans: drawSpans(random),
      terms: drawTerms(neurons, Math.ceil((fraction * size.outputs) / count), random),
    };
  });
  const layer = { axes, mixes, typicalLength, banks };
  drawThresholds(layer, dataset, random);
  return layer;
}

/** Sums and differences of pairs of channels, which isolate their common and their differential parts. */
function drawMixes(channels: number, random: Random): Mix[] {
  const order = random.shuffle(range(0, channels));
  const mixes: Mix[] = [];
  for (let apart = 1; apart < order.length; apart++) {
    for (let k = apart; k < order.length && mixes.length < MOST_MIXES; k++) {
      for (const weight of [1, -1]) mixes.push({ first: order[k - apart], second: order[k], weight });
    }
  }
  return mixes;
}

function drawNeurons(
  neurons: number,
  drawSource: () => number,
  dilation: number,
  random: Random,
): Pick<Bank, "dilation" | "wiring" | "weights"> {
  const signals = range(0, neurons)
    .map(() => SIGNALS * drawSource() + Number(random.uniform() < DRAW.chance.difference))
    .sort();
  const weights = new Float32Array(neurons * NEURON_WEIGHTS);
  const wiring: number[] = [];
  signals.forEach((signal, n) => {
    drawTaps(signal % SIGNALS, random, weights.subarray(n * NEURON_WEIGHTS));
    const lag = Math.round((2 * random.uniform() - 1) * DRAW.lag * dilation);
    wiring.push(signal, lag, 0);
  });
  return { dilation, wiring: Int32Array.from(wiring), weights };
}

/** Readings take orders 1 to 8, which ignore their level. Differences are high-pass filtered already, and take 0 to 6. */
function drawTaps(differences: number, random: Random, taps: Float32Array): void {
  for (let i = 0; i < DRAW.orders; i++) {
    const order = differences === 0 ? 1 + random.below(TAPS - 1) : random.below(TAPS - 2);
    const size = random.normal() / (1 + order) ** DRAW.taper;
    for (let k = 0; k < TAPS; k++) taps[k] += size * LEGENDRE[order][k];
  }
}

function drawSpans(random: Random): Float32Array {
  const spans = new Float32Array(2 * SPANS);
  for (let k = 0; k < SPANS; k++) {
    const width = 0.2 + 0.5 * random.uniform();
    const start = ((k + random.uniform()) / SPANS) * (1.2 - width) - 0.1;
    spans.set([Math.max(0, start), Math.min(1, start + width)], 2 * k);
  }
  return spans;
}

function isRare(neuron: number): boolean {
  return neuron % DRAW.rareEvery === DRAW.rareEvery - 1;
}

/** A term joins two neurons' conditions, at most one of them rare, and a span or else the first again. */
function drawTerms(neurons: number, count: number, random: Random): Uint16Array {
  const conditions = random.shuffle(range(0, 2 * neurons));
  const common = conditions.filter((condition) => !isRare(condition >> 1));
  const terms = new Uint16Array(count * TERM_SIZE);
  for (let k = 0; k < count; k++) {
    const first = conditions[k % conditions.length];
    const second = common[random.below(common.length)];
    const third = random.uniform() < DRAW.chance.span ? conditions.length + random.below(SPANS) : first;
    terms[k * TERM_SIZE] = first;
    terms[k * TERM_SIZE + 1] = second;
    terms[k * TERM_SIZE + 2] = third;
  }
  return terms;
}

/** Each neuron's thresholds come from its responses to one training case. */
function drawThresholds(layer: SlidingLayer, dataset: Dataset, random: Random): void {
  const runner = new Runner(layer);
  const cases = random.shuffle(range(0, dataset.size)).subarray(0, THRESHOLD_CASES);
  const neurons = random.shuffle(
    layer.banks.flatMap((bank, b) => Array.from(range(0, neuronCount(bank)), (n) => [b, n])),
  );
  cases.forEach((index, turn) => {
    const respond = runner.responsesTo(dataset, index);
    for (let k = turn; k < neurons.length; k += cases.length) {
      const [b, n] = neurons[k];
      const responses = respond(b, n);
      const [upper, lower] = isRare(n)
        ? tailThresholds(responses, random)
        : middleThresholds(responses, random);
      // Without a margin, rounding would decide the many exact ties on flat stretches.
      const margin = 1e-5 * (Math.abs(upper) + Math.abs(lower)) + 2e-6;
      layer.banks[b].weights[n * NEURON_WEIGHTS + TAPS] = upper + margin;
      layer.banks[b].weights[n * NEURON_WEIGHTS + TAPS + 1] = lower - margin;
    }
  });
}

/** A little above and a little below the middle of the responses, or else 0. */
function middleThresholds(responses: Float32Array, random: Random): number[] {
  const { among, rank } = DRAW.threshold;
  const sample = new Float32Array(among);
  for (let k = 0; k < among; k++) sample[k] = responses[random.below(responses.length)];
  sample.sort();
  const upper = random.uniform() < DRAW.chance.zeroThreshold ? 0 : sample[among - 1 - rank];
  return [upper, random.uniform() < DRAW.chance.zeroThreshold ? 0 : sample[rank]];
}

/** The extremes of between 4 and 256 evenly spread responses. */
function tailThresholds(responses: Float32Array, random: Random): number[] {
  const step = Math.ceil(responses.length / (4 << random.below(7)));
  let [upper, lower] = [-Infinity, Infinity];
  for (let t = random.below(step); t < responses.length; t += step) {
    upper = Math.max(upper, responses[t]);
    lower = Math.min(lower, responses[t]);
  }
  return [upper, lower];
}
