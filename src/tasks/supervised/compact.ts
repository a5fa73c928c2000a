import { drawLayer } from "../../features/sliding/draw.js";
import type { TrainSettings } from "../../training/options.js";
import { fitLayer, prune } from "./sliding.js";
import { tune, tunerOf } from "./tune.js";
import type { Candidate, Trial } from "./validation.js";

const NEURONS_PER_BANK = 32;
const FEWEST_BANKS = 4;
const POSITIONS = 32;
/** Per neuron, this many outputs are drawn, and the strongest few kept. */
const OUTPUTS = { drawn: 16, kept: 3 };
const MOST_DRAWN = 12_000;

/** A small layer of at most `neurons` sliding neurons, tuned by a swarm if the settings name one. */
export async function compactView(
  trial: Trial,
  neurons: number,
  settings: TrainSettings,
): Promise<Candidate> {
  const tuner = tunerOf(settings);
  const size = {
    banks: Math.max(FEWEST_BANKS, Math.ceil(neurons / NEURONS_PER_BANK)),
    neurons,
    outputs: Math.min(OUTPUTS.drawn * neurons, MOST_DRAWN),
    positions: POSITIONS,
  };
  const drawn = await fitLayer(trial, drawLayer(trial.problem.dataset, size, trial.random));
  try {
    const tuned = tuner && (await tune(trial, drawn.encoder.layer, tuner, settings));
    const fit = tuned ? await fitLayer(trial, tuned.layer) : drawn;
    const { candidate } = await prune(trial, fit, Math.min(OUTPUTS.kept * neurons, MOST_DRAWN / 4));
    // Tuning and pruning have seen every target, so only the held-out outputs from before them are honest.
    const { heldOut, error } = drawn.candidate;
    const run = tuned && { trainer: typeof tuner === "string" ? tuner : "custom", history: tuned.history };
    return { ...candidate, heldOut, error, run };
  } catch (error) {
    if (trial.problem.signal?.aborted) return drawn.candidate;
    throw error;
  }
}
