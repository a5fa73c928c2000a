// Ridge regression from sums over blocks of cases, in memory that does not grow with their number.

import type { Watch } from "../../common/progress.js";
import { subset } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { encode, encodedWidth } from "../../features/encoder.js";
import type { Algebra } from "../../kernels/algebra.js";
import { clamp } from "../../math/bounds.js";
import { joinRows, pieces, takeRows } from "../../math/matrix.js";
import { withPool } from "../../parallel/pool.js";
import { forward } from "../network/forward.js";
import type { RidgeFit } from "./fit.js";
import { choosePenalty, type PenaltyRange } from "./penalty.js";
import { BLOCK_CASES, PrimalRidge } from "./primal.js";
import type { SumsSetup } from "./sums.js";
import { sumsTask } from "./tasks.js";

/** Threads take shards of the cases. Their sums are added in order, whichever thread made them. */
const SHARDS = 8;
const MOST_SHARD_CASES = 8192;
/** With fewer features, copying the data to another thread costs more than it saves. */
const WORTH_THREADS = 1000;

/**
 * Fits all the cases, with the penalty that does best over the folds. Each case is encoded and multiplied only once.
 * The held-out outputs come fold after fold. Where solves are `cheap`, every penalty is tried.
 */
export async function fitRidgeOnFolds(
  algebra: Algebra,
  setup: SumsSetup,
  folds: readonly Fold[],
  penalties: PenaltyRange,
  { threads, signal, onProgress, cheap = false }: Watch & { threads: number; cheap?: boolean },
): Promise<RidgeFit> {
  const { encoders, dataset, targets } = setup;
  const width = encodedWidth(encoders);
  // Fold k trains on a case if bit k of its key is set.
  const keys = new Int32Array(dataset.size);
  for (const [k, { training }] of folds.entries()) for (const i of training) keys[i] |= 1 << k;
  const shards = [...new Set(keys)].flatMap((key) => {
    const cases = keys.map((_, i) => i).filter((i) => keys[i] === key);
    return pieces(cases, clamp(cases.length / SHARDS, BLOCK_CASES, MOST_SHARD_CASES));
  });
  return algebra.workspace.scopedAsync(async () => {
    const ridges = folds.map(() => new PrimalRidge(algebra, width, targets.columns));
    // The sums of the cases that the first fold leaves out.
    let rest: Float64Array | undefined;
    const early = new Map<number, Float64Array>();
    let [next, done] = [0, 0];
    await withPool(sumsTask, setup, { threads: width < WORTH_THREADS ? 1 : threads, signal }, (pool) =>
      pool.each(shards, (arrived, index) => {
        for (early.set(index, arrived); early.has(next); early.delete(next++)) {
          const [sums, key] = [early.get(next) as Float64Array, keys[shards[next][0]]];
          for (const [k, ridge] of ridges.entries()) if (key & (1 << k)) ridge.merge(sums);
          if (key & 1) continue;
          if (rest) for (let at = 0; at < sums.length; at++) rest[at] += sums[at];
          else rest = sums;
        }
        done += shards[index].length;
        onProgress?.({ stage: "fitting all cases", fraction: done / dataset.size });
      }),
    );
    const unseen = folds.map(({ heldOut }) => encode(encoders, subset(dataset, heldOut)));
    const best = await choosePenalty(
      (penalty) => joinRows(ridges.map((ridge, k) => forward(ridge.solve(penalty), unseen[k]))),
      joinRows(folds.map(({ heldOut }) => takeRows(targets, heldOut))),
      penalties,
      { cheap, signal },
    );
    if (rest) ridges[0].merge(rest);
    return { ...best, network: ridges[0].solve(best.penalty) };
  });
}
