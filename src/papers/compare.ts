// The QPSO-PNN paper's comparison of trainers, on the user's own data.

import * as v from "valibot";
import { InputError, option } from "../common/errors.js";
import { oneOf, parseOptions, wholeNumber } from "../common/options.js";
import { Random } from "../common/random.js";
import { schemaOf } from "../data/schema.js";
import { firstFolds } from "../data/splits.js";
import { thinned } from "../data/windows/select.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import { range } from "../math/matrix.js";
import { moments } from "../math/statistics.js";
import { withPool } from "../parallel/pool.js";
import { casesWithTarget } from "../tasks/scoring.js";
import type { Evaluation, MetricRow } from "../tasks/tasks.js";
import { metricRows, taskKind } from "../tasks/tasks.js";
import { canShare, forThreads } from "../training/folds.js";
import type { TrainOptions } from "../training/options.js";
import { trainSchema } from "../training/resolve.js";
import { type Study, whyNoneHeldOut } from "../training/study.js";
import { studyOf } from "../training/train.js";
import {
  COMPARED_METRICS,
  COMPARED_TRAINERS,
  type ComparedTrainer,
  type Comparison,
  meanHistory,
  spreadOf,
  type TrainerResult,
} from "./compare-summary.js";
import { trialTask } from "./compare-task.js";
import type { ComparisonSetup, FitResult, PlannedFit } from "./compare-trial.js";

/** Folds are used until they have held out this many cases. */
const ENOUGH_TO_SCORE = 500;
/** The budget is the one limit, and every trainer must see every case, on the same device. */
const NOT_COMPARED = [
  "trainer",
  "iterations",
  "targetLoss",
  "race",
  "device",
  "calibrate",
  "neurons",
  "falseAlarmRate",
] as const;

export interface CompareOptions extends Omit<TrainOptions, (typeof NOT_COMPARED)[number]> {
  task?: "classify" | "regress" | "forecast";
  model?: "process" | "feedforward";
  /** One that has a gradient, since two of the trainers follow it. */
  loss?: "squared" | "cross-entropy";
  /** The budget of each training: 10,000 by default. */
  maxEvaluations?: number;
  /** The runs of each trainer, from different seeds: 5 by default. */
  runs?: number;
  /** Cases to score on, in place of cross-validation. */
  test?: DataInput;
}

const compareSchema = v.strictObject({
  ...v.omit(trainSchema, NOT_COMPARED).entries,
  task: v.optional(oneOf(["classify", "regress", "forecast"])),
  model: v.optional(oneOf(["process", "feedforward"])),
  loss: v.optional(oneOf(["squared", "cross-entropy"])),
  maxEvaluations: v.optional(wholeNumber(1), 10_000),
  runs: v.optional(wholeNumber(1, 1000), 5),
  test: v.optional(v.custom<DataInput>(() => true)),
});

export const COMPARE_OPTIONS: string[] = Object.keys(compareSchema.entries);

/**
 * Trains one network by backpropagation, PSO, quantum PSO and L-BFGS, `runs` times each. All get the same
 * loss, folds, seeds and number of evaluations, and are scored on cases held out from training.
 */
export async function compare(input: DataInput, options: CompareOptions = {}): Promise<Comparison> {
  const { runs, test, ...shared } = parseOptions(compareSchema, options);
  const { seed, maxEvaluations } = shared;
  // A swarm's study keeps few enough outputs of a target curve for all four trainers.
  const study = await studyOf(input, { ...shared, trainer: "pso" });
  const setup = test === undefined ? crossValidation(study) : testing(study, test);
  const random = new Random(seed);
  const seeds = Array.from({ length: runs }, () => random.seed());
  const plan = COMPARED_TRAINERS.map((trainer) =>
    seeds.map((own) => setup.folds.map((_, fold) => ({ trainer, seed: own, fold }))),
  );
  const done = await runTrials(setup, plan.flat(2));
  const results = plan.map((trainer) =>
    trainer.map((run) => run.map((trial) => done.get(trial) as FitResult)),
  );

  const [[firstRun]] = results;
  const first = scoreRun(setup, firstRun);
  return {
    task: first.task,
    network: firstRun[0].network,
    weights: firstRun[0].weights,
    cases: study.job.dataset.size,
    heldOutCases: first.cases,
    folds: test === undefined ? setup.folds.length : 0,
    runs,
    seed,
    maxEvaluations,
    baseline: perMetric(first, ({ baseline }) => baseline),
    ...(first.baselineName && { baselineName: first.baselineName }),
    trainers: COMPARED_TRAINERS.map((trainer, k) => summarize(trainer, results[k], setup, maxEvaluations)),
  } as Comparison;
}

function crossValidation({ job, folds, canHoldOut }: Study): ComparisonSetup {
  if (canHoldOut) return { job, scored: job.dataset, folds: firstFolds(folds, ENOUGH_TO_SCORE) };
  throw new InputError(
    `No case can be held out: ${whyNoneHeldOut(job.dataset)}. Give test data with ${option("test")}.`,
  );
}

function testing({ job }: Study, test: DataInput): ComparisonSetup {
  const schema = schemaOf(job.dataset);
  const scored = conform(test, schema);
  return {
    job,
    scored,
    folds: [
      { training: range(0, job.dataset.size), heldOut: thinned(scored, casesWithTarget(scored, schema)) },
    ],
  };
}

/** Trials go to the threads whole, unless the data is too large to copy. Then each uses the threads itself. */
async function runTrials(setup: ComparisonSetup, trials: PlannedFit[]): Promise<Map<PlannedFit, FitResult>> {
  const { signal, onProgress, threads } = setup.job.specification;
  const isShared = canShare(setup.job);
  const sent = isShared ? { ...setup, job: forThreads(setup.job) } : setup;
  const done = new Map<PlannedFit, FitResult>();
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
  runs: FitResult[][],
  setup: ComparisonSetup,
  budget: number,
): TrainerResult {
  const scores = runs.map((run) => scoreRun(setup, run));
  const overFolds = (key: "loss" | "evaluations" | "seconds"): number[] =>
    runs.map((run) => moments(run.map((result) => result[key])).mean);
  return {
    trainer,
    metrics: perMetric(scores[0], (_, m) => spreadOf(scores.map((run) => metricRows(run)[m].value))),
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
function scoreRun({ job: { task }, scored }: ComparisonSetup, run: FitResult[]): Evaluation {
  return taskKind(task.kind).score(
    task,
    scored,
    run.flatMap(({ guesses }) => guesses),
  );
}

/** A figure for each of the task's two main metrics. */
function perMetric<T>(
  evaluation: Evaluation,
  figureOf: (row: MetricRow, place: number) => T,
): Record<string, T> {
  const rows = metricRows(evaluation);
  return Object.fromEntries(
    COMPARED_METRICS.flatMap((name) => {
      const place = rows.findIndex((row) => row.name === name);
      return place < 0 ? [] : [[name, figureOf(rows[place], place)]];
    }),
  );
}
