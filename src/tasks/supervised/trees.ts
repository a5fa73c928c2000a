import type { Fold } from "../../data/splits.js";
import { heldOutBy } from "../../data/splits.js";
import type { Fit, Problem } from "../../ensemble/problem.js";
import type { BaseModel, Candidate } from "../../ensemble/select.js";
import { encodeForThreads } from "../../features/encode-on-threads.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import { categoryCounts, fitOrdinal } from "../../features/ordinal.js";
import { fitTrends } from "../../features/trends.js";
import type { BoostingSettings } from "../../learners/trees/boost.js";
import { fitTrees, type TreesFit } from "../../learners/trees/fit.js";
import { range } from "../../math/matrix.js";
import { FEWEST_SUMMARISED } from "../../math/statistics.js";
import type { EnsembleSpecification } from "../specification.js";
import { ageOf, isLog } from "./summary.js";
import { type Refittable, scoreFolds, type Validation } from "./validation.js";

/** Only bench/ablation.ts changes these. */
export const TREES = {
  folds: 5,
  bins: 64,
  /** Each output needs trees of its own, so the default model tries them on no more than this many. */
  outputs: 16,
  /** Where the error of one shape is over this many times the best model's, the other is not tried. */
  mostLag: 1.25,
  shared: { learningRate: 0.1, rounds: 1000, patience: 20, penalty: 1 },
  /** Shallow trees suit noisy and small data; deep ones with random thresholds, smooth interactions. */
  shallow: { leaves: 8, leafCases: 10, featureFraction: 0.5, randomThresholds: false },
  deep: { leaves: 128, leafCases: FEWEST_SUMMARISED, featureFraction: 0.6, randomThresholds: true },
};

type Shape = "shallow" | "deep";

/** Gradient-boosted trees on the plain columns. Chosen alone, they also take the summary statistics of any curves. */
export function trees(shape: Shape): Candidate<Validation, Refittable> {
  return {
    applies: ({ problem: { dataset, targets }, specification }) =>
      specification.candidates !== undefined ||
      (dataset.columns.length > 0 && targets.columns <= TREES.outputs),
    takesAnySize: true,
    async fit(validation, earlier) {
      if (validation.specification.candidates && validation.whole.channels.length > 0)
        return fitTreesOnSummaries(validation, shape);
      // The shallow ones come first, and are always tried.
      const rivals = shape === "shallow" ? [] : await earlier;
      const tried = rivals.find(({ members }) => members[0].encoders[0]?.kind === "ordinal");
      if (tried && validation.lag(tried, rivals) > TREES.mostLag) return undefined;
      const name = `${shape} boosted trees`;
      const encoders = tried?.members[0].encoders ?? [await fitOrdinal(validation.whole)];
      // A sample only shows whether trees are worth fitting to all the cases, and one shape shows that.
      if (tried && validation.whole !== validation.problem.dataset)
        return { ...tried, refit: fitterOf(validation, name, encoders, shape) };
      return fitTreesOn(validation, name, encoders, shape);
    },
  };
}

/** Gradient-boosted trees on all the statistics, for the windows of a log. */
export const summaryTrees: Candidate<Validation, Refittable> = {
  applies: (validation) => isLog(validation) && validation.problem.targets.columns <= TREES.outputs,
  fit: (validation) => fitTreesOnSummaries(validation, "deep"),
};

async function fitTreesOnSummaries(validation: Validation, shape: Shape): Promise<Refittable> {
  const { whole } = validation;
  const columns = whole.columns.length > 0 ? [await fitOrdinal(whole)] : [];
  const encoders = [fitTrends(whole), ...(await ageOf(validation)), ...columns];
  return fitTreesOn(validation, "boosted trees on summaries", encoders, shape);
}

async function fitTreesOn(
  validation: Validation,
  name: string,
  encoders: Encoder[],
  shape: Shape,
): Promise<Refittable> {
  const refit = fitterOf(validation, name, encoders, shape);
  const model = await refit(validation.problem, validation.folds(TREES.folds), validation.cases);
  return { ...model, gainsFromCases: true, refit };
}

function fitterOf(
  { specification }: Validation,
  name: string,
  encoders: Encoder[],
  shape: Shape,
): (problem: Problem, folds: Fold[], cases?: Int32Array) => Promise<BaseModel> {
  return (problem, folds, cases = heldOutBy(folds)) => {
    // Leaves of the usual size would leave a tiny table no split at all.
    const quarter = Math.max(FEWEST_SUMMARISED, Math.floor(problem.dataset.size / 4));
    const leafCases = Math.min(TREES[shape].leafCases, quarter);
    const settings = { ...TREES.shared, ...TREES[shape], leafCases };
    return boost(problem, folds, cases, { name, encoders }, settings, specification);
  };
}

async function boost(
  problem: Problem,
  folds: Fold[],
  cases: Int32Array,
  { name, encoders }: { name: string; encoders: Encoder[] },
  settings: BoostingSettings,
  { loss = "squared", iterations = settings.rounds }: EnsembleSpecification,
): Promise<BaseModel> {
  const { dataset, targets, classes } = problem;
  const categories = encoders.flatMap((encoder) =>
    encoder.kind === "ordinal" ? categoryCounts(encoder) : new Array<number>(encodedWidth([encoder])).fill(0),
  );
  const features = await encodeForThreads(encoders, dataset, problem.threads);
  const data = {
    features,
    categories,
    targets,
    loss: classes ? ("cross-entropy" as const) : loss,
    bins: TREES.bins,
  };
  const fit = await fitTrees(data, folds, { ...settings, rounds: iterations }, problem);
  const fitOf = ({ learner }: TreesFit): Omit<Fit, "heldOut"> => ({
    members: [{ name, encoders, learner, weight: 1 }],
    run: { trainer: "gradient boosting", history: fit.history },
  });
  // A single fold's trees never saw what it held out, which of a log is the latest stretch. It then only sets the rounds.
  const finish = async (): Promise<Fit> => {
    const all = { training: range(0, dataset.size), heldOut: range(0, 0) };
    try {
      return fitOf(await fitTrees(data, [all], { ...settings, rounds: fit.history.length }, problem));
    } catch (error) {
      if (problem.signal?.aborted) return fitOf(fit);
      throw error;
    }
  };
  return {
    ...fitOf(fit),
    ...scoreFolds(problem, folds, fit.heldOut, cases),
    finish: folds.length === 1 ? finish : undefined,
  };
}
