import { take } from "../../data/dataset.js";
import { range } from "../../math/matrix.js";
import type { SlidingEncoder } from "./encoder.js";
import { type Bank, NEURON_WEIGHTS, NEURON_WIRES, neuronCount, TERM_SIZE, termCount } from "./layer.js";

/** The encoder that gives only the outputs `kept`, which ascend. Neurons that none of them uses are dropped. */
export function keepOutputs({ layer, scaling }: SlidingEncoder, kept: Int32Array): SlidingEncoder {
  let first = 0;
  const banks = layer.banks.flatMap((bank) => {
    const start = first;
    first += termCount(bank);
    const own = kept.filter((j) => j >= start && j < first).map((j) => j - start);
    const terms = take(bank.terms, own, TERM_SIZE);
    const used = new Set(terms.map((condition) => condition >> 1));
    return own.length === 0
      ? []
      : keepNeurons(
          { ...bank, terms },
          range(0, neuronCount(bank)).filter((n) => used.has(n)),
        );
  });
  return {
    kind: "sliding",
    layer: { ...layer, banks },
    scaling: { ...scaling, means: take(scaling.means, kept), scales: take(scaling.scales, kept) },
  };
}

/** The bank with only the neurons `kept`, which ascend, and only the terms that need no others. */
function keepNeurons(bank: Bank, kept: Int32Array): Bank {
  const count = neuronCount(bank);
  const renumbered = (condition: number): number => {
    if (condition >= 2 * count) return condition - 2 * (count - kept.length);
    const place = kept.indexOf(condition >> 1);
    return place < 0 ? -1 : 2 * place + (condition & 1);
  };
  const conditions = Array.from(bank.terms, renumbered);
  const whole = range(0, termCount(bank)).filter(
    (k) => !conditions.slice(k * TERM_SIZE, (k + 1) * TERM_SIZE).includes(-1),
  );
  return {
    ...bank,
    wiring: take(bank.wiring, kept, NEURON_WIRES),
    weights: take(bank.weights, kept, NEURON_WEIGHTS),
    terms: Uint16Array.from(take(conditions, whole, TERM_SIZE)),
  };
}
