import { yieldToEventLoop } from "../../common/pauses.js";
import type { Watch } from "../../common/progress.js";
import { Random } from "../../common/random.js";
import type { Fold } from "../../data/splits.js";
import { joinRows, type Matrix, takeRows } from "../../math/matrix.js";
import { argmax } from "../../math/statistics.js";
import { withPool } from "../../parallel/pool.js";
import { binned } from "./bins.js";
import type { Boosted, BoostingData, BoostingSettings } from "./boost.js";
import { floatsOf, IS_SET, NODE_SIZE, type Trees, trees } from "./kind.js";
import { boostTask } from "./task.js";

/** Threads repay their start from about this many cells. */
const WORTH_THREADS = 2000;
/** So many pairs of a case and a tree are predicted between pauses. */
const TREE_VISITS_AT_ONCE = 500_000;

export interface TreesFit {
  learner: Trees;
  /** Fold after fold, the outputs for the cases that it held out. */
  heldOut: Matrix;
  /** The mean held-out loss after each round that is kept. */
  history: number[];
}

/**
 * Boosts each fold with early stopping, and averages the folds' models. All keep the number of rounds that is best
 * over the folds together, so that no fold's held-out loss is flattered by its own choice.
 */
export async function fitTrees(
  data: BoostingData,
  folds: readonly Fold[],
  settings: BoostingSettings,
  { seed, threads, signal, onProgress }: Watch & { seed: number; threads: number },
): Promise<TreesFit> {
  const random = new Random(seed);
  const runs = folds.map((fold) => ({ fold, settings, seed: random.seed() }));
  const boosted: Boosted[] = [];
  let done = 0;
  const { features, categories, bins } = data;
  const used = features.values.length < WORTH_THREADS ? 1 : threads;
  // Several folds share one binning. A lone one leaves that to its thread, so that the caller is free sooner.
  const binning = runs.length > 1 ? await binned(features, categories, bins, used) : undefined;
  await withPool(boostTask, { ...data, binning }, { threads: used, signal }, (pool) =>
    pool.each(runs, (result, k) => {
      boosted[k] = result;
      onProgress?.({ stage: "boosting trees", fraction: ++done / runs.length });
    }),
  );
  const heldOutCases = folds.reduce((sum, { heldOut }) => sum + heldOut.length, 0);
  const history = Array.from(
    { length: Math.max(...boosted.map(({ losses }) => losses.length)) },
    (_, round) =>
      boosted.reduce(
        (sum, { losses }) => sum + losses[Math.min(round, losses.length - 1)] / (heldOutCases || 1),
        0,
      ),
  );
  const rounds = heldOutCases > 0 ? argmax(history.map((loss) => -loss)) : history.length - 1;
  const heldOut: Matrix[] = [];
  for (const [k, fold] of folds.entries()) {
    const learner = averaged(data, [boosted[k]], rounds);
    const step = Math.ceil(TREE_VISITS_AT_ONCE / (1 + learner.trees.length / 2));
    // A fold that holds out nothing still gives a matrix, which has no rows.
    for (let start = 0; start === 0 || start < fold.heldOut.length; start += step) {
      heldOut.push(trees.predict(learner, takeRows(features, fold.heldOut.subarray(start, start + step))));
      await yieldToEventLoop();
    }
  }
  return {
    learner: averaged(data, boosted, rounds),
    heldOut: joinRows(heldOut),
    history: history.slice(1, rounds + 1),
  };
}

/** The mean of the models' first rounds, as one learner. */
function averaged({ features, loss }: BoostingData, models: readonly Boosted[], rounds: number): Trees {
  const kept = models.flatMap(({ trees: all, outputs }) =>
    all
      .slice(0, rounds * outputs.length)
      .map((tree, k) => ({ ...tree, output: outputs[k % outputs.length] })),
  );
  const nodes = new Int32Array(kept.reduce((sum, tree) => sum + tree.nodes.length, 0));
  const floats = floatsOf(nodes);
  const [roots, sets]: number[][] = [[], []];
  let at = 0;
  for (const tree of kept) {
    roots.push(at / NODE_SIZE, tree.output);
    nodes.set(tree.nodes, at);
    for (const end = at + tree.nodes.length; at < end; at += NODE_SIZE) {
      if (nodes[at + 1] === 0) floats[at + 2] /= models.length;
      else if (nodes[at] & IS_SET) floats[at + 2] += sets.length;
    }
    for (const word of tree.sets) sets.push(word);
  }
  return {
    kind: "trees",
    inputs: features.columns,
    baseline: models[0].baseline.map((_, k) =>
      models.reduce((sum, { baseline }) => sum + baseline[k] / models.length, 0),
    ),
    softmax: loss === "cross-entropy",
    trees: Int32Array.from(roots),
    nodes,
    sets: Int32Array.from(sets),
  };
}
