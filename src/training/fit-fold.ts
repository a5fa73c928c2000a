import { subset, take } from "../data/dataset.js";
import { renumber } from "../data/groups.js";
import type { Fold } from "../data/splits.js";
import { outputsOf } from "../ensemble/member.js";
import { guessesOnThreads } from "../model/on-threads.js";
import type { HeldOut, Job } from "../tasks/fitter.js";
import { taskFitter } from "../tasks/fitters.js";
import type { Guess } from "../tasks/task.js";
import { type Task, taskKind } from "../tasks/tasks.js";

export interface FoldResult {
  guesses: Guess[];
  /** Where the fit could not calibrate itself. */
  heldOut?: HeldOut<Task>;
}

/** The same job on some of its cases. */
export function subJob(job: Job<Task>, cases: Int32Array): Job<Task> {
  return { ...job, dataset: subset(job.dataset, cases), groups: renumber(take(job.groups, cases)) };
}

export async function fitFold(job: Job<Task>, { training, heldOut: cases }: Fold): Promise<FoldResult> {
  const fitted = await taskFitter(job.task.kind).fit(subJob(job, training));
  job.specification.signal?.throwIfAborted();
  const { task, members, uncalibrated } = fitted;
  const guesses = await guessesOnThreads(
    { task, members, novelty: fitted.novelty },
    job.dataset,
    cases,
    {},
    job.specification,
  );
  if (!uncalibrated) return { guesses };
  const outputs = outputsOf(members, subset(job.dataset, cases), taskKind(task.kind).outputs(task));
  return { guesses, heldOut: { task, cases, outputs } };
}
