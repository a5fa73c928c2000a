import * as v from "valibot";
import { finite, positive, wholeNumber } from "../../common/options.js";

/** A neuron's weight function is held at this many evenly spaced times. */
export const TAPS = 9;
/** A neuron's numbers in `Bank.weights`: its taps, then its upper and its lower threshold. */
export const NEURON_WEIGHTS = TAPS + 2;
/** A neuron's numbers in `Bank.wiring`. */
export const NEURON_WIRES = 3;
/** A source, which is a channel or a mix, gives three signals: its readings, and their first and second differences. */
export const SIGNALS = 3;
/** The conditions that a term joins. */
export const TERM_SIZE = 3;
/** The furthest that a window's centre lags or leads, in taps. */
export const MOST_LAG = 4;
/** The most points of the even grid that a case is put on. */
export const MOST_POINTS = 2 ** 20;

/** Puts one channel on the grid that all channels share: time t is at (t − start) × rate. */
export interface Axis {
  start: number;
  rate: number;
  /** A reading x enters as (x − level) × scale. Beyond the curve's ends it is 0. */
  level: number;
  scale: number;
}

/** One scaled channel plus `weight` times another. */
export interface Mix {
  first: number;
  second: number;
  weight: number;
}

/** Neurons that share one time scale, and the outputs made from them. */
export interface Bank {
  /** The grid points from one position of the window to the next. */
  stride: number;
  /** The strides from one tap to the next. */
  dilation: number;
  /** Each tap reads the mean of this many grid points. */
  smoothing: number;
  /** Per neuron, sorted by signal: the signal; the lag in strides; 1 to keep the window inside the curve. */
  wiring: Int32Array;
  weights: Float32Array;
  /** Pairs of a start and an end, as fractions of a case's duration. */
  spans: Float32Array;
  /**
   * Per output, the conditions that must hold together. Condition 2n is that neuron n is above its upper
   * threshold, and 2n + 1 that it is below its lower one. After those comes one for being in each span.
   */
  terms: Uint16Array;
}

export interface SlidingLayer {
  axes: Axis[];
  /** The sources after the channels themselves. */
  mixes: Mix[];
  /** The grid points of a long training case. */
  typicalLength: number;
  banks: Bank[];
}

export function neuronCount(bank: Bank): number {
  return bank.wiring.length / NEURON_WIRES;
}

export function termCount(bank: Bank): number {
  return bank.terms.length / TERM_SIZE;
}

export function conditionCount(bank: Bank): number {
  return 2 * neuronCount(bank) + bank.spans.length / 2;
}

export function outputCount({ banks }: SlidingLayer): number {
  return banks.reduce((sum, bank) => sum + termCount(bank), 0);
}

/** Kernels trust every index, so a loaded bank must stay within its own arrays. */
function isSound(bank: Bank, sources: number): boolean {
  const { wiring, weights, terms, dilation } = bank;
  const conditions = conditionCount(bank);
  const bounds = [SIGNALS * sources - 1, MOST_LAG * dilation, 1];
  return (
    [neuronCount(bank), termCount(bank), conditions].every(Number.isInteger) &&
    weights.length === neuronCount(bank) * NEURON_WEIGHTS &&
    wiring.every(
      (wire, k) => (k % NEURON_WIRES === 1 ? Math.abs(wire) : wire >>> 0) <= bounds[k % NEURON_WIRES],
    ) &&
    terms.every((condition) => condition < conditions)
  );
}

const points = wholeNumber(1, MOST_POINTS);

export const layerSchema: v.GenericSchema<SlidingLayer> = v.pipe(
  v.object({
    axes: v.array(v.object({ start: finite, rate: finite, level: finite, scale: finite })),
    mixes: v.array(v.object({ first: wholeNumber(0), second: wholeNumber(0), weight: finite })),
    typicalLength: positive,
    banks: v.array(
      v.object({
        stride: points,
        dilation: points,
        smoothing: points,
        wiring: v.instance(Int32Array),
        weights: v.instance(Float32Array),
        spans: v.instance(Float32Array),
        terms: v.instance(Uint16Array),
      }),
    ),
  }),
  v.check(({ axes, mixes }) => mixes.every(({ first, second }) => Math.max(first, second) < axes.length)),
  v.check(({ axes, mixes, banks }) => banks.every((bank) => isSound(bank, axes.length + mixes.length))),
);
