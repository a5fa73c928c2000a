import { range } from "../../common/matrix.js";
import { drawLayer, drawTerms } from "../../encoding/sliding/draw.js";
import { type Bank, neuronCount, TERM_SIZE, termCount } from "../../encoding/sliding/layer.js";
import { keepNeurons } from "../../encoding/sliding/prune.js";
import type { TrainSettings } from "../options.js";
import { fitLayer, importanceOf, prune, type SlidingFit } from "./sliding-view.js";
import type { Candidate, Trial } from "./trial.js";

const T = (globalThis as any).T ?? {};
/** This many times the wanted neurons are drawn, and then thinned out. */
const SURPLUS = T.surplus ?? 4;
const OUTPUTS_PER_NEURON = T.opn ?? 4;
const NEURONS_PER_BANK = T.npb ?? 32;

/** At most `settings.neurons` sliding neurons: the most useful ones of a larger layer. */
export async function compactView(trial: Trial, { neurons = 1 }: TrainSettings): Promise<Candidate> {
  const drawn = neurons * SURPLUS;
  const size = {
    banks: Math.ceil(neurons / NEURONS_PER_BANK),
    neurons: drawn,
    outputs: (T.outs ?? 6) * Math.max(drawn, 1024),
  };
  const first = await fitLayer(trial, drawLayer(trial.problem.dataset, size, trial.random));
  let fit = first;
  for (let count = drawn / 2; count >= neurons; count /= 2) fit = await thin(trial, fit, count);
  fit = await prune(trial, fit, OUTPUTS_PER_NEURON * neurons);
  return { ...fit.candidate, heldOut: first.candidate.heldOut, error: first.candidate.error };
}

async function thin(trial: Trial, fit: SlidingFit, count: number): Promise<SlidingFit> {
  const { layer } = fit.encoder;
  const importance = importanceOf(fit);
  let first = 0;
  const all = layer.banks.flatMap((bank, b) => {
    const sums = new Float64Array(neuronCount(bank)),
      uses = sums.slice();
    for (let k = 0; k < termCount(bank); k++) {
      for (const c of new Set(bank.terms.subarray(k * TERM_SIZE, (k + 1) * TERM_SIZE))) {
        sums[c >> 1] += importance[first + k];
        uses[c >> 1]++;
      }
    }
    first += termCount(bank);
    return Array.from(sums, (sum, n) => ({ b, n, worth: sum / uses[n] }));
  });
  const kept = all.sort((a, b) => b.worth - a.worth).slice(0, count);
  const banks = layer.banks.flatMap((bank, b): Bank[] => {
    const own = Int32Array.from(
      kept.filter((neuron) => neuron.b === b),
      ({ n }) => n,
    ).sort();
    if (own.length === 0) return [];
    return [
      {
        ...keepNeurons(bank, own),
        terms: drawTerms(own.length, Math.ceil((importance.length * own.length) / count), trial.random),
      },
    ];
  });
  return fitLayer(trial, { ...layer, banks });
}
void range;
