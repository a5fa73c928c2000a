import type { Candidate } from "../../ensemble/select.js";
import { drawLayer } from "../../features/sliding/draw.js";
import { fitLayer, prune } from "./sliding.js";
import { tune } from "./tune.js";
import type { Refittable, Validation } from "./validation.js";

const NEURONS_PER_BANK = 32;
const FEWEST_BANKS = 4;
const POSITIONS = 32;
/** Per neuron, this many outputs are drawn, and the strongest few kept. */
const OUTPUTS = { drawn: 16, kept: 3 };
const MOST_DRAWN = 12_000;

/** A small layer of sliding neurons, tuned by a swarm if the specification names one. */
export const compact: Candidate<Validation, Refittable> = {
  applies: ({ problem, specification }) =>
    specification.neurons !== undefined && problem.dataset.channels.length > 0,
  async fit(validation) {
    const { neurons = 0, tuner } = validation.specification;
    const { dataset, classes, signal } = validation.problem;
    const size = {
      banks: Math.max(FEWEST_BANKS, Math.ceil(neurons / NEURONS_PER_BANK)),
      neurons,
      outputs: Math.min(OUTPUTS.drawn * neurons, MOST_DRAWN),
      positions: POSITIONS,
    };
    const drawn = await fitLayer(validation, drawLayer(dataset, size, validation.random));
    const prior = { isFavoured: classes !== undefined, gainsFromCases: true };
    try {
      const tuned = tuner && (await tune(validation, drawn.encoder.layer, tuner));
      const fit = tuned ? await fitLayer(validation, tuned.layer) : drawn;
      const { model } = await prune(validation, fit, Math.min(OUTPUTS.kept * neurons, MOST_DRAWN / 4));
      // Tuning and pruning have seen every target, so only the outputs from before them are held out.
      const { heldOut, error } = drawn.model;
      return { ...model, ...prior, heldOut, error, run: tuned?.run };
    } catch (error) {
      if (signal?.aborted) return { ...drawn.model, ...prior };
      throw error;
    }
  },
};
