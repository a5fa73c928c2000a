import { OptionError } from "../../common/errors.js";
import { subset, take } from "../../data/dataset.js";
import { firstFolds, heldOutBy, makeFolds } from "../../data/splits.js";
import { windowsWithoutOutliers } from "../../data/windows/select.js";
import { isForecast } from "../../data/windows/windowing.js";
import { fitResiduals } from "../../ensemble/calibrate.js";
import { outputsOf } from "../../ensemble/member.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import { type Candidate, selectEnsemble, tryCandidates } from "../../ensemble/select.js";
import { type Transform, transformed } from "../../features/transforms.js";
import { squaredError } from "../../learners/ridge/penalty.js";
import { range, takeRows } from "../../math/matrix.js";
import type { Job, TaskFitter } from "../fitter.js";
import { checkRefittable } from "../specification.js";
import { fitSpecified, supervisedFitter } from "../supervised/fit.js";
import { type Backtest, usualCandidates } from "./candidates.js";
import { admits, type Forecaster, USUAL_SIGNIFICANCE } from "./significance.js";
import { encodeChanges, withChanges } from "./targets.js";
import { type ForecastTask, forecastsOf } from "./task.js";
import { trendOf } from "./trend.js";

const FOLDS = 8;
/** Folds are used until they have held out this many windows. */
const ENOUGH_TO_CHOOSE = 3000;

const supervised = supervisedFitter<ForecastTask>({
  applies: isForecast,
  encode: encodeChanges,
  decode: forecastsOf,
  calibrate: (decoder, _, dataset, heldOut) => ({
    kind: "forecast",
    decoder,
    ...fitResiduals(decoder, withChanges(dataset), heldOut),
  }),
  async fitMembers(problem, job) {
    checkRefittable(job.specification, "used for a forecast");
    const kept = windowsWithoutOutliers(problem.dataset);
    const { heldOut, ...fit } = await fitSignificant(subProblem(problem, kept), job);
    return { ...fit, heldOut: heldOut && { ...heldOut, cases: take(kept, heldOut.cases) } };
  },
});

export const forecast: TaskFitter<ForecastTask> = {
  ...supervised,
  prepare(dataset, specification) {
    if (!isForecast(dataset)) throw new OptionError("horizon", "must say how far to forecast.");
    return supervised.prepare(dataset, specification);
  },
};

/** Backtests the model that the user chose, or else the usual ones, and keeps those that beat the naive forecast. */
async function fitSignificant(problem: Problem, job: Job<ForecastTask>): Promise<Fit> {
  const isChosen = job.specification.chosenBy !== undefined;
  const folds = firstFolds(makeFolds(problem, isChosen ? 2 : FOLDS), isChosen ? 1 : ENOUGH_TO_CHOOSE);
  // The naive forecast learns nothing, so its errors on the training windows are as good as held out.
  if (folds.length === 0) return selectEnsemble([], problem, range(0, problem.dataset.size), { admits });
  const candidates = isChosen ? chosenCandidates(problem, job) : usualCandidates(problem.dataset);
  const models = await tryCandidates(candidates, { problem, folds }, problem);
  const cases = heldOutBy(folds);
  return selectEnsemble(models, problem, cases, { admits });
}

/** The user's model on the windows' changes, and on their levels. Encoders fitted beforehand are for the levels. */
function chosenCandidates({ dataset }: Problem, job: Job<ForecastTask>): Candidate<Backtest, Forecaster>[] {
  const onChanges: (Transform | undefined)[] = job.encoders ? [] : ["relative"];
  const onLevels = !job.encoders && trendOf(dataset).isSteady ? [] : [undefined];
  return [...onChanges, ...onLevels].map((transform) => ({
    async fit({ problem, folds: [{ training, heldOut: cases }] }) {
      const fitTo = async (part: Problem): Promise<Fit> => {
        const fit = await fitSpecified({ ...part, dataset: transformed(part.dataset, transform) }, job);
        return { ...fit, members: fit.members.map((member) => ({ ...member, transform })) };
      };
      const tried = await fitTo(subProblem(problem, training));
      const heldOut = outputsOf(tried.members, subset(problem.dataset, cases), problem.targets.columns);
      return {
        members: tried.members,
        heldOut,
        error: squaredError(heldOut, takeRows(problem.targets, cases)),
        significance: USUAL_SIGNIFICANCE,
        finish: async () => (problem.signal?.aborted ? tried : fitTo(problem)),
      };
    },
  }));
}
