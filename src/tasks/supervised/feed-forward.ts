import { take } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { heldOutBy } from "../../data/splits.js";
import { coordinateSearch } from "../../ensemble/coordinate-search.js";
import { networkMember } from "../../ensemble/member.js";
import type { Problem } from "../../ensemble/problem.js";
import type { Candidate } from "../../ensemble/select.js";
import { encodeForThreads } from "../../features/encode-on-threads.js";
import type { Encoder } from "../../features/encoder.js";
import { encodedWidth } from "../../features/encoder.js";
import { joinRows, type Matrix, spreadCases } from "../../math/matrix.js";
import { withPool } from "../../parallel/pool.js";
import { DEFAULTS } from "./defaults.js";
import { fitFeedForward, type Hyperparameters } from "./feed-forward-fit.js";
import { feedForwardTask } from "./feed-forward-task.js";
import type { Refittable, Scored, Validation } from "./validation.js";
import { scoreFolds } from "./validation.js";

const MOST_TO_CHOOSE_ON = 12_000;
/** A table with more encoded columns than this is left to ridge regression. */
const MOST_INPUTS = 2000;
/** Threads repay their start from about this many cells. */
const WORTH_THREADS = 2000;

/** A feed-forward network on the plain columns, with the size and the decay that do best over folds. */
export const feedForward: Candidate<Validation, Refittable> = {
  applies(validation) {
    const inputs = encodedWidth(validation.columns());
    return inputs > 0 && inputs <= MOST_INPUTS;
  },
  fit(validation, earlier) {
    const { problem, cases } = validation;
    const { folds, start } = DEFAULTS.network;
    return search(
      validation.columns(),
      problem,
      validation.folds(folds),
      cases,
      start,
      async (first) => validation.lag(first, await earlier) < 1,
    );
  },
};

async function search(
  encoders: Encoder[],
  problem: Problem,
  folds: Fold[],
  cases: Int32Array,
  start: Hyperparameters,
  promising: (first: Scored) => boolean | Promise<boolean>,
): Promise<Refittable> {
  const { dataset, targets, classes, seed, threads, signal } = problem;
  const inputs = await encodeForThreads(encoders, dataset, threads);
  const sent = { inputs, targets, hasClasses: classes !== undefined, seed, threads: 1 };
  const used = inputs.values.length < WORTH_THREADS ? 1 : threads;
  const { settings, result } = await withPool(feedForwardTask, sent, { threads: used, signal }, (pool) => {
    const tryOut = async (settings: Hyperparameters): Promise<Scored> => {
      const outputs: Matrix[] = [];
      await pool.each(
        folds.map((fold) => ({ settings, fold })),
        (own, k) => {
          outputs[k] = own;
        },
      );
      return scoreFolds(problem, folds, joinRows(outputs), cases);
    };
    return coordinateSearch(start, DEFAULTS.networkGrid, tryOut, 1, promising);
  });
  const { network, run } = await fitFeedForward({ ...sent, threads, signal }, settings);
  // More cases support a longer fit, which the search on a sample cannot show.
  const iterations =
    2 * ((await promising(result)) ? Math.max(...DEFAULTS.networkGrid.iterations) : settings.iterations);
  const name = `feed-forward network with ${settings.hidden} hidden units`;
  return {
    ...result,
    members: [networkMember(name, encoders, network)],
    run,
    refit(all, wholeFolds) {
      const some = wholeFolds.map(({ training, heldOut }) => ({
        training: take(training, spreadCases(training.length, MOST_TO_CHOOSE_ON)),
        heldOut,
      }));
      return search(encoders, all, some, heldOutBy(some), { ...settings, iterations }, () => false);
    },
  };
}
