import {
  type Bank,
  type Mix,
  NEURON_WEIGHTS,
  NEURON_WIRES,
  neuronCount,
  SIGNALS,
  TAPS,
  TERM_SIZE,
  termCount,
} from "../features/sliding/layer.js";
import { squaredWeights } from "../learners/network/shape.js";
import { scaleFor } from "../math/scaling.js";
import type { ModelData } from "./model-data.js";
import { networksOf } from "./networks.js";

/** A neuron whose response at time t is Σ `values[k]` × (its input, averaged around t + `times[k]`). */
export interface SlidingNeuron {
  channel: string;
  /** Some neurons read their channel plus `factor` times another. */
  plus?: { channel: string; factor: number };
  /** Its input is those readings (0), or their first or second differences from one reading to the next. */
  differences: number;
  times: number[];
  values: number[];
  /** The response is high above `upper`, and low below `lower`. */
  upper: number;
  lower: number;
  /** Ridge regression's squared weights, summed over the outputs that the neuron takes part in. */
  importance: number;
}

/** Reads every sliding neuron back into the user's own units, the most important first. */
export function slidingNeurons({ members, schema }: ModelData): SlidingNeuron[] {
  const neurons = networksOf(members).flatMap(({ encoders: [encoder], learner }) => {
    if (encoder.kind !== "sliding") return [];
    const weights = squaredWeights(learner);
    let first = 0;
    return encoder.layer.banks.flatMap((bank) => {
      const importances = neuronWeights(bank, weights.subarray(first));
      first += termCount(bank);
      return Array.from(importances, (importance, n) => {
        const [signal, lag] = bank.wiring.subarray(n * NEURON_WIRES);
        const { axes, mixes } = encoder.layer;
        const [source, differences] = [Math.floor(signal / SIGNALS), signal % SIGNALS];
        const mix: Mix | undefined = mixes[source - axes.length];
        const { rate, level, scale } = axes[mix?.first ?? source];
        const factor = mix ? (mix.weight * axes[mix.second].scale) / scale : 0;
        const zero = level + (mix ? factor * axes[mix.second].level : 0);
        const own = bank.weights.subarray(n * NEURON_WEIGHTS);
        const values = Array.from(own.subarray(0, TAPS), (weight) => weight * scale);
        const offset = differences === 0 ? zero * values.reduce((a, b) => a + b) : 0;
        return {
          channel: schema.channels[mix?.first ?? source].name,
          ...(mix && { plus: { channel: schema.channels[mix.second].name, factor } }),
          differences,
          times: values.map(
            (_, k) => (lag + (k - (TAPS >> 1)) * bank.dilation) * bank.stride * scaleFor(rate),
          ),
          values,
          upper: own[TAPS] + offset,
          lower: own[TAPS + 1] + offset,
          importance,
        };
      });
    });
  });
  return neurons.sort((a, b) => b.importance - a.importance);
}

function neuronWeights(bank: Bank, termWeights: Float64Array): Float64Array {
  const sums = new Float64Array(neuronCount(bank));
  for (let term = 0; term < termCount(bank); term++) {
    const conditions = bank.terms.subarray(term * TERM_SIZE, (term + 1) * TERM_SIZE);
    for (const n of new Set(conditions.map((condition) => condition >> 1)))
      if (n < sums.length) sums[n] += termWeights[term];
  }
  return sums;
}
