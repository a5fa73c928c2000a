import { subset, take } from "../../data/dataset.js";
import { asChanges } from "../../data/readings.js";
import { type Fold, firstFolds, makeFolds } from "../../data/splits.js";
import { windowsWithoutOutliers } from "../../data/windows/outliers.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import { outputsOf } from "../../model/predict.js";
import { Backtest } from "./backtest.js";
import { usualViews } from "./candidates.js";
import { persistenceAlone, provenViews, USUAL_PROOF, type View } from "./significance.js";
import { trendOf } from "./trend.js";

const FOLDS = 8;
/** Folds are used until they have held out this many windows. */
const ENOUGH_TO_CHOOSE = 3000;

/** A model that the user chose. It is tried on the windows' changes, their levels, or both. */
export interface Chosen {
  fit(problem: Problem): Promise<Fit>;
  /** Its encoders were fitted beforehand, to the levels. */
  hasFixedInputs: boolean;
}

/** Fits the `chosen` model or else the usual views, and falls back on persistence if they show no skill. */
export async function fitForecast(problem: Problem, chosen?: Chosen): Promise<Fit> {
  const tame = windowsWithoutOutliers(problem.dataset);
  const { heldOut, ...fit } = await fitProven(subProblem(problem, tame), chosen);
  return { ...fit, heldOut: heldOut && { ...heldOut, cases: take(tame, heldOut.cases) } };
}

async function fitProven(problem: Problem, chosen?: Chosen): Promise<Fit> {
  const folds = firstFolds(makeFolds(problem, chosen ? 2 : FOLDS), chosen ? 1 : ENOUGH_TO_CHOOSE);
  if (folds.length === 0) return persistenceAlone(problem);
  const backtest = new Backtest(problem, folds);
  const views: View[] = [];
  try {
    for await (const view of chosen ? chosenViews(problem, folds[0], chosen) : usualViews(backtest))
      views.push(view);
  } catch (error) {
    if (!problem.signal?.aborted || views.length === 0) throw error;
  }
  return provenViews(problem, backtest.cases, views);
}

async function* chosenViews(
  problem: Problem,
  { training, heldOut }: Fold,
  chosen: Chosen,
): AsyncGenerator<View> {
  const ways = trendOf(problem.dataset).isSteady ? [true] : [true, false];
  for (const relative of chosen.hasFixedInputs ? [false] : ways) {
    const fitTo = async (part: Problem): Promise<Fit> => {
      const fit = await chosen.fit(relative ? { ...part, dataset: asChanges(part.dataset) } : part);
      return { ...fit, members: fit.members.map((member) => ({ ...member, relative })) };
    };
    const tried = await fitTo(subProblem(problem, training));
    yield {
      heldOut: outputsOf(tried.members, subset(problem.dataset, heldOut)),
      proof: USUAL_PROOF,
      fit: async () => (problem.signal?.aborted ? tried : fitTo(problem)),
    };
    problem.signal?.throwIfAborted();
  }
}
