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
    return own.length === 0 ? [] : withoutUnusedNeurons({ ...bank, terms: take(bank.terms, own, TERM_SIZE) });
  });
  return {
    kind: "sliding",
    layer: { ...layer, banks },
    scaling: { ...scaling, means: take(scaling.means, kept), scales: take(scaling.scales, kept) },
  };
}

function withoutUnusedNeurons(bank: Bank): Bank {
  const count = neuronCount(bank);
  const used = new Set(bank.terms.map((condition) => condition >> 1));
  const kept = range(0, count).filter((n) => used.has(n));
  const renumbered = (condition: number): number =>
    condition >= 2 * count
      ? condition - 2 * (count - kept.length)
      : 2 * kept.indexOf(condition >> 1) + (condition & 1);
  return {
    ...bank,
    wiring: take(bank.wiring, kept, NEURON_WIRES),
    weights: take(bank.weights, kept, NEURON_WEIGHTS),
    terms: bank.terms.map(renumbered),
  };
}
