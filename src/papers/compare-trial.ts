import { InputError } from "../common/errors.js";
import type { Dataset, Target } from "../data/dataset.js";
import type { Fold } from "../data/splits.js";
import { hasTarget } from "../data/targets.js";
import type { Problem } from "../ensemble/problem.js";
import type { Encoder } from "../features/encoder.js";
import { usualDecay } from "../learners/network/trainers/decay.js";
import type { Trained } from "../learners/network/trainers/run.js";
import type { Job, TaskFitter } from "../tasks/fitter.js";
import { taskFitter } from "../tasks/fitters.js";
import type { NetworkSpecification } from "../tasks/specification.js";
import { fitNetwork, networkEncoders } from "../tasks/supervised/network.js";
import type { Guess } from "../tasks/task.js";
import { guessesOf, type Task } from "../tasks/tasks.js";
import { subJob } from "../training/fit-fold.js";
import type { ComparedTrainer } from "./compare-summary.js";

/** Each fold trains on some of the job's cases, and holds out some of those of `scored`. */
export interface ComparisonSetup {
  job: Job<Task>;
  scored: Dataset;
  folds: Fold[];
}

/** One trainer, from one seed, on one fold. */
export interface PlannedFit {
  trainer: ComparedTrainer;
  seed: number;
  fold: number;
}

export interface FitResult extends Pick<Trained, "loss" | "evaluations" | "history"> {
  network: string;
  weights: number;
  seconds: number;
  guesses: Guess[];
}

/** What the trials of one fold share. */
interface Prepared {
  problem: Problem;
  task: Task;
  network: NetworkSpecification;
  encoders: Encoder[];
}

/** Makes the function that runs a trial. */
export function trialRunner({
  job,
  scored,
  folds,
}: ComparisonSetup): (trial: PlannedFit) => Promise<FitResult> {
  const prepared: Prepared[] = [];
  return async ({ trainer, seed, fold }) => {
    prepared[fold] ??= await prepare(job, folds[fold]);
    const { problem, task, network, encoders } = prepared[fold];
    const start = performance.now();
    const { members, trained } = await fitNetwork({ ...problem, seed }, { ...network, trainer }, encoders);
    const seconds = (performance.now() - start) / 1000;
    problem.signal?.throwIfAborted();
    const { loss, evaluations, history, weights } = trained;
    return {
      loss,
      evaluations,
      history,
      network: members[0].name,
      weights: weights.length,
      seconds,
      guesses: guessesOf({ task, members }, scored, folds[fold].heldOut),
    };
  };
}

async function prepare(job: Job<Task>, fold: Fold): Promise<Prepared> {
  // One network learns all the targets at once.
  const training = fold.training.filter((i) => hasTarget(job.dataset.target as Target, i));
  if (training.length < 2)
    throw new InputError("Comparing trainers needs more cases that have every target.");
  const { problemOf } = taskFitter(job.task.kind) as Required<TaskFitter<Task>>;
  const { problem, task } = await problemOf(subJob(job, training));
  const network = job.specification.model as NetworkSpecification;
  const { outputActivation = problem.classes ? "softmax" : "linear" } = network;
  // Left to themselves, the trainers would differ in their decay, and so minimise different losses.
  const { decay = usualDecay(outputActivation, training.length) } = network;
  return {
    problem: { ...problem, onProgress: undefined },
    task,
    network: { ...network, decay },
    encoders: job.encoders ?? (await networkEncoders(problem.dataset, network)),
  };
}
