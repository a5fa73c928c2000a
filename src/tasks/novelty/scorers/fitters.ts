import { take } from "../../../data/dataset.js";
import { centroidsOf } from "../../../features/centroids.js";
import { takeRows } from "../../../math/matrix.js";
import { fitCovariance } from "./fit-covariance.js";
import { relationsFitter } from "./fit-relations.js";
import { fitStuck } from "./fit-stuck.js";
import type { FitTo, ScorerProblem } from "./problem.js";
import type { Scorer } from "./scorer.js";

type ScorerFitter = (problem: ScorerProblem) => FitTo | Promise<FitTo>;

export const SCORER_FITTERS: Record<Scorer["kind"], ScorerFitter> = {
  centroids:
    ({ features, centroids, groups, random }) =>
    (cases) => ({
      kind: "centroids",
      centroids: centroidsOf(takeRows(features, cases), centroids, random, groups && take(groups, cases)),
    }),
  covariance:
    ({ features, components, algebra, random }) =>
    (cases) =>
      fitCovariance(algebra, takeRows(features, cases), components, random),
  // Overlapping windows' means do not count as rows in a test of which relations are real.
  levels: (problem) => relationsFitter("levels", { ...problem, predictors: 0 }),
  relations: (problem) => relationsFitter("relations", problem),
  stuck:
    ({ features }) =>
    (cases) =>
      fitStuck(features, cases),
};
