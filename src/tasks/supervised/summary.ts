import { coordinateSearch } from "../../ensemble/coordinate-search.js";
import type { Candidate } from "../../ensemble/select.js";
import { type AgeEncoder, fitAge } from "../../features/age.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { encodedWidth } from "../../features/encoder.js";
import type { RbfInput } from "../../features/rbf.js";
import { fitTrends } from "../../features/trends.js";
import { solveRidge } from "../../learners/ridge/fit.js";
import { DEFAULTS } from "./defaults.js";
import { fitRbfOn } from "./rbf.js";
import type { Refittable, Validation } from "./validation.js";

/** The ridge penalty with which age is estimated, for a recording that does not give it. */
const AGE_PENALTY = 1;

export const isLog = ({ problem: { dataset } }: Validation): boolean =>
  dataset.windows !== undefined && dataset.channels.length > 0;

/** Ridge regression on RBF features of each channel's summary statistics, for the windows of a log. */
export const summary: Candidate<Validation, Refittable> = {
  applies: isLog,
  async fit(validation) {
    const { statistics } = DEFAULTS.summaries;
    const age = await ageOf(validation);
    const { result } = await coordinateSearch(
      { statistics: statistics[0], squared: false, bandwidth: 1 },
      { statistics, ...DEFAULTS.kernel },
      (settings) => {
        const trends = fitTrends(validation.whole, settings.statistics);
        const inputs = [trends, ...age, ...validation.columns(encodedWidth([trends]))];
        return fitRbfOn(validation, describe(inputs), inputs, settings);
      },
      1,
    );
    return result;
  },
};

const knownAges = new WeakMap<Validation, Promise<AgeEncoder[]>>();

/** The units' age, if the times give it. */
export function ageOf(validation: Validation): Promise<AgeEncoder[]> {
  const age = knownAges.get(validation) ?? findAge(validation);
  knownAges.set(validation, age);
  return age;
}

async function findAge(validation: Validation): Promise<AgeEncoder[]> {
  const { whole, problem } = validation;
  const { statistics, ageWeight } = DEFAULTS.summaries;
  const trends = fitTrends(whole, statistics[0]);
  const age = await fitAge(whole, trends, ageWeight, async (ages) => {
    const features = await encodeOnThreads([trends], whole, { threads: problem.threads });
    const { weights } = await validation.withAlgebra((algebra) =>
      solveRidge(algebra, { ...features, coarse: 0 }, ages, AGE_PENALTY),
    );
    return weights.slice(0, features.columns);
  });
  return age ? [age] : [];
}

function describe(inputs: RbfInput[]): string {
  const names = inputs.flatMap((input) => (input.kind === "trends" ? input.statistics : input.kind));
  return `summaries (${names.join(", ")})`;
}
