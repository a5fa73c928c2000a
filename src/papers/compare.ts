// The QPSO-PNN paper's comparison of trainers, on the user's own data.

import * as v from "valibot";
import { InputError } from "../common/errors.js";
import { oneOf, parseOptions, wholeNumber } from "../common/options.js";
import { Random } from "../common/random.js";
import { schemaOf } from "../data/schema.js";
import { firstFolds } from "../data/splits.js";
import { thinned } from "../data/windows/select.js";
import { isForecast } from "../data/windows/windowing.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import { range } from "../math/matrix.js";
import { moments } from "../math/statistics.js";
import { withPool } from "../parallel/pool.js";
import { casesWithTarget, type Evaluation, guessesOf, score } from "../tasks/scoring.js";
import { casesToTrainOn } from "../training/cases.js";
import { canShare } from "../training/folds.js";
import { settingsOf, optionsSchema as trainSchema } from "../training/options.js";
import { Study, whyNoneHeldOut } from "../training/study.js";
import {
  COMPARED_TRAINERS,
  type ComparedTrainer,
  type Comparison,
  meanHistory,
  spreadOf,
  type TrainerResult,
} from "./compare-summary.js";
import { trialTask } from "./compare-task.js";
import type { Trial, TrialResult, TrialSetup } from "./compare-trial.js";

/** Folds are used until they have held out this many cases. */
const ENOUGH_TO_SCORE = 500;
const METRICS: Record<string, string[]> = {
  classify: ["accuracy", "balancedAccuracy"],
  regress: ["r2", "rmse"],
};

export const compareSchema = v.strictObject({
  // The budget is the one limit, and every trainer must see every case.
  ...v.omit(trainSchema, [
    "trainer",
    "iterations",
    "targetLoss",
    "race",
    "calibrate",
    "neurons",
    "falseAlarmRate",
  ]).entries,
  task: v.optional(oneOf(["classify", "regress"])),
  model: v.optional(oneOf(["process", "feedforward"])),
  /** One that has a gradient, since two of the trainers follow it. */
  loss: v.optional(oneOf(["squared", "cross-entropy"])),
  maxEvaluations: v.optional(wholeNumber(1), 10_000),
  runs: v.optional(wholeNumber(1, 1000), 5),
  /** Cases to score on, in place of cross-validation. */
  test: v.optional(v.custom<DataInput>(() => true)),
});

export type CompareOptions = v.InferInput<typeof compareSchema>;

/**
 * Trains one network by backpropagation, PSO, quantum PSO and L-BFGS, `runs` times each. All get the same
 * loss, folds, seeds and number of evaluations, and are scored on cases held out from training.
 */
export async function compare(input: DataInput, options: CompareOptions = {}): Promise<Comparison> {
  const { runs, test, ...shared } = parseOptions(compareSchema, options);
  const { seed, maxEvaluations } = shared;
  // A swarm's study keeps few enough outputs of a target curve for all four trainers.
  const settings = settingsOf({ ...shared, trainer: "pso" });
  const study = new Study(casesToTrainOn(input, settings), settings);
  const setup = test === undefined ? crossValidation(study) : testing(study, test);
  const random = new Random(seed);
  const seeds = Array.from({ length: runs }, () => random.seed());
  const plan = COMPARED_TRAINERS.map((trainer) =>
    seeds.map((own) => setup.folds.map((_, fold) => ({ trainer, seed: own, fold }))),
  );
  const done = await runTrials(setup, plan.flat(2));
  const results = plan.map((trainer) =>
    trainer.map((run) => run.map((trial) => done.get(trial) as TrialResult)),
  );

  const [[firstRun]] = results;
  const { task, cases, baseline } = scoreRun(setup, firstRun);
  return {
    task,
    network: firstRun[0].network,
    weights: firstRun[0].weights,
    cases: study.job.dataset.size,
    heldOutCases: cases,
    folds: test === undefined ? setup.folds.length : 0,
    runs,
    seed,
    maxEvaluations,
    ...(isForecast(study.dataset) && { forecast: true }),
    baseline: perMetric(task, (name) => metricOf(baseline, name)),
    trainers: COMPARED_TRAINERS.map((trainer, k) => summarize(trainer, results[k], setup, maxEvaluations)),
  } as Comparison;
}

function crossValidation({ job, folds, canHoldOut }: Study): TrialSetup {
  if (canHoldOut) return { job, scored: job.dataset, folds: firstFolds(folds, ENOUGH_TO_SCORE) };
  throw new InputError(
    `No case can be held out: ${whyNoneHeldOut(job.dataset)}. Give test data with --test.`,
  );
}

function testing({ job }: Study, test: DataInput): TrialSetup {
  const scored = conform(test, schemaOf(job.dataset));
  return {
    job,
    scored,
    folds: [{ training: range(0, job.dataset.size), heldOut: thinned(scored, casesWithTarget(scored)) }],
  };
}

/** Trials go to the threads whole, unless the data is too large to copy. Then each uses the threads itself. */
async function runTrials(setup: TrialSetup, trials: Trial[]): Promise<Map<Trial, TrialResult>> {
  const { signal, onProgress, threads, ...plain } = setup.job.settings;
  const isShared = canShare(setup.job);
  const sent = isShared ? { ...setup, job: { ...setup.job, settings: { ...plain, threads: 1 } } } : setup;
  const done = new Map<Trial, TrialResult>();
  await withPool(trialTask, sent, { threads: isShared ? threads : 1, signal }, (pool) =>
    pool.each(trials, (result, k) => {
      done.set(trials[k], result);
      onProgress?.({ stage: "comparing trainers", fraction: done.size / trials.length });
    }),
  );
  return done;
}

function summarize(
  trainer: ComparedTrainer,
  runs: TrialResult[][],
  setup: TrialSetup,
  budget: number,
): TrainerResult {
  const scores = runs.map((run) => scoreRun(setup, run));
  const overFolds = (key: "loss" | "evaluations" | "seconds"): number[] =>
    runs.map((run) => moments(run.map((result) => result[key])).mean);
  return {
    trainer,
    metrics: perMetric(scores[0].task, (name) =>
      spreadOf(scores.map(({ metrics }) => metricOf(metrics, name))),
    ),
    loss: spreadOf(overFolds("loss")),
    evaluations: spreadOf(overFolds("evaluations")),
    seconds: spreadOf(overFolds("seconds")),
    histories: runs.map((run) =>
      meanHistory(
        run.map(({ history }) => history),
        budget,
      ),
    ),
  };
}

/** Scores the held-out cases of all a run's folds together. */
function scoreRun({ job, scored, folds }: TrialSetup, run: TrialResult[]): Evaluation {
  const guesses = run.flatMap(({ decoder, outputs }, k) => guessesOf({ decoder }, outputs, folds[k].heldOut));
  return score(job.decoder, scored, guesses);
}

function perMetric<T>(task: Evaluation["task"], figureOf: (name: string) => T): Record<string, T> {
  return Object.fromEntries(METRICS[task].map((name) => [name, figureOf(name)]));
}

function metricOf(metrics: object, name: string): number {
  return (metrics as Record<string, number>)[name];
}
