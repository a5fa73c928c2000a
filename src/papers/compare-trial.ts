import { type Dataset, subset, type Target, take } from "../data/dataset.js";
import { renumber } from "../data/groups.js";
import type { Fold } from "../data/splits.js";
import type { Problem } from "../ensemble/problem.js";
import type { Encoder } from "../features/encoder.js";
import type { Decoder } from "../features/targets/decoder.js";
import { encodeTargets } from "../features/targets/encode.js";
import { usualDecay } from "../learners/network/trainers/decay.js";
import type { Trained } from "../learners/network/trainers/run.js";
import type { Matrix } from "../math/matrix.js";
import { outputsOf } from "../model/predict.js";
import type { Job } from "../tasks/supervised/fit.js";
import { fitNetwork, networkEncoders } from "../tasks/supervised/network.js";
import type { ComparedTrainer } from "./compare-summary.js";

/** Each fold trains on some of the job's cases, and holds out some of those of `scored`. */
export interface TrialSetup {
  job: Job;
  scored: Dataset;
  folds: Fold[];
}

/** One trainer, from one seed, on one fold. */
export interface Trial {
  trainer: ComparedTrainer;
  seed: number;
  fold: number;
}

export interface TrialResult extends Pick<Trained, "loss" | "evaluations" | "history"> {
  network: string;
  weights: number;
  seconds: number;
  /** For the fold's held-out cases. */
  outputs: Matrix;
  decoder: Decoder;
}

/** What the trials of one fold share. */
interface Prepared {
  problem: Omit<Problem, "seed">;
  encoders: Encoder[];
  /** Left to themselves, the trainers would differ in it, and so minimise different losses. */
  decay: number;
}

/** Makes the function that runs a trial. */
export function trialRunner({ job, scored, folds }: TrialSetup): (trial: Trial) => Promise<TrialResult> {
  const prepared: Prepared[] = [];
  return async ({ trainer, seed, fold }) => {
    prepared[fold] ??= prepare(job, folds[fold]);
    const { problem, encoders, decay } = prepared[fold];
    const start = performance.now();
    const { members, trained } = await fitNetwork(
      { ...problem, seed },
      { ...job.settings, trainer, decay },
      encoders,
    );
    const seconds = (performance.now() - start) / 1000;
    job.settings.signal?.throwIfAborted();
    const { loss, evaluations, history, weights } = trained;
    return {
      loss,
      evaluations,
      history,
      network: members[0].name,
      weights: weights.length,
      seconds,
      outputs: outputsOf(members, subset(scored, folds[fold].heldOut)),
      decoder: problem.decoder,
    };
  };
}

function prepare(job: Job, { training }: Fold): Prepared {
  const { threads, signal, decay, outputActivation } = job.settings;
  const dataset = subset(job.dataset, training);
  const encoded = encodeTargets(dataset.target as Target, { like: job.decoder });
  return {
    problem: { dataset, ...encoded, groups: renumber(take(job.groups, training)), threads, signal },
    encoders: job.encoders ?? networkEncoders(dataset, job.settings),
    decay: decay ?? usualDecay(outputActivation ?? (encoded.classes ? "softmax" : "linear"), dataset.size),
  };
}
