// Ensemble selection, for every task: try each candidate on held-out cases, and blend those that help.

import { yieldToEventLoop } from "../common/pauses.js";
import type { Watch } from "../common/progress.js";
import { type Matrix, takeRows } from "../math/matrix.js";
import { overlap } from "../parallel/overlap.js";
import type { Fit, Problem } from "./problem.js";
import { blend, chooseWeights } from "./weights.js";

/** A candidate once fitted, with its outputs and mean squared error on the held-out cases. */
export interface BaseModel extends Omit<Fit, "heldOut"> {
  heldOut: Matrix;
  error: number;
  /** Fits it to all the cases, where that was put off until it was chosen. */
  finish?(): Promise<Fit>;
}

/** One way to fit a base model. `Context` holds the problem, and how its cases are held out. */
export interface Candidate<Context, Base extends BaseModel = BaseModel> {
  applies?(context: Context): boolean;
  /** It has nothing to tune on a sample, and its time grows in step with the cases. */
  takesAnySize?: boolean;
  /** It may give nothing, where it would add nothing to the `earlier` ones. Until it waits for those, it runs beside them. */
  fit(context: Context, earlier: Promise<readonly Base[]>): Promise<Base | undefined>;
}

/** How a task guards against overfitting the held-out cases. */
export interface SelectionRules<Base> {
  /** For each base model, the L2 penalty on its weight. */
  penalties?(models: readonly Base[]): number[];
}

/**
 * Fits each candidate that applies. Once the signal aborts it gives those that are done, if there are any, and so the
 * first is fitted before the others start.
 */
export async function tryCandidates<Context, Base extends BaseModel>(
  candidates: readonly Candidate<Context, Base>[],
  context: Context,
  { signal, onProgress, threads }: Watch & { threads: number },
): Promise<Base[]> {
  const applicable = candidates.filter((candidate) => candidate.applies?.(context) ?? true);
  const fitted: (Base | undefined)[] = [];
  const modelsBefore = (end: number): Base[] => fitted.slice(0, end).filter((model) => model !== undefined);
  let done = 0;
  const jobs = applicable.map((candidate, k) => async (earlier: Promise<unknown>) => {
    await yieldToEventLoop();
    signal?.throwIfAborted();
    const rivals = earlier.then(() => modelsBefore(k));
    rivals.catch(() => {});
    const model = await candidate.fit(context, rivals);
    if (model && model.error < Infinity) fitted[k] = model;
    if (++done < applicable.length)
      onProgress?.({ stage: "trying models", fraction: done / applicable.length });
  });
  try {
    for (const some of [jobs.slice(0, 1), jobs.slice(1)]) await overlap(some, threads);
  } catch (error) {
    if (!signal?.aborted || modelsBefore(Infinity).length === 0) throw error;
  }
  return modelsBefore(Infinity);
}

/** Each base model's weight. They sum to 1. */
export function weightsOf<Base extends BaseModel>(
  models: readonly Base[],
  wanted: Matrix,
  { penalties }: SelectionRules<Base>,
): number[] {
  return chooseWeights(
    models.map(({ heldOut }) => heldOut),
    wanted,
    penalties?.(models),
  );
}

/** The ensemble of the base models, all of which held out `cases`. */
export async function selectEnsemble<Base extends BaseModel>(
  models: readonly Base[],
  { targets }: Problem,
  cases: Int32Array,
  rules: SelectionRules<Base>,
): Promise<Fit> {
  const wanted = takeRows(targets, cases);
  const weights = weightsOf(models, wanted, rules);
  const ensemble: Fit = { members: [], heldOut: { cases, outputs: blend(models, weights, wanted) } };
  for (const [k, model] of models.entries()) {
    if (weights[k] === 0) continue;
    const { members, run } = (await model.finish?.()) ?? model;
    ensemble.members.push(...members.map((member) => ({ ...member, weight: member.weight * weights[k] })));
    ensemble.run ??= run;
  }
  ensemble.members.sort((a, b) => b.weight - a.weight);
  return ensemble;
}
