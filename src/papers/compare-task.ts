import type { PoolTask } from "../parallel/pool.js";
import { withOptions } from "../tasks/fitter.js";
import type { ComparisonSetup, FitResult, PlannedFit } from "./compare-trial.js";

/** Runs a comparison's trials on any thread. A worker loads the training code only if it is given one. */
export const trialTask: PoolTask<ComparisonSetup, PlannedFit, FitResult> = {
  name: "trial",
  isLong: true,
  open(setup, signal) {
    const runner = import("./compare-trial.js").then(({ trialRunner }) =>
      trialRunner({ ...setup, job: withOptions(setup.job, { signal }) }),
    );
    return async (trial) => (await runner)(trial);
  },
};
