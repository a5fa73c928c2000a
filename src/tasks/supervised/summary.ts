import { coordinateSearch } from "../../ensemble/coordinate-search.js";
import type { Candidate } from "../../ensemble/select.js";
import { fitAge } from "../../features/age.js";
import { encodedWidth } from "../../features/encoder.js";
import type { RbfInput } from "../../features/rbf.js";
import { fitTrends, type Trend } from "../../features/trends.js";
import { exactRidge } from "../../learners/ridge/fit.js";
import { DEFAULTS } from "./defaults.js";
import { fitRbfOn } from "./rbf.js";
import type { Refittable, Validation } from "./validation.js";

/** The ridge penalty with which age is estimated, for a recording that does not give it. */
const AGE_PENALTY = 1;

/** Ridge regression on RBF features of each channel's summary statistics, for the windows of a log. */
export const summary: Candidate<Validation, Refittable> = {
  applies: ({ problem: { dataset } }) => dataset.windows !== undefined && dataset.channels.length > 0,
  async fit(validation) {
    const { statistics } = DEFAULTS.summaries;
    const { result } = await coordinateSearch(
      { statistics: statistics[0], squared: false, bandwidth: 1 },
      { statistics, ...DEFAULTS.kernel },
      (settings) => {
        const inputs = inputsOf(validation, settings.statistics);
        return fitRbfOn(validation, describe(inputs), inputs, settings);
      },
      1,
    );
    return result;
  },
};

function inputsOf(validation: Validation, statistics: readonly Trend[]): RbfInput[] {
  const { algebra, problem } = validation;
  const trends = fitTrends(problem.dataset, statistics);
  const age = fitAge(problem.dataset, trends, DEFAULTS.summaries.ageWeight, (features, ages) =>
    algebra.workspace.scoped(() =>
      Float32Array.from(
        exactRidge(algebra, { ...features, coarse: 0 }, ages)
          .solve(AGE_PENALTY)
          .weights.subarray(0, features.columns),
      ),
    ),
  );
  return [trends, ...(age ? [age] : []), ...validation.columns(encodedWidth([trends]))];
}

function describe(inputs: RbfInput[]): string {
  const names = inputs.flatMap((input) => (input.kind === "trends" ? input.statistics : input.kind));
  return `summaries (${names.join(", ")})`;
}
